import { globSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { eventually } from '@trimtab/testbed';
import { passphraseOf } from '../../src/archive/access.ts';
import { dueBaseBackup } from '../../src/archive/base-backups.ts';
import { segmentAt } from '../../src/archive/catalog.ts';
import { closed, routeTo, windowsOf } from '../../src/archive/windows.ts';
import {
  recover,
  startBucket,
  startMember,
  startReplica,
  startRepository,
  type Member,
  type Repository,
} from './processes.ts';

jest.setTimeout(600_000);

const rowsOf = (member: Member) => member.sql(`select string_agg(name, ' ' order by id) from rows`);

/** Returns a time between this commit and the next. */
async function commit(member: Member, name: string) {
  await member.sql(
    'create table if not exists rows (id serial, name text)',
    `insert into rows (name) values ('${name}')`,
  );
  return member.now();
}

async function restore(from: Repository, time: string | undefined, archivingTo = from, isCopy = false) {
  const { home, failure } = await recover(from, routeTo(await from.stretches(), time), isCopy);
  expect(failure).toBeUndefined();
  return startMember(archivingTo, home);
}

async function dueFor(member: Member, repository: Repository) {
  const facts = { catalog: await repository.catalog(), stretches: await repository.stretches() };
  const { system } = await member.ask('/status');
  return dueBaseBackup({ ...facts, system }, { retentionDays: 7, intervalHours: 24, fullEveryDays: 7 }, Date.now());
}

test('every time is restored as it was, across a failover with WAL that was not archived, a restore and its undoing', async () => {
  const repository = await startRepository();
  const first = await startMember(repository);
  expect(await dueFor(first, repository)).toBe('full');
  await first.backUp('full');
  const second = await startReplica(first, repository);
  await commit(first, 'a');
  await first.secure();
  await eventually(async () => expect((await second.ask('/status')).waitingSegments).toBe(0));

  await repository.kill();
  await commit(first, 'b');
  await first.sql('select pg_switch_wal()');
  const beforeFailover = await commit(first, 'c');
  await commit(first, 'd');
  await eventually(async () => expect(await rowsOf(second)).toBe('a b c d'));
  await eventually(async () =>
    expect(await first.ask('/status')).toMatchObject({
      waitingSegments: 1,
      pushError: expect.stringMatching(/reached/),
    }),
  );
  await first.crash();
  await repository.restart();
  await second.sql('select pg_promote()');
  const afterFailover = await commit(second, 'e');
  await commit(second, 'f');
  await second.secure();
  expect(await dueFor(second, repository)).toBeUndefined();
  await second.crash();
  const beforeRestore = windowsOf(closed(await repository.stretches())).at(-1)!.until;

  const third = await restore(repository, beforeFailover);
  expect(await rowsOf(third)).toBe('a b c');
  const afterRestore = await commit(third, 'x');
  await commit(third, 'y');
  await third.secure();
  expect(await dueFor(third, repository)).toBe('incr');
  await third.backUp('incr');
  await third.crash();

  // Nothing was committed after this time on its timeline, and a newer timeline and base backup exist.
  const fourth = await restore(repository, beforeRestore);
  expect(await rowsOf(fourth)).toBe('a b c d e f');
  await commit(fourth, 'z');
  await fourth.secure();
  expect(await repository.stretches()).toHaveLength(3);

  // The first primary's volume is put back, and begins a timeline whose number is taken.
  const restarted = await startMember(repository, first.home);
  await commit(restarted, 'stray');
  await restarted.crash();
  writeFileSync(join(first.home, 'data/standby.signal'), '');
  const snapshot = await startMember(repository, first.home);
  await snapshot.sql('select pg_promote()');
  await eventually(async () => expect((await snapshot.ask('/status')).pushError).toContain('another timeline 2'));
  await snapshot.crash();

  const elsewhere = await startRepository();
  for (const [time, rows] of [
    [afterFailover, 'a b c d e'],
    [afterRestore, 'a b c x'],
    [undefined, 'a b c d e f z'],
  ]) {
    const copy = await restore(repository, time, elsewhere, true);
    expect(await rowsOf(copy)).toBe(rows);
    await copy.crash();
  }
  await fourth.crash();
});

test('an encrypted archive in a bucket serves a copy through a read-only server, and holds two database systems', async () => {
  const { bucket, folder } = await startBucket();
  const place = { bucket, root: 'prefix/archives/shop/one', passphrase: passphraseOf('a key\nof two lines') };
  const repository = await startRepository(place);
  const source = await startMember(repository);
  await source.sql(
    'create schema cron; create table cron.job as select 1 as jobid, true as active',
    `create subscription feed connection 'host=/nowhere' publication feed with (connect = false)`,
    'alter subscription feed enable',
    `alter database postgres set "app.settings.jwt_secret" = 'of the source'`,
    `create table large as select sha512(n::text::bytea) from generate_series(1, 120000) as n`,
  );
  await source.backUp('full');
  const early = await commit(source, 'old');
  await source.secure();
  await source.crash();
  expect(readFileSync(join(folder, place.root, 'postgres/backup/db/backup.info'), 'latin1')).toMatch(/^Salted__/);

  const successor = await startMember(repository);
  const inBetween = await commit(successor, 'new');
  expect(await dueFor(successor, repository)).toBe('full');
  await successor.backUp('full');
  expect(windowsOf(await repository.stretches())).toHaveLength(2);
  expect(routeTo(await repository.stretches(), inBetween)).toBeUndefined();
  await successor.crash();

  // The first system comes back, and is later restored from the base backup of its first life.
  const returned = await restore(repository, early);
  await returned.backUp('full');
  const late = await commit(returned, 'back');
  await returned.secure();
  await returned.crash();
  const { backup } = routeTo(await repository.stretches(), early)!;
  expect(
    (await recover(repository, { ...routeTo(await repository.stretches(), late)!, backup })).failure,
  ).toBeUndefined();

  const own = await startRepository();
  const copy = await restore(await startRepository({ ...place, readOnly: true }), early, own, true);
  expect(await rowsOf(copy)).toBe('old');
  const state = `select count(*), (select active from cron.job), (select subenabled from pg_subscription),
    current_setting('app.settings.jwt_secret', true),
    (select rolpassword is not null from pg_authid where rolname = 'supabase_admin') from large`;
  expect(await copy.sql(state)).toBe('120000|f|f||t');
  await copy.backUp('full');
  expect(windowsOf(await own.stretches())).toHaveLength(1);
  await copy.crash();

  const wrong = await startRepository({ ...place, readOnly: true, passphrase: passphraseOf('another') });
  await expect(wrong.catalog()).rejects.toThrow('pgBackRest');
});

test("a copy does none of its source's work until that is resumed, and with schemaOnly has none of its rows", async () => {
  const repository = await startRepository();
  const source = await startMember(repository);
  await source.sql(`
    create schema cron; create table cron.job as select n as jobid, n = 1 as active from generate_series(1, 2) as n;
    create schema net; create table net.http_request_queue as select 'unsent' as url;
    create schema supabase_functions; create function supabase_functions.http_request() returns trigger language plpgsql
      as $$ begin insert into net.http_request_queue values (tg_name); return new; end $$;
    create schema supabase_migrations; create table supabase_migrations.schema_migrations as select '1' as version;
    create table "my orders" (id serial primary key); create table items (id int references "my orders");
    insert into "my orders" default values; insert into items values (1); select lo_create(0);
    create materialized view totals as select count(*) from items;
    create trigger "on" after insert on "my orders" for each row execute function supabase_functions.http_request();
    create trigger off after insert on "my orders" for each row execute function supabase_functions.http_request();
    alter table "my orders" disable trigger off`);
  await source.backUp('full');
  await source.secure();
  await source.crash();
  const [route, own] = [routeTo(await repository.stretches(), undefined)!, await startRepository()];
  async function copyWith(schemaOnly: boolean) {
    const { home, failure } = await recover(repository, { ...route, schemaOnly }, true);
    expect(failure).toBeUndefined();
    return startMember(schemaOnly ? await startRepository() : own, home);
  }

  const copy = await copyWith(false);
  async function work() {
    await copy.sql(`insert into "my orders" default values; insert into net.http_request_queue values ('direct')`);
    return copy.sql(
      `select (select string_agg(url, ' ') from net.http_request_queue), array(select jobid from cron.job where active)`,
    );
  }
  expect(await work()).toBe('|{}');
  await copy.sql("select supabase_copy.resume('cron')");
  expect(await work()).toBe('|{1}');
  await copy.sql("select supabase_copy.resume('webhooks')", "select supabase_copy.resume('webhooks')");
  expect(await work()).toBe('on direct|{1}');
  await copy.crash();

  const empty = await copyWith(true);
  const counts = ['"my orders"', 'items', 'pg_largeobject_metadata', 'supabase_migrations.schema_migrations'].map(
    (table) => `(select count(*) from ${table})`,
  );
  expect(await empty.sql(`select ${counts.join()}, (table totals), nextval('"my orders_id_seq"')`)).toBe('0|0|0|1|0|1');
  await empty.crash();
});

test('WAL that would fill the volume is dropped, which leaves a hole, and damage is never taken for the end', async () => {
  const repository = await startRepository();
  const member = await startMember(repository);
  await member.backUp('full');
  const beforeHole = await commit(member, 'a');
  await member.secure();
  await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(beforeHole) + 1000));
  await member.secure();

  member.configure({ maxQueueBytes: 16 * 2 ** 20 });
  await repository.kill();
  for (const name of ['b', 'c', 'd']) await commit(member, name).then(() => member.sql('select pg_switch_wal()'));
  const inHole = await member.now();
  await eventually(async () =>
    expect(await member.ask('/status')).toMatchObject({ hasDropped: true, waitingSegments: 1 }),
  );
  member.configure({ maxQueueBytes: 0 });
  expect(await member.ask('/secure')).toEqual({ segment: null });
  member.configure({});
  await repository.restart();
  await member.secure();
  expect(await dueFor(member, repository)).toBe('incr');
  await member.backUp('incr');
  await commit(member, 'e');
  await member.secure();
  await member.secure();
  await member.crash();

  const stretches = await repository.stretches();
  expect(windowsOf(stretches).map(({ until }) => until)).toEqual([expect.any(String), undefined]);
  expect([beforeHole, inHole].map((time) => routeTo(stretches, time)?.isComplete)).toEqual([false, undefined]);

  const withRow = globSync(`${repository.folder}/postgres/archive/db/*/*/*.zst`).sort().at(-2)!;
  truncateSync(withRow, 100);
  expect((await recover(repository, routeTo(stretches, undefined))).failure).toMatchObject({
    cause: expect.stringContaining('could not be fetched'),
  });
  rmSync(withRow);
  expect((await recover(repository, routeTo(stretches, undefined))).failure).toMatchObject({
    code: 65,
    cause: expect.stringContaining('damaged'),
  });
});

test('a full backup expires with its WAL and all that builds on it, and the window moves up', async () => {
  const repository = await startRepository();
  const member = await startMember(repository);
  await member.backUp('full');
  const early = await commit(member, 'a');
  await member.backUp('incr');
  await member.backUp('full');
  await member.crash();
  expect(routeTo(await repository.stretches(), early)).toBeDefined();

  // Days cannot pass here, so the same expiry goes by count.
  await member.pgbackrest('expire', '--repo1-retention-full-type=count', '--repo1-retention-full=1');
  const { backups, runs } = await repository.catalog('/catalog');
  expect(readdirSync(`${repository.folder}/postgres/backup/db`).filter((name) => /^\d/.test(name))).toEqual([
    backups[0]!.label,
  ]);
  expect(runs.map(({ first }) => first)).toEqual([segmentAt(backups[0]!.startLsn)]);
  expect(routeTo(await repository.stretches(), early)).toBeUndefined();
});
