import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { kinds } from '@trimtab/reconcile-kit';
import { cluster } from './shared-node.ts';

export const controlFile = 'global/pg_control';

export const asPostgresIn = (namespace: string, pod: string, script: string) =>
  cluster.node.kubectl([...`exec -n ${namespace} ${pod} -c database -- gosu postgres sh -c`.split(' '), script]);

/** Postgres quits at once, with no checkpoint, as in a crash. It fails if the container ends before it has answered. */
export const crash = (namespace: string, pod: string) =>
  asPostgresIn(namespace, pod, 'kill -QUIT 1').catch(() => undefined);

/** Queries through the read-only Service. */
export async function askReplica(project: string, query: string, role = 'postgres') {
  const url = (await cluster.keys(project))['database-url']!;
  return cluster.psql(url.replace('@db.', '@db-ro.').replace('//postgres:', `//${role}:`), query);
}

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
