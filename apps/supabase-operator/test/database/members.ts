import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cluster } from './shared-node.ts';

export const controlFile = 'global/pg_control';

const asPostgresIn = (namespace: string, pod: string, script: string) =>
  cluster.node.kubectl([...`exec -n ${namespace} ${pod} -c database -- gosu postgres sh -c`.split(' '), script]);

/** Postgres quits at once, with no checkpoint, as in a crash. It fails if none runs. */
export const crash = (namespace: string, pod: string) =>
  asPostgresIn(namespace, pod, 'kill -QUIT "$(head -n 1 "$PGDATA/postmaster.pid")"').catch(() => undefined);

/** Queries through the read-only Service. */
export async function askReplica(project: string, query: string, role = 'postgres') {
  const url = (await cluster.keys(project))['database-url']!;
  return cluster.psql(url.replace('@db.', '@db-ro.').replace('//postgres:', `//${role}:`), query);
}

/** Gives the data another database system's identifier. */
export async function makeForeign(data: string) {
  const original = await readFile(join(data, controlFile));
  const foreign = Buffer.from(original).fill(1, 0, 8);
  await writeFile(join(data, controlFile), foreign);
  return { original, foreign };
}
