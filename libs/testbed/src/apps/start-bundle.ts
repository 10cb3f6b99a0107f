import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@trimtab/controller-host';
import { eventually } from '@trimtab/local-cluster';
import { tempFolder } from '@trimtab/test-kit/servers';
import { execa } from 'execa';

export interface RunningBundle {
  pid: number;
  /** What it has logged so far. */
  logs: Record<string, unknown>[];
  /** Asks its probe port, once it listens. */
  get: (path: string) => Promise<{ status: number; text: string }>;
  ended: Promise<{ exitCode?: number | undefined; stderr: string }>;
  /** Sends SIGTERM, and waits for the end. */
  stop: () => RunningBundle['ended'];
}

/** Runs a built app as a user would: copied to where no `node_modules` is, with no environment but its settings. */
export function startBundle(builtFolder: string, settings: Environment): RunningBundle {
  const folder = tempFolder('bundle');
  cpSync(builtFolder, folder.path, { recursive: true });
  const logs: Record<string, unknown>[] = [];
  const child = execa(process.execPath, [join(folder.path, 'main.js')], {
    env: { PATH: process.env.PATH, HOST: '127.0.0.1', PORT: '0', ...settings },
    extendEnv: false,
    reject: false,
    forceKillAfterDelay: 60_000,
    stdout: function* (line: unknown) {
      logs.push(JSON.parse(String(line)) as Record<string, unknown>);
      yield line;
    },
  });
  const ending = new AbortController();
  const ended = child.then(({ exitCode, stderr }) => {
    folder.remove();
    ending.abort(new Error(`the app ended with ${exitCode ?? 'a signal'}: ${stderr}`));
    return { exitCode, stderr };
  });
  const address = (): string => {
    const listening = logs.find(({ msg }) => msg === 'listening');
    if (listening === undefined) throw new Error('the app is not listening');
    return String(listening.address);
  };
  return {
    pid: child.pid ?? 0,
    logs,
    ended,
    async get(path) {
      const response = await fetch((await eventually(address, { signal: ending.signal })) + path);
      return { status: response.status, text: await response.text() };
    },
    stop() {
      child.kill('SIGTERM');
      return ended;
    },
  };
}
