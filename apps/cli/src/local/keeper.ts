// The keeper is the background process that the local cluster lives in. Every server ends when it does.
import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { workspace, writePrivateFile } from '@trimtab/local-cluster';
import { UserError } from '../terminal.ts';
import { createState, paths, type Running } from './state.ts';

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

/** The file outlives a crash, and its number may then be a stranger's: only our keeper runs in the state folder. */
function keeperPid(): number | undefined {
  const pid = Number(readIfPresent(paths.keeperPid));
  if (!readIfPresent(`/proc/${pid}/cmdline`)?.endsWith('/keeper-main.ts\0')) return undefined;
  const [ours, its] = [statSync(paths.home), statSync(`/proc/${pid}/cwd`, { throwIfNoEntry: false })];
  return its?.ino === ours.ino && its.dev === ours.dev ? pid : undefined;
}

/** Unset while the cluster is down or still starting. */
export function running(): Running | undefined {
  const text = keeperPid() === undefined ? undefined : readIfPresent(paths.running);
  return text === undefined ? undefined : (JSON.parse(text) as Running);
}

function spawnKeeper(): void {
  createState();
  rmSync(paths.running, { force: true });
  const log = openSync(paths.keeperLog, 'w', 0o600);
  const keeper = spawn(process.execPath, ['--conditions=@trimtab/source', script], {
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
      throw new UserError(`The cluster did not start. ${readFileSync(paths.keeperLog, 'utf8').slice(-3000).trim()}`);
    }
  }
}

/** The keeper may have ended since it was seen. */
function signalKeeper(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export async function stopKeeper(): Promise<void> {
  const pid = keeperPid();
  if (pid !== undefined) signalKeeper(pid, 'SIGTERM');
  for (let waited = 0; pid !== undefined && keeperPid() === pid; waited += 100) {
    if (waited === stopPatienceMs) signalKeeper(pid, 'SIGKILL');
    await sleep(100);
  }
}
