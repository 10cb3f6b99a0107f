// A process that outlives the command that started it, and that a later command finds again.
import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writePrivateFile, type Invocation } from '@trimtab/local-cluster';
import { UserError } from '../terminal.ts';
import { paths } from './state.ts';

const stopPatienceMs = 60_000;

export function readIfPresent(path: string): string | undefined {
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

/** The process may have ended since it was seen. */
function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export class BackgroundProcess {
  readonly #pidFile: string;
  readonly #logFile: string;
  readonly #script: string;

  /** `script` is what the process's command line ends in. */
  constructor(name: string, script: string) {
    this.#pidFile = join(paths.cluster, `${name}.pid`);
    this.#logFile = join(paths.cluster, `${name}.log`);
    this.#script = script;
  }

  /** The file outlives a crash, and its number may then be a stranger's: only ours runs in the state folder. */
  get pid(): number | undefined {
    const pid = Number(readIfPresent(this.#pidFile));
    if (!readIfPresent(`/proc/${pid}/cmdline`)?.endsWith(`${this.#script}\0`)) return undefined;
    const [ours, its] = [statSync(paths.home), statSync(`/proc/${pid}/cwd`, { throwIfNoEntry: false })];
    return its?.ino === ours.ino && its.dev === ours.dev ? pid : undefined;
  }

  /** What it has printed. */
  get log(): string {
    return readFileSync(this.#logFile, 'utf8');
  }

  start({ program, args, env }: Invocation): void {
    const log = openSync(this.#logFile, 'w', 0o600);
    const child = spawn(program, args, {
      cwd: paths.home,
      env: { ...process.env, ...env, TRIMTAB_STATE_DIR: paths.home },
      detached: true,
      stdio: ['ignore', log, log],
    });
    writePrivateFile(this.#pidFile, String(child.pid));
    child.unref();
    closeSync(log);
  }

  /** Waits until `look` finds something, or the process has ended. The process bounds that wait itself. */
  async until<T>(look: () => T | undefined, failure: string): Promise<T> {
    for (;;) {
      await sleep(100);
      const found = look();
      if (found !== undefined) return found;
      if (this.pid === undefined) throw new UserError(`${failure} ${this.log.slice(-3000).trim()}`);
    }
  }

  async stop(): Promise<void> {
    const { pid } = this;
    if (pid !== undefined) send(pid, 'SIGTERM');
    for (let waited = 0; pid !== undefined && this.pid === pid; waited += 100) {
      if (waited === stopPatienceMs) send(pid, 'SIGKILL');
      await sleep(100);
    }
  }
}
