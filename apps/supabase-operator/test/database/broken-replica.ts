import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { dataLostExitCode } from '../../src/database/member-scripts.ts';
import { askReplica, asPostgresIn, controlFile, crash, lastEndOf, makeForeign } from './members.ts';
import { cluster, folderOf, holds, membersAre, sql } from './shared-node.ts';

const namespace = 'supa-desk';

test.concurrent("a replica that cannot start is cloned, but not while it holds another system's data", async () => {
  await cluster.running('desk', { database: { replicas: 2, volume: { size: '1.1Gi' } }, backup: { suspend: true } });
  await membersAre('desk', 'db-0 primary Ready', 'db-1 replica Streaming');
  // The API server writes that size in thousandths of a byte.
  const claims = await cluster.client.list(kinds.PersistentVolumeClaim, { namespace });
  expect(claims.map(({ spec }) => spec!.resources!.requests!.storage)).toEqual(['1181116006400m', '1181116006400m']);
  const data = join(await folderOf(namespace, 'db-1'), 'postgres-data');
  const { restartCount: before } = await lastEndOf(namespace, 1);
  const restarts = async () => (await lastEndOf(namespace, 1)).restartCount - before;
  await asPostgresIn(namespace, 'db-1-0', 'rmdir /var/lib/postgresql/data/pg_twophase');
  await crash(namespace, 'db-1-0');
  await holds(async () => (await restarts()) > 0, true);

  const { original, foreign } = await makeForeign(data);
  await sql('desk', 'create table if not exists meanwhile as select 1');
  await holds(async () => (await restarts()) > 3, true);
  await holds(async () => (await lastEndOf(namespace, 1)).exitCode, dataLostExitCode);
  expect(await readFile(join(data, controlFile))).toEqual(foreign);

  await writeFile(join(data, controlFile), original);
  await membersAre('desk', 'db-0 primary Ready', 'db-1 replica Streaming');
  await holds(() => askReplica('desk', 'table meanwhile'), '1');
  await cluster.change('desk', { paused: true });
});
