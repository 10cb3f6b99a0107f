import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** The conda environment that this Node came from. */
export const toolchain: string = dirname(dirname(realpathSync(process.execPath)));

export function findProgram(name: string, environment = toolchain): string | undefined {
  // sbin comes first because conda's bin/nginx is only a wrapper.
  const folders = [join(environment, 'sbin'), join(environment, 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** The checkout that holds the apps and the chart. */
export const workspace: string = join(import.meta.dirname, '..', '..', '..');

/** A file of this library, by a path that also holds where the library is bundled. */
export function ownFile(path: string): string {
  return join(workspace, 'libs/local-cluster/src', path);
}
