import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Invocation } from '@trimtab/local-cluster';
import { UserError } from './terminal.ts';

/** Runs a program as if it were this one: with this terminal, its signals, and its exit code. */
export async function handOver({ program, args, env }: Invocation): Promise<void> {
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = (await once(child, 'exit').catch((error: unknown) => {
    throw new UserError(`Cannot run ${program}: ${(error as Error).message}`);
  })) as [number | null, NodeJS.Signals];
  process.exitCode = code ?? 128 + constants.signals[signal];
}
