import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compile } from './compile.ts';
import { defaultPolicyFile } from './policy.ts';
import { readSource } from './source.ts';

/** The build calls this, to put the default policy beside the bundle, as source and compiled. */
export async function addTo(folder: string): Promise<void> {
  await copyFile(defaultPolicyFile, join(folder, 'default.rego'));
  await writeFile(join(folder, 'default.wasm'), await compile(await readSource(defaultPolicyFile)));
}
