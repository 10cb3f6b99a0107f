import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { newerPostgres } from '../support/cluster.ts';
import { killingOperatorThrough, losingNoRow } from './kills.ts';
import { askReplica } from './members.ts';
import { backupsOf, cluster, conditionOf, ended, example, holds, membersAre } from './shared-node.ts';

const namespace = 'supa-store';
const images = async () =>
  (await cluster.client.list(kinds.StatefulSet, { namespace })).map(
    ({ spec }) => spec!.template.spec!.containers[0]!.image,
  );

async function scaleAndPromote() {
  await example('database', 'Replicas', 'yaml');
  await membersAre('store', 'db-0 primary Ready', 'db-1 replica Streaming', 'db-2 replica Streaming');
  await holds(() => askReplica('store', 'select pg_is_in_recovery(), count(*) > 0 from written'), 't|t');
  await holds(async () => (await conditionOf('store', 'WritesProtected'))?.reason, 'Synchronous');
  const lag = 'supabase_database_replication_lag_bytes{instance_name="store",project_name="store",member="db-2"';
  await holds(async () => (await cluster.operator().metrics()).includes(lag), true);

  await example('database', 'Switching over', 'sh');
  await killingOperatorThrough('store', ['SwitchingOver'], () =>
    membersAre('store', 'db-0 replica Streaming', 'db-1 primary Ready', 'db-2 replica Streaming'),
  );
  await cluster.change('store', { database: { replicas: 2 } });
  await membersAre('store', 'db-0 replica Streaming', 'db-1 primary Ready');
  await holds(() => cluster.names(kinds.PersistentVolumeClaim, namespace), ['db-0', 'db-1']);
}

async function update(first: string) {
  await cluster.change('store', { database: { image: 'Misspelt/postgres:17.7.1.001' } });
  await holds(async () => (await conditionOf('store', 'ReplicasReady'))?.reason, 'ImagePullFailed');
  expect(await images()).toEqual(['Misspelt/postgres:17.7.1.001', first]);

  await example('database', 'Updates', 'sh');
  await killingOperatorThrough('store', ['SwitchingOver'], () =>
    holds(async () => (await cluster.get('store')).status!.database!.image, newerPostgres),
  );
  // The switchover of the update holds, though `promote` still names the other member.
  await membersAre('store', 'db-0 primary Ready', 'db-1 replica Streaming');
}

test.concurrent('scaling, a switchover and an update lose no row, and an update stops at a bad image', async () => {
  const { image: first } = (await cluster.running('store', { backup: { suspend: true } })).status!.database!;
  await losingNoRow('store', async () => {
    await scaleAndPromote();
    await update(first);
  });
  expect(await images()).toEqual([newerPostgres, newerPostgres]);
  expect((await cluster.inPhase('store', 'Running')).status!.database!.members![0]!.version).toMatch(/^17\.\d+$/);
  const backups = await backupsOf('store', 'update');
  expect(backups).toHaveLength(2);
  await Promise.all(backups.map((name) => ended(name)));
  await cluster.change('store', { paused: true });
});
