// Writes crds/, the chart's copies of them and its values schema from the apps' zod schemas.
// With --check it only reports what is stale.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { toCrd, type ResourceDefinition } from '@trimtab/reconcile-kit';
import { stringify } from 'yaml';
import { chartCrd, valuesSchema } from './chart-files.ts';
import { findFiles, root } from './workspace.ts';

async function crdFiles(): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const api of findFiles('apps/*/src/api/index.ts')) {
    const { resources } = (await import(join(root, api))) as { resources: ResourceDefinition[] };
    const chart = `charts/trimtab/charts/${basename(join(api, '../../..'))}`;
    for (const resource of resources) {
      const header = `# Generated from ${dirname(api)} by \`npm run generate\`.\n`;
      const [crd, name] = [toCrd(resource), `${resource.plural}.${resource.group}.yaml`];
      const text = (object: object): string =>
        header + stringify(object, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
      files.set(`crds/${name}`, text(crd));
      if (existsSync(join(root, chart))) files.set(`${chart}/definitions/${name}`, text(chartCrd(crd)));
    }
  }
  return files;
}

const wanted = await crdFiles();
wanted.set('charts/trimtab/values.schema.json', await valuesSchema());
const present = findFiles('{crds,charts/trimtab/charts/*/definitions}/*.yaml');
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
