import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** A problem with the machine that the user can fix. Printed without a stack trace. */
export class SetupError extends Error {}

/** Progress goes to standard error, so that a command's own output can be piped. */
export function announce(message) {
  process.stderr.write(`${message}\n`);
}

export function findProgram(name, extraFolders = []) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...extraFolders];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function runInstaller(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) {
    const cause = error?.message ?? 'see its output above';
    throw new SetupError(`\`${[program, ...args].join(' ')}\` failed: ${cause}. It is safe to run this again.`);
  }
}
