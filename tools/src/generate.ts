// Writes crds/, the chart's copies of them, its values schema and docs/reference/ from the apps' zod schemas,
// and the chart's dashboards. With --check it only reports what is stale.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { toCrd, type ResourceDefinition } from '@trimtab/reconcile-kit';
import { stringify } from 'yaml';
import { chartCrd, valuesSchema } from './chart-files.ts';
import { dashboardFiles } from './dashboards/index.ts';
import { indexPage, kindPage, pageNameOf } from './reference/kind-pages.ts';
import { valuesPage } from './reference/values-page.ts';
import { findFiles, root } from './workspace.ts';

async function filesOfKinds(): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const kinds: ResourceDefinition[] = [];
  for (const api of findFiles('apps/*/src/api/index.ts')) {
    const { resources } = (await import(join(root, api))) as { resources: ResourceDefinition[] };
    const app = basename(join(api, '../../..'));
    kinds.push(...resources);
    for (const resource of resources) {
      const header = `# Generated from ${dirname(api)} by \`npm run generate\`.\n`;
      const [crd, name] = [toCrd(resource), `${resource.plural}.${resource.group}.yaml`];
      const text = (object: object): string =>
        header + stringify(object, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
      files.set(`crds/${name}`, text(crd));
      files.set(`charts/trimtab/charts/${app}/definitions/${name}`, text(chartCrd(crd)));
      files.set(`docs/reference/${pageNameOf(resource)}`, kindPage(app, resource));
    }
  }
  return files.set('docs/reference/README.md', indexPage(kinds));
}

const wanted = await filesOfKinds();
wanted.set('charts/trimtab/values.schema.json', await valuesSchema());
wanted.set('docs/reference/values.md', valuesPage(readFileSync(join(root, 'charts/trimtab/values.yaml'), 'utf8')));
for (const [file, text] of dashboardFiles()) wanted.set(file, text);
const present = findFiles('{crds,docs/reference,charts/trimtab/dashboards,charts/trimtab/charts/*/definitions}/*');
const stale = [...new Set([...wanted.keys(), ...present])].filter((file) => {
  const path = join(root, file);
  return !existsSync(path) || readFileSync(path, 'utf8') !== wanted.get(file);
});

for (const file of stale) {
  const text = wanted.get(file);
  if (process.argv.includes('--check')) {
    console.error(`${file} is stale: run \`npm run generate\`.`);
    process.exitCode = 1;
  } else if (text === undefined) {
    rmSync(join(root, file));
  } else {
    mkdirSync(join(root, dirname(file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
}
