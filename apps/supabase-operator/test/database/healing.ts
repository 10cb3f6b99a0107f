import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../../src/api/supabase-instance.ts';
import { askReplica, controlFile, makeForeign } from './members.ts';
import {
  backupsOf,
  cluster,
  conditionOf,
  ended,
  folderOf,
  holds,
  membersAre,
  metricOf,
  scratch,
  sql,
} from './shared-node.ts';

const namespace = 'supa-crm';
const rows = 'select count(*) from kept';
const dataOf = async (claim: string) => join(await folderOf(namespace, claim), 'postgres-data');
const scheduled = () => backupsOf('crm', 'schedule');

async function whilePaused(work: () => Promise<unknown>) {
  await cluster.change('crm', { paused: true });
  await cluster.inPhase('crm', 'Paused');
  await work();
  await cluster.change('crm', { paused: false });
}

/** The primary comes back on an old snapshot, and the replica has the only copy of the newest rows. */
async function primaryGoesBackInTime() {
  const [data, snapshot] = [await dataOf('db-0'), join(scratch.path, 'snapshot')];
  await whilePaused(() => cp(data, snapshot, { recursive: true }));
  await membersAre('crm', 'db-0 primary Ready', 'db-1 replica Streaming');
  await sql('crm', 'insert into kept values (1), (2) on conflict do nothing');
  await holds(() => askReplica('crm', rows), '2');
  await whilePaused(() => rm(data, { recursive: true }).then(() => cp(snapshot, data, { recursive: true })));
}

async function dataIsLost(data: string) {
  let control = { original: Buffer.of(), foreign: Buffer.of() };
  await whilePaused(async () => (control = await makeForeign(data)));
  await cluster.inPhase('crm', 'Failed', 'DataLost');
  // One more than retention keeps.
  for (const name of ['lost-1', 'lost-2', 'lost-3', 'lost-4']) {
    const labels = { 'supacontrol.io/instance': 'crm', 'supacontrol.io/trigger': 'schedule' };
    await cluster.client.create(SupabaseBackup, { metadata: { name, labels }, spec: { instanceRef: { name: 'crm' } } });
    await ended(name, 'Failed');
  }
  await holds(() => metricOf('crm', 'supabase_backup_failed'), 1);
  expect(await scheduled()).toHaveLength(4);
  expect(await readFile(join(data, controlFile))).toEqual(control.foreign);
  await writeFile(join(data, controlFile), control.original);
}

test.concurrent(
  "force brings back the rows that a snapshot lacks, and no primary starts on another's data",
  async () => {
    await cluster.running('crm', { database: { replicas: 2, volume: { size: '1.1Gi' } }, backup: { suspend: true } });
    await membersAre('crm', 'db-0 primary Ready', 'db-1 replica Streaming');
    // The API server writes that size in thousandths of a byte.
    const claims = await cluster.client.list(kinds.PersistentVolumeClaim, { namespace });
    expect(claims.map(({ spec }) => spec!.resources!.requests!.storage)).toEqual(['1181116006400m', '1181116006400m']);
    await sql('crm', 'create table if not exists kept (id int primary key)');

    await primaryGoesBackInTime();
    // Its timeline is outdated, so it does not lead. Nor does the replica, which was stopped first and so is not in sync.
    await membersAre('crm', 'db-0 primary Starting', 'db-1 replica Starting');
    await cluster.change('crm', { database: { promote: { member: 1, force: true } } });
    await membersAre('crm', 'db-0 replica Streaming', 'db-1 primary Ready');
    expect(await sql('crm', rows)).toBe('2');

    await cluster.change('crm', { database: { replicas: 1 } });
    await membersAre('crm', 'db-1 primary Ready');
    await dataIsLost(await dataOf('db-1'));
    await membersAre('crm', 'db-1 primary Ready');
    expect(await sql('crm', rows)).toBe('2');
    await holds(scheduled, ['lost-2', 'lost-3', 'lost-4']);
    expect((await conditionOf('crm', 'WritesProtected'))!.reason).toBe('NoReplica');

    await sql('crm', 'create database closed allow_connections false');
    await cluster.node.kubectl(['delete', 'supabaseinstance', 'crm', '--cascade=foreground', '--wait=false']);
    const { errorMessage } = (await cluster.inPhase('crm', 'Deleting', 'FinalBackupFailed')).status!;
    expect(errorMessage).toMatch(/Database closed takes no connections.*"finalBackup":false/);
    await cluster.change('crm', { backup: { finalBackup: false } });
    await cluster.gone(SupabaseInstance, 'crm');
    expect(await backupsOf('crm', 'deletion')).toHaveLength(1);
  },
);
