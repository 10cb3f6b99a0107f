import { once } from 'node:events';
import { execa } from 'execa';
import { makePrivateFolder } from './private-files.ts';

/** Runs `work` while nobody else holds the folder's lock. The kernel frees the lock after any end. */
export async function whileLocked<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  const holder = execa('flock', [makePrivateFolder(folder), 'sh', '-c', 'echo; read -r _ || true'], { reject: false });
  const failure = await Promise.race([once(holder.stdout, 'data').then(() => undefined), holder]);
  if (failure !== undefined) throw new Error(`Cannot lock ${folder}: ${failure.message ?? ''}`);
  try {
    return await work();
  } finally {
    holder.stdin.end();
    await holder;
  }
}
