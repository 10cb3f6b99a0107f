import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';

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

/** Every failure of an installer has the same exit code, so only its output tells the common ones apart. */
const knownFailures = [
  {
    pattern: /ENOSPC|No space left on device|enough free space/,
    cause: () => 'found the disk full',
    advice: 'Free some space, and run this again.',
  },
  {
    pattern:
      /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ETIMEDOUT|CondaHTTPError|Download error|failure resolving|Could not (resolve|connect)/,
    cause: (source) => `could not reach ${source}`,
    advice: 'Check the network, and HTTPS_PROXY if you use a proxy. Then run this again.',
  },
];

/** Node collects all children that have ended before it reports the first, so the group may be gone with no `exit` yet. */
function killGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/**
 * Runs an installer as part of a step, with its output in the log. `statusOf` turns a line of that into a few words
 * for the list. `source` names where it downloads from, and `advice` is for a failure that is not a common one.
 */
export async function runInstaller(program, args, options, { signal, status, log }) {
  const { name, source, statusOf, advice, env, cwd } = options;
  signal?.throwIfAborted();
  // In a process group of its own, it does not get the terminal's Ctrl-C, and can be ended with all its children.
  const child = spawn(program, args, { env, cwd, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn').catch((error) => {
    throw new Error(`Cannot run ${name}: ${error.message}`);
  });
  // Asked politely, npm would finish and then undo its work, which takes a minute. No step relies on such a rollback.
  const interrupt = () => killGroup(child.pid);
  signal?.addEventListener('abort', interrupt);
  child.once('exit', () => signal?.removeEventListener('abort', interrupt));

  let known;
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (text) => {
      const line = stripVTControlCharacters(text).trimEnd();
      if (line === '') return;
      log(line);
      known = knownFailures.find(({ pattern }) => pattern.test(line)) ?? known;
      const words = statusOf(line);
      if (words !== undefined) status(words);
    });
  }
  const [code, endedBy] = await once(child, 'close');
  signal?.throwIfAborted();
  if (code === 0) return;
  const cause = known?.cause(source) ?? `ended with ${endedBy ?? `exit code ${code}`}`;
  throw Object.assign(new Error(`${name} ${cause}.`), { advice: known?.advice ?? advice });
}
