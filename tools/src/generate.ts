// Writes crds/ from the apps' zod schemas. With --check it only reports what is stale.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toCrd, type ResourceDefinition } from '@trimtab/reconcile-kit';
import { stringify } from 'yaml';
import { findFiles, root } from './workspace.ts';

async function crdFiles(): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const api of findFiles('apps/*/src/api/index.ts')) {
    const { resources } = (await import(join(root, api))) as { resources: ResourceDefinition[] };
    for (const resource of resources) {
      const header = `# Generated from ${dirname(api)} by \`npm run generate\`.\n`;
      const text = stringify(toCrd(resource), { version: '1.1', aliasDuplicateObjects: false, lineWidth: 0 });
      files.set(`crds/${resource.plural}.${resource.group}.yaml`, header + text);
    }
  }
  return files;
}

const wanted = await crdFiles();
const stale = [...new Set([...wanted.keys(), ...findFiles('crds/*.yaml')])].filter((file) => {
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
