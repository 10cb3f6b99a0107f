// Writes the CRDs, the console's types, the chart's values schema and docs/reference/ from the apps' zod schemas, the
// chart's dashboards and the operator template's manifests. With --check it only reports what is stale.
import { lstatSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { toCrd, type ResourceDefinition } from '@trimtab/reconcile-kit';
import { stringify } from 'yaml';
import { chartCrd, valuesSchema } from './chart-files.ts';
import { dashboardFiles } from './dashboards/index.ts';
import { kindsModule } from './kinds-module.ts';
import { indexPage, kindPage, pageNameOf } from './reference/kind-pages.ts';
import { valuesPage } from './reference/values-page.ts';
import { findFiles, root } from './workspace.ts';

/** A file's text, or where a symbolic link leads. */
type Content = string | { link: string };

const headerFor = (source: string): string => `# Generated from ${source} by \`npm run generate\`.\n`;

/**
 * Each CRD is kept once, in the chart, which must be whole without the rest of the repository. crds/ links to it for
 * `kubectl apply`. Flux leaves links out of what it fetches, and would prune the CRDs, so crds/ is a Kustomize base too.
 * Of the names that Kustomize knows, `Kustomization` is the one that `kubectl apply --filename` passes over.
 */
async function filesOfKinds(): Promise<Map<string, Content>> {
  const files = new Map<string, Content>();
  const kinds: ResourceDefinition[] = [];
  const folders: string[] = [];
  const nameOf = ({ plural, group }: ResourceDefinition): string => `${plural}.${group}.yaml`;
  for (const api of findFiles('apps/*/src/api/index.ts')) {
    const { resources } = (await import(join(root, api))) as { resources: ResourceDefinition[] };
    const app = basename(join(api, '../../..'));
    const [folder, header] = [`charts/trimtab/charts/${app}/definitions`, headerFor(dirname(api))];
    kinds.push(...resources);
    folders.push(`../${folder}`);
    files.set(`${folder}/Kustomization`, header + stringify({ resources: resources.map(nameOf) }));
    for (const resource of resources) {
      const text = stringify(chartCrd(toCrd(resource)), { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
      files.set(`${folder}/${nameOf(resource)}`, header + text);
      files.set(`crds/${nameOf(resource)}`, { link: `../${folder}/${nameOf(resource)}` });
      files.set(`docs/reference/${pageNameOf(resource)}`, kindPage(app, resource));
    }
  }
  files.set('libs/console-core/src/kinds.ts', await kindsModule(kinds));
  files.set('crds/Kustomization', headerFor('apps/*/src/api') + stringify({ resources: folders }));
  return files.set('docs/reference/README.md', indexPage(kinds));
}

function contentOf(path: string): Content | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return found && (found.isSymbolicLink() ? { link: readlinkSync(path) } : readFileSync(path, 'utf8'));
}

function replace(path: string, content: Content | undefined): void {
  rmSync(path, { force: true });
  if (content === undefined) return;
  mkdirSync(dirname(path), { recursive: true });
  if (typeof content === 'string') writeFileSync(path, content);
  else symlinkSync(content.link, path);
}

const wanted = await filesOfKinds();
wanted.set('charts/trimtab/values.schema.json', await valuesSchema());
wanted.set('docs/reference/values.md', valuesPage(readFileSync(join(root, 'charts/trimtab/values.yaml'), 'utf8')));
for (const [file, text] of dashboardFiles()) wanted.set(file, text);
const template = 'apps/cli/templates/operator';
const { manifests } = (await import(join(root, template, 'src/manifests.ts'))) as { manifests: Record<string, string> };
for (const [file, text] of Object.entries(manifests)) wanted.set(`${template}/${file}`, text);
const present = findFiles('{crds,docs/reference,charts/trimtab/dashboards,charts/trimtab/charts/*/definitions}/*');
const stale = [...new Set([...wanted.keys(), ...present])].filter(
  (file) => !isDeepStrictEqual(contentOf(join(root, file)), wanted.get(file)),
);

for (const file of stale) {
  if (process.argv.includes('--check')) {
    console.error(`${file} is stale: run \`npm run generate\`.`);
    process.exitCode = 1;
  } else {
    replace(join(root, file), wanted.get(file));
  }
}
