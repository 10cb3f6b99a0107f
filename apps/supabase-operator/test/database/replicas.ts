import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { newerPostgres } from '../support/cluster.ts';
import { holdingBackup, holdingDump, killAllAt, losingNoRow } from './kills.ts';
import { askReplica } from './members.ts';
import { backupsOf, cluster, conditionOf, ended, example, holds, membersAre, requestBackup } from './shared-node.ts';

test.concurrent('scaling and promotion lose no row, though all is killed at each step', async () => {
  await cluster.running('store');
  await losingNoRow('store', async () => {
    await holdingBackup('store', 'while-growing');
    await example('database', 'Replicas', 'yaml');
    await killAllAt('store', ({ database }) => database.memberNumbers.length === 3, 'primary', 'replica', 'job');
    await membersAre('store', 'db-0 primary Ready', 'db-1 replica Streaming', 'db-2 replica Streaming');
    await holds(() => askReplica('store', 'select pg_is_in_recovery(), count(*) > 0 from written'), 't|t');
    const lag = 'supabase_database_replication_lag_bytes{instance_name="store",project_name="store",member="db-2"';
    await holds(async () => (await cluster.operator().metrics()).includes(lag), true);
    await ended('while-growing');

    await holdingBackup('store', 'while-promoting');
    // The promotion cannot go on while the old pod is there.
    const holdPrimary = (finalizers: string[]) =>
      cluster.client.patch(kinds.Pod, { namespace: 'supa-store', name: 'db-0-0' }, { metadata: { finalizers } });
    await holdPrimary(['test.example/hold']);
    await example('database', 'Promoting a replica', 'sh');
    await killAllAt('store', ({ database }) => database.promoting === 1, 'replica');
    await holdPrimary([]);
    await killAllAt('store', ({ database }) => database.primary === 1, 'primary', 'replica');
    await membersAre('store', 'db-0 replica Streaming', 'db-1 primary Ready', 'db-2 replica Streaming');
    await ended('while-promoting');

    await holdingBackup('store', 'while-shrinking');
    await cluster.change('store', { database: { replicas: 2 } });
    await killAllAt('store', ({ database }) => database.memberNumbers.length === 2, 'primary', 'replica', 'job');
    await membersAre('store', 'db-0 replica Streaming', 'db-1 primary Ready');
    await holds(() => cluster.names(kinds.PersistentVolumeClaim, 'supa-store'), ['db-0', 'db-1']);
    await holds(() => cluster.sql('store', 'select slot_name from pg_replication_slots'), 'member_0');
    await ended('while-shrinking');
  });
  expect((await cluster.inPhase('store', 'Running')).status!.database!.members![0]!.version).toMatch(/^17\.\d+$/);
  await cluster.change('store', { paused: true });
});

test.concurrent(
  'an update takes a backup, stops at a bad image, and loses no row, though all is killed at each step',
  async () => {
    const images = async () =>
      (await cluster.client.list(kinds.StatefulSet, { namespace: 'supa-wiki' })).map(
        ({ spec }) => spec!.template.spec!.containers[0]!.image,
      );
    const spec = { database: { replicas: 2 }, backup: { suspend: true } };
    const { image: first } = (await cluster.running('wiki', spec)).status!.database!;
    await losingNoRow('wiki', async () => {
      await cluster.change('wiki', { database: { image: 'supabase/postgres:18.1.0.001' } });
      await cluster.inPhase('wiki', 'Failed', 'UpdateRefused');

      await cluster.change('wiki', { database: { image: 'Misspelt/postgres:17.7.1.001' } });
      await holds(async () => (await conditionOf('wiki', 'ReplicasReady'))?.reason, 'ImagePullFailed');
      expect(await images()).toEqual([first, 'Misspelt/postgres:17.7.1.001']);

      await holdingDump('wiki', () => example('database', 'Updates', 'sh'));
      expect(await images()).toEqual([first, first]);
      // It has its turn just as the members begin to roll.
      await requestBackup('wiki', 'while-rolling');
      const hasReached =
        (member: number) =>
        ({ database }) =>
          database.update?.members.includes(member) || database.image === newerPostgres;
      await killAllAt('wiki', ({ database }) => database.update, 'primary', 'replica', 'job');
      await killAllAt('wiki', hasReached(1), 'primary', 'replica');
      await killAllAt('wiki', hasReached(0), 'primary', 'replica');
      await holds(async () => (await conditionOf('wiki', 'UpToDate'))?.status, 'True');
      await membersAre('wiki', 'db-0 primary Ready', 'db-1 replica Streaming');
    });
    expect(await images()).toEqual([newerPostgres, newerPostgres]);
    const backups = await backupsOf('wiki', 'update');
    expect(backups).toHaveLength(2);
    await Promise.all([...backups, 'while-rolling'].map((name) => ended(name)));
    await cluster.change('wiki', { paused: true });
  },
);
