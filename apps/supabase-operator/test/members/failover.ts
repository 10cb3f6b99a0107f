// Only the asynchronous failover needs the operator, to change the setting.
import { cp, rename, rm } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { eventually, signalApiServer } from '@trimtab/testbed';
import { reportOf } from '../../src/members/report.ts';
import { holds, patiently, type Database } from './database.ts';
import { faults, freeze, type Fault } from './faults.ts';
import { whileWriting, type MoreWrites } from './writes.ts';

async function addressesOfService({ cluster, namespace }: Database) {
  const labelSelector = { matchLabels: { 'kubernetes.io/service-name': 'db' } };
  const slices = await cluster.client.list(kinds.EndpointSlice, { namespace, labelSelector });
  return slices.flatMap(({ endpoints }) => endpoints ?? []).flatMap(({ addresses }) => addresses);
}

export async function failsOver(database: Database, fault: Fault) {
  const primary = await database.whole();
  const address = await database.address(primary);
  const terms = await whileWriting(database, async (moreWrites) => {
    const end = await fault(database, primary);
    await moreWrites(address);
    await holds(async () => (await addressesOfService(database)).includes(address), false);
    await end?.();
  });
  expect(terms).toEqual([address, await database.address(await database.whole())]);
}

/** Such a failover may lose the last rows, so the check is for one that the replicas are known to have. */
export async function failsOverAsynchronously(database: Database) {
  const primary = await database.whole();
  await database.change({ synchronous: false });
  await holds(async () => (await database.condition('WritesProtected'))?.reason, 'Asynchronous');
  await holds(() => database.sql('show synchronous_standby_names'), '');
  await database.sql('create table if not exists unawaited as select 1');
  for (const member of database.numbers) await holds(() => database.ask(member, 'table unawaited'), '1');

  await faults.kill(database, primary);
  await holds(async () => [undefined, primary].includes((await database.patroni()).leader), false);
  await database.change({ synchronous: null });
  expect(await database.whole()).not.toBe(primary);
  for (const member of database.numbers) await holds(() => database.ask(member, 'table unawaited'), '1');
}

/** The outage lasts longer than the lock. */
export async function outlastsApiServer(databases: Database[]) {
  const { node } = databases[0]!.cluster;
  const identity = (database: Database) => database.sql('select inet_server_addr(), pg_postmaster_start_time()');
  const before = await Promise.all(databases.map(identity));
  async function withWriters([first, ...rest]: Database[], waits: MoreWrites[]): Promise<unknown> {
    if (first) return whileWriting(first, (moreWrites) => withWriters(rest, [...waits, moreWrites]));
    await signalApiServer(node, 'STOP');
    try {
      await setTimeout(30_000);
      return await Promise.all(waits.map((moreWrites) => moreWrites()));
    } finally {
      await signalApiServer(node, 'CONT');
    }
  }
  await withWriters(databases, []);
  expect(await Promise.all(databases.map(identity))).toEqual(before);
}

/** After a node's restart, a pod's former address may be that of another project's member. */
export async function startsThoughAddressIsTaken(solo: Database, other: Database) {
  const { restartCount } = await solo.container(0);
  await solo.signal(0, 'STOP');
  const { status } = (await other.pod(await other.whole())).metadata.annotations!;
  await solo.kubectl('annotate', '--overwrite', 'pod/db-0-0', `status=${status}`);
  await solo.signal(0, 'KILL');
  await holds(async () => (await solo.container(0)).restartCount, restartCount + 1);
  expect(await solo.sql('select pg_is_in_recovery()')).toBe('f');
}

export async function stopsBesideFrozenReplica(pair: Database) {
  const primary = await pair.whole();
  const { restartCount } = await pair.container(primary);
  await whileWriting(pair, async (moreWrites) => {
    const thaw = await freeze(pair, 1 - primary);
    await pair.shell(primary, 'kill -TERM 1');
    await holds(async () => (await pair.container(primary)).restartCount, restartCount + 1);
    expect((await pair.container(primary)).lastState!.terminated!.exitCode).toBe(0);
    // The agent has let go of the replica. Postgres by itself would wait for a minute.
    const log = await pair.kubectl('logs', `db-${primary}-0`, '--container=database', '--previous');
    expect(log).toMatch(/waits no longer for its replicas|does not reply, so it is disconnected/);
    await moreWrites();
    await thaw!();
  });
}

/** The volume is so small that the WAL which the replicas need is soon given up. They come back as new clones. */
export async function writesWithoutReplicas(database: Database) {
  const primary = await database.whole();
  await whileWriting(database, async (moreWrites) => {
    const replicas = database.numbers.filter((member) => member !== primary);
    const thaws = await Promise.all(replicas.map((member) => freeze(database, member)));
    await holds(async () => (await database.patroni()).synchronous, []);
    await moreWrites();
    const needed = await database.sql('select pg_walfile_name(pg_current_wal_lsn())');
    const nextFile = `select pg_logical_emit_message(true, '', '') as message, pg_switch_wal() \\gset\n`;

    // A sparse file counts towards a database's size, so the volume seems nearly full, and the slots go early.
    const padding = '"$PGDATA/base/5/padding"';
    await database.shell(primary, `truncate -s 250M ${padding}`);
    await database.sql(nextFile.repeat(3));
    const held = 'select max(pg_current_wal_lsn() - restart_lsn) < 2 ^ 25 from pg_replication_slots';
    await holds(() => database.sql(held), 't');
    await database.shell(primary, `rm ${padding}`);

    // Patroni has made the slots again. On a volume with room, they hold back a quarter of it at most.
    await database.sql(`${nextFile.repeat(7)} checkpoint`);
    const moveOn = `checkpoint; select count(*) from pg_ls_waldir() where name = '${needed}'`;
    await holds(() => database.sql(moveOn), '0');
    await holds(() => database.sql(held), 't');
    await Promise.all(thaws.map((thaw) => thaw!()));
  });
}

/** The snapshot is of a running primary, as a volume's would be, so it starts with crash recovery. */
export async function keepsReplicaThatIsAhead(pair: Database) {
  const primary = await pair.whole();
  const replica = 1 - primary;
  const data = await pair.dataFolder(primary);
  const run = async (member: number, replicas: number) => {
    await pair.kubectl('scale', `statefulset/db-${member}`, `--replicas=${replicas}`);
    if (replicas === 0) await pair.cluster.gone(kinds.Pod, `db-${member}-0`, pair.namespace);
  };
  await pair.sql('checkpoint');
  // Nothing writes meanwhile, but a status file may come and go.
  await eventually(() => cp(data, `${data}.snapshot`, { recursive: true }), patiently);
  await pair.sql('create table if not exists newest as select 42');
  await holds(() => pair.ask(replica, 'table newest'), '42');
  await run(replica, 0);
  await run(primary, 0);
  await rm(data, { recursive: true });
  await rename(`${data}.snapshot`, data);

  await run(primary, 1);
  expect(await pair.sql("select to_regclass('newest') is null")).toBe('t');
  await run(replica, 1);
  await holds(async () => reportOf(await pair.pod(replica))?.isAhead, true);
  await holds(() => pair.ask(replica, 'table newest'), '42');
}
