import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { olderPostgresPrograms, startPostgres, tempFolder, type Postgres } from '@trimtab/testbed';
import { hopelessExitCode } from '../src/backups/scripts.ts';
import { runScript } from './support/backup-scripts.ts';

const scratch = tempFolder('backup-upgrade');
let old: Postgres;
let next: Postgres;

const project = `
  create role postgres login createrole; create role anon; create role reporter; create role manager createrole;
  grant all on schema public to postgres; set role manager; grant anon to reporter; set role postgres;
  create type state as enum ('new', 'paid');
  create table orders (id bigint generated always as identity primary key, state state not null, total int check (total > 0));
  insert into orders (state, total) select 'new', generate_series(1, 300);
  create table lines (id bigint references orders, day int) partition by range (day);
  create table lines_1 partition of lines default; create index on lines (id); insert into lines values (1, 1);
  create function stamp() returns trigger language plpgsql as 'begin return new; end';
  create trigger stamp before update on orders for each row execute function stamp();
  alter table orders enable row level security; create policy paid on orders using (state = 'paid');
  create materialized view totals as select sum(total) from orders; create view "odd
name" as select 1;
  select lo_from_bytea(0, 'large');
  reset role; create extension citext; create extension pg_stat_statements;
  create table queue as select 1; alter extension citext add table queue;
  create database other`;

beforeAll(async () => {
  const programs = await olderPostgresPrograms();
  [old, next] = await Promise.all([
    startPostgres({ superuser: 'supabase_admin', programs }),
    startPostgres({ superuser: 'supabase_admin' }),
  ]);
  await old.psql(project);
  const dump = await runScript('dump.sh', { scratch, server: old, folder: 'dump', programs }, { CENSUS: 'true' });
  expect(dump).toMatchObject({ exitCode: 0, errors: '', result: expect.stringContaining('"postgresVersion": "15.') });
}, 600_000);
afterAll(() => Promise.all([old?.stop(), next?.stop()]).finally(scratch.remove));

async function load(folder: string) {
  await next.psql('comment on database template1 is null', 'template1');
  return runScript('restore.sh', { scratch, server: next, folder });
}

test('PostgreSQL 17 takes over what 15 held, and the owner can still manage its roles', async () => {
  expect(await load('dump')).toMatchObject({ exitCode: 0, errors: '', result: expect.stringMatching(/^\d+\n$/) });
  const state = `select md5(string_agg(orders::text, '' order by id)) from orders; table totals; table queue;
    select pg_has_role('reporter', 'anon', 'usage'), pg_has_role('postgres', 'reporter', 'usage')`;
  expect(await next.psql(state)).toBe(await old.psql(state));
  const asOwner = `set role postgres; alter role reporter login; insert into orders (state, total) values ('new', 1) returning id`;
  expect(await next.psql(`show server_version_num; ${asOwner}`)).toMatch(/^17\d+\n301$/);
});

test('a load that differs from the old server is refused, with what it lacks, and is not marked as done', async () => {
  cpSync(join(scratch.path, 'dump'), join(scratch.path, 'lossy'), { recursive: true });
  const oid = await old.psql("select oid from pg_database where datname = 'postgres'");
  const loss = `delete from public.orders where id = 2; drop policy paid on public.orders; drop trigger stamp on public.orders;
    alter table public.orders drop constraint orders_total_check; select nextval('public.orders_id_seq');`;
  const spoil = `echo "$0" >>databases/${oid}.sql; sha256sum $(cut -d' ' -f3 SHA256SUMS) >sums; mv sums SHA256SUMS`;
  execFileSync('sh', ['-ec', spoil, loss], { cwd: join(scratch.path, 'lossy') });

  const { exitCode, result } = await load('lossy');
  expect([exitCode, result]).toEqual([hopelessExitCode, expect.stringContaining('(5 in all)')]);
  expect(/should have: (.*) \(5 in all\)/.exec(result)?.[1]!.split('; ').sort()).toEqual([
    '300 rows in table public.orders',
    'policy paid on public.orders',
    'sequence public.orders_id_seq at 300',
    'table constraint orders_total_check on public.orders',
    'trigger stamp on public.orders',
  ]);
  expect(await next.psql("select shobj_description(1, 'pg_database') is null")).toBe('t');
});
