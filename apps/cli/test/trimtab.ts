import { chmodSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';

function readOrEmpty(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Each start prints another link. */
export const withAnyLink = (summary) => summary.replace(/:\d+\/login\?code=\S+/, ':PORT/login?code=CODE');

/** The real command, with a state folder of its own. `prefix` is a command that it runs under. */
export function ownTrimtab({ prefix = [] as string[], env: extra = {} } = {}) {
  // The space shows that no path is split.
  const folder = tempFolder('state of');
  const env = { ...extra, TRIMTAB_STATE_DIR: folder.path };
  const runWith = (more, ...args) => {
    const [program, ...rest] = [...prefix, process.execPath, join(workspaceRoot, 'apps/cli/src/main.ts'), ...args];
    return execa(program, rest, { env: { ...env, ...more }, cwd: workspaceRoot, stdin: 'ignore' });
  };
  const run = (...args) => runWith({}, ...args);
  return {
    folder: folder.path,
    env,
    run,
    /** Runs `up` with a program on PATH that only complains, and returns the failure. */
    async upWithBroken(program) {
      const bin = tempFolder('broken');
      bin.write({ [program]: `#!/bin/sh\necho "${program} is out of order" >&2\nexit 3\n` });
      for (const path of [bin.path, join(bin.path, program)]) chmodSync(path, 0o755);
      return runWith({ PATH: `${bin.path}:${process.env.PATH}` }, 'up')
        .catch((error) => error)
        .finally(bin.remove);
    },
    exec: async (...command) => (await run('exec', ...command)).stdout,
    keeperPid: () => Number(readFileSync(join(folder.path, 'cluster/keeper.pid'), 'utf8')),
    /** Every process that the command started, directly or not, inherits the variable. Pods are in its cgroups. */
    processes: () =>
      globSync('/proc/[0-9]*')
        .filter((entry) => readOrEmpty(`${entry}/environ`).includes(`TRIMTAB_STATE_DIR=${folder.path}\0`))
        .map((entry) => readOrEmpty(`${entry}/cmdline`)),
    remove: () => run('down').finally(folder.remove),
  };
}
