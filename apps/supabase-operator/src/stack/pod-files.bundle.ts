import { globSync } from 'node:fs';
import { copyFile, mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';

/** The build calls this, to put the programs that run in pods where `podFile` looks for them. */
export async function addTo(folder: string): Promise<void> {
  const files = globSync(join(import.meta.dirname, '..', '*', 'pod-files', '*'));
  const twice = files.find((file) => files.some((other) => other !== file && basename(other) === basename(file)));
  if (twice) throw new Error(`Two pod-files folders have a file named ${basename(twice)}.`);
  await mkdir(join(folder, 'pod-files'), { recursive: true });
  await Promise.all(files.map((file) => copyFile(file, join(folder, 'pod-files', basename(file)))));
}
