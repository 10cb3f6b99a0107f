import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../../src/api/supabase-instance.ts';
import { dataLostExitCode } from '../../src/database/member-scripts.ts';
import { askReplica, asPostgresIn, controlFile, crash, lastEndOf, makeForeign } from './members.ts';
import {
  backupsOf,
  cluster,
  conditionOf,
  ended,
  eventsOf,
  folderOf,
  holds,
  loseClaim,
  membersAre,
  metricOf,
  scratch,
  sql,
} from './shared-node.ts';

const namespace = 'supa-crm';
const admin = (statements: string) => cluster.sql('crm', statements, 'supabase_admin');
const onReplica = (query: string) => askReplica('crm', query, 'supabase_admin');
/** Each row takes a WAL segment of 16 MiB. */
const addRows = (count: number) => admin('insert into kept values (1); select pg_switch_wal();'.repeat(count));
const rows = 'select count(*) from kept';

async function deadReplicasAreLetGo() {
  await sql('crm', 'create table if not exists kept (id int)');
  await holds(() => onReplica(rows), '0');
  const receiver = await onReplica('select pid from pg_stat_wal_receiver');
  await asPostgresIn(namespace, 'db-1-0', `kill -STOP ${receiver}`);
  // The next checkpoint is then minutes away. It would void the absent member's slot, and leave no reason to drop it.
  await admin(`checkpoint; select pg_create_physical_replication_slot('member_5', true)`);
  await addRows(7);
  // The absent member's slot is dropped, as the volume is nearly full. The frozen one's is over its limit.
  await holds(() => admin('select slot_name from pg_replication_slots'), 'member_1');
  await holds(() => admin('checkpoint; select wal_status from pg_replication_slots'), 'lost');
  await asPostgresIn(namespace, 'db-1-0', `kill -KILL ${receiver}`);
  await holds(() => onReplica(rows), '7');
  await holds(async () => (await conditionOf('crm', 'ReplicasInSync'))?.status, 'True');
  await holds(async () => {
    const figures = ['size', 'volume_used', 'volume_capacity'].map((name) =>
      metricOf('crm', `supabase_database_${name}_bytes`),
    );
    const [size, used, capacity] = await Promise.all(figures);
    return [size! > 20e6, used! >= size! + 2 ** 24, capacity];
  }, [true, true, 128 * 2 ** 20]);
}

const scheduled = () => backupsOf('crm', 'schedule');

async function dataIsLost() {
  await asPostgresIn(namespace, 'db-0-0', 'rm -rf /var/lib/postgresql/data/*').catch(() => undefined);
  await crash(namespace, 'db-0-0');
  await cluster.inPhase('crm', 'Failed', 'DataLost');
  await cluster.change('crm', { database: { replicas: 1 } });
  // One more than retention keeps.
  for (const name of ['lost-1', 'lost-2', 'lost-3', 'lost-4']) {
    const labels = { 'supacontrol.io/instance': 'crm', 'supacontrol.io/trigger': 'schedule' };
    await cluster.client.create(SupabaseBackup, { metadata: { name, labels }, spec: { instanceRef: { name: 'crm' } } });
    await ended(name, 'Failed');
  }
  await holds(async () => (await conditionOf('crm', 'BackedUp'))?.message, expect.stringContaining('lost-4 failed'));
  await holds(() => metricOf('crm', 'supabase_backup_failed'), 1);
  await cluster.inPhase('crm', 'Failed', 'DataLost');
  expect(await cluster.names(kinds.PersistentVolumeClaim, namespace)).toEqual(['db-0', 'db-1']);
}

/** First as another database system's data, which is refused and left alone, and then as it is. */
async function putBack(snapshot: string) {
  const data = join(await folderOf(namespace, 'db-0'), 'postgres-data');
  const { original, foreign } = await makeForeign(snapshot);
  await cp(snapshot, data, { recursive: true });
  const pod = { namespace, name: 'db-0-0' };
  const { uid } = await cluster.client.get(kinds.Pod, pod).then(({ metadata }) => metadata);
  await cluster.client.delete(kinds.Pod, pod);
  await holds(async () => {
    const end = await lastEndOf(namespace, 0);
    return end.pod !== uid && end.exitCode;
  }, dataLostExitCode);
  await cluster.inPhase('crm', 'Failed', 'DataLost');
  expect(await readFile(join(data, controlFile))).toEqual(foreign);
  expect(await scheduled()).toHaveLength(4);
  await writeFile(join(data, controlFile), original);
}

test.concurrent('a replica that fell behind is cloned, and one that has the last copy of a row never is', async () => {
  await cluster.running('crm', { database: { replicas: 2, volume: { size: '128Mi' } }, backup: { suspend: true } });
  await membersAre('crm', 'db-0 primary Ready', 'db-1 replica Streaming');
  await deadReplicasAreLetGo();

  const snapshot = join(scratch.path, 'snapshot');
  const url = (await cluster.keys('crm'))['database-url']!.replace('//postgres:', '//supabase_replication_admin:');
  await cluster.node.exec(['pg_basebackup', '--dbname', url, '--pgdata', snapshot, '--checkpoint=fast', '--no-sync']);
  // So little WAL that the primary, once it is put back, has soon written more.
  await admin('insert into kept values (1), (1)');
  await holds(() => onReplica(rows), '9');
  await dataIsLost();

  await putBack(snapshot);
  await membersAre('crm', 'db-0 primary Ready', 'db-1 replica Ahead');
  expect((await conditionOf('crm', 'ReplicasInSync'))!.message).toContain('promote.force');
  expect(await sql('crm', rows)).toBe('7');
  await holds(scheduled, ['lost-2', 'lost-3', 'lost-4']);
  await cluster.change('crm', { database: { replicas: 2, promote: { member: 1, force: true } } });
  await membersAre('crm', 'db-0 replica Streaming', 'db-1 primary Ready');
  expect(await sql('crm', rows)).toBe('9');

  await loseClaim('crm', 'db-1');
  await cluster.change('crm', { database: { replicas: 1, promote: { member: 0, force: null } } });
  await membersAre('crm', 'db-0 primary Ready');
  expect(await eventsOf(['crm'], 'Promoted')).toContainEqual(expect.stringMatching(/^db-\d is the primary/));
  await sql('crm', 'create database closed allow_connections false');
  expect(await sql('crm', rows)).toBe('9');

  await cluster.node.kubectl(['delete', 'supabaseinstance', 'crm', '--cascade=foreground', '--wait=false']);
  const { errorMessage } = (await cluster.inPhase('crm', 'Deleting', 'FinalBackupFailed')).status!;
  expect(errorMessage).toMatch(/Database closed takes no connections.*"finalBackup":false/);
  await cluster.change('crm', { backup: { finalBackup: false } });
  await cluster.gone(SupabaseInstance, 'crm');
  expect(await backupsOf('crm', 'deletion')).toHaveLength(1);
});
