import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { kinds } from '@trimtab/reconcile-kit';
import { cluster } from './shared-node.ts';

export const controlFile = 'global/pg_control';

export const inMember = (namespace: string, member: number, script: string) =>
  cluster.node.kubectl([
    ...`exec -n ${namespace} db-${member}-0 -c database -- gosu postgres sh -c`.split(' '),
    script,
  ]);

/** How a member's server last ended, and how often it has been started again. */
export async function lastEndOf(namespace: string, member: number) {
  const { metadata, status } = await cluster.client.get(kinds.Pod, { namespace, name: `db-${member}-0` });
  const { state, lastState, restartCount } = status!.containerStatuses!.find(({ name }) => name === 'database')!;
  return { pod: metadata.uid, exitCode: (state!.terminated ?? lastState!.terminated)?.exitCode, restartCount };
}

/** Gives the data another database system's identifier. */
export async function makeForeign(data: string) {
  const original = await readFile(join(data, controlFile));
  const foreign = Buffer.from(original).fill(1, 0, 8);
  await writeFile(join(data, controlFile), foreign);
  return { original, foreign };
}
