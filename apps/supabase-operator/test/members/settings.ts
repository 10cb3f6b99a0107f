// Changes to a running database that replace no pod.
import { expect } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { holds, type Database } from './database.ts';

const show = (database: Database, name: string) =>
  Promise.all(database.numbers.map((member) => database.ask(member, `show ${name}`)));
const allShow = (database: Database, name: string, value: string) =>
  holds(
    () => show(database, name),
    database.numbers.map(() => value),
  );
const startTimes = (database: Database) =>
  Promise.all(database.numbers.map((member) => database.ask(member, 'select pg_postmaster_start_time()')));
const containers = (database: Database) =>
  Promise.all(database.numbers.map(async (member) => (await database.container(member)).containerID));
const verdict = (database: Database, expected: object) =>
  holds(() => database.condition('ParametersApplied'), expect.objectContaining(expected));

export async function reloadsAndRefuses(database: Database) {
  const before = await startTimes(database);
  const libraries = await show(database, 'shared_preload_libraries');
  await database.change({ parameters: { work_mem: '16MB', application_name: "it's a \\ # name" } });
  await allShow(database, 'work_mem', '16MB');
  await verdict(database, { status: 'True' });

  const mistakes = {
    work_mem: '16 megabytes',
    wrok_mem: '1MB',
    shared_preload_libraries: 'pg_stat_statments',
    shared_buffers: '8TB',
    max_connections: 3,
    fsync: 'off',
    'pg_stat_statements.track': 'everything',
  };
  await database.change({ parameters: { ...mistakes, random_page_cost: '1.1' } });
  await allShow(database, 'random_page_cost', '1.1');
  const named = async () =>
    (await database.condition('ParametersApplied'))!.message!.match(/(?<=^|\. )[\w.]+(?=: )/g)?.sort();
  await holds(named, Object.keys(mistakes).sort());
  expect((await database.condition('ParametersApplied'))!.message).toContain(
    'could not access file "pg_stat_statments"',
  );
  await allShow(database, 'work_mem', '16MB');
  expect(await database.sql("select setting from pg_file_settings where name = 'application_name'")).toBe(
    "it's a \\ # name",
  );
  expect(await show(database, 'shared_preload_libraries')).toEqual(libraries);
  expect(await startTimes(database)).toEqual(before);
  await database.cluster.inPhase(database.name, 'Running');

  await database.change({ parameters: null });
  await allShow(database, 'work_mem', '4MB');
}

export async function restartsForParameters(database: Database) {
  const before = await containers(database);
  await database.sql('alter system set max_connections = 300; select pg_reload_conf()');
  await holds(() => database.sql("select count(*) from pg_file_settings where setting = '300'"), '0');

  await database.change({ parameters: { max_connections: 150, shared_preload_libraries: 'auto_explain' } });
  await allShow(database, 'max_connections', '150');
  await verdict(database, { status: 'True' });
  await database.whole();
  await database.sql('create table if not exists raised as select 1');
  for (const member of database.numbers) {
    await holds(() => database.ask(member, 'table raised'), '1');
    expect(await database.ask(member, 'show shared_preload_libraries')).toMatch(/^pg_stat_statements, .*auto_explain$/);
  }

  // A standby refuses such transactions, and each member starts as one.
  await database.change({ parameters: { max_connections: 60, default_transaction_isolation: 'serializable' } });
  await allShow(database, 'max_connections', '60');
  await verdict(database, { status: 'True' });
  expect(await containers(database)).toEqual(before);
}

/** The typo is written while the agent is frozen, so that the next start meets it. */
export async function survivesAlteredTypo(solo: Database) {
  await solo.sql(
    "select pg_create_logical_replication_slot('realtime', 'pgoutput'), pg_create_physical_replication_slot('stray')",
  );
  const { restartCount } = await solo.container(0);
  const typo = `echo "shared_preload_libraries = 'pg_stat_statments'" >>"$PGDATA/postgresql.auto.conf"`;
  await solo.sql("alter system set lock_timeout = '7s'");
  await solo.freezeProgram(0, 'member_agent[.]py');
  await solo.shell(0, typo);
  await solo.signal(0, 'KILL');
  await holds(async () => (await solo.container(0)).restartCount, restartCount + 1);
  expect(await solo.sql('show lock_timeout')).toBe('7s');
  // After a start Patroni drops the slots that it does not know, but for the logical ones.
  await holds(() => solo.sql('select slot_name from pg_replication_slots'), 'realtime');
}

export async function rotatesPassword(database: Database) {
  const { cluster, name } = database;
  // The access rules admit only SCRAM, so the roles' passwords must not follow this.
  await database.change({ parameters: { password_encryption: 'md5' } });
  await allShow(database, 'password_encryption', 'md5');
  const [old, before] = [await database.url(), await startTimes(database)];
  await cluster.change(name, { keys: { rotate: { databasePassword: 1 } } });
  await holds(async () => (await database.url()) === old, false);
  const senders = "from pg_stat_replication where application_name like 'db-%'";
  await database.sql(`select pg_terminate_backend(pid) ${senders}; create table if not exists rotated as select 1`);
  await expect(cluster.psql(old, 'select 1')).rejects.toThrow('password authentication failed');
  for (const member of database.numbers) await holds(() => database.ask(member, 'table rotated'), '1');
  expect(await startTimes(database)).toEqual(before);
}

export async function renewsLockSeldom({ cluster, namespace }: Database) {
  const renewals = new Set<number>();
  await holds(async () => {
    const { metadata } = await cluster.client.get(kinds.ConfigMap, { namespace, name: 'db-leader' });
    return renewals.add(Date.parse(metadata.annotations!.renewTime!)).size > 4;
  }, true);
  // Patroni keeps a fixed beat, so a renewal that is late shortens the next interval.
  expect(Math.max(...renewals) - Math.min(...renewals)).toBeGreaterThan(30_000);
}
