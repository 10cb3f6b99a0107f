// The keeper is the background process that the local cluster lives in. Every server ends when it does.
import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makePrivateFolder, workspace, writePrivateFile } from '@trimtab/local-cluster';
import { UserError } from '../terminal.ts';
import { paths, type Running } from './state.ts';

const script = join(workspace, 'apps/cli/src/local/keeper-main.ts');
const stopPatienceMs = 60_000;

function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ESRCH') return undefined;
    if (code === 'EACCES')
      throw new UserError(`Another user started the cluster in ${paths.home}. Run this as that user.`);
    throw error;
  }
}

/** The file outlives a crash, and its number may then be a stranger's, so the command line has to match too. */
function keeperPid(): number | undefined {
  const pid = Number(readIfPresent(paths.keeperPid));
  return readIfPresent(`/proc/${pid}/cmdline`)?.endsWith(`/keeper-main.ts\0${paths.home}\0`) ? pid : undefined;
}

/** Unset while the cluster is down or still starting. */
export function running(): Running | undefined {
  const text = keeperPid() === undefined ? undefined : readIfPresent(paths.running);
  return text === undefined ? undefined : (JSON.parse(text) as Running);
}

function spawnKeeper(): void {
  rmSync(join(makePrivateFolder(paths.cluster), 'running.json'), { force: true });
  const log = openSync(paths.keeperLog, 'w', 0o600);
  const keeper = spawn(process.execPath, ['--conditions=@trimtab/source', script, paths.home], {
    cwd: paths.home,
    env: { ...process.env, TRIMTAB_STATE_DIR: paths.home },
    detached: true,
    stdio: ['ignore', log, log],
  });
  writePrivateFile(paths.keeperPid, String(keeper.pid));
  keeper.unref();
  closeSync(log);
}

/** Starts the keeper unless it runs, and waits until its servers are up. It bounds that wait itself. */
export async function startKeeper(): Promise<Running> {
  if (keeperPid() === undefined) spawnKeeper();
  for (;;) {
    await sleep(100);
    const state = running();
    if (state !== undefined) return state;
    if (keeperPid() === undefined) {
      throw new UserError(`The cluster did not start. ${readFileSync(paths.keeperLog, 'utf8').slice(-3000)}`);
    }
  }
}

/** Says whether there was anything to stop or to remove. */
export async function stopKeeper(): Promise<boolean> {
  const pid = keeperPid();
  if (pid !== undefined) process.kill(pid, 'SIGTERM');
  for (let waited = 0; pid !== undefined && keeperPid() === pid; waited += 100) {
    if (waited === stopPatienceMs) process.kill(pid, 'SIGKILL');
    await sleep(100);
  }
  return existsSync(paths.cluster);
}
