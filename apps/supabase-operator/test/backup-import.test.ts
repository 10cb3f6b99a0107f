import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { olderPostgresPrograms, startPostgres, tempFolder, workspaceRoot, type Postgres } from '@trimtab/testbed';
import { parseImportUrl, type ImportSource } from '../src/backups/import-url.ts';
import { hopelessExitCode } from '../src/backups/scripts.ts';
import { runScript } from './support/backup-scripts.ts';
import { runBootstrap } from './support/psql.ts';

const scratch = tempFolder('backup-import');
const firstStart = readFileSync(
  join(workspaceRoot, 'libs/local-cluster/src/images/recipes/postgres-first-start.sql'),
  'utf8',
);
let hosted: Postgres;
let stock: Postgres;
let target: Postgres;

/** As Supabase's image is after its first start. */
async function startSupabase() {
  const server = await startPostgres({ superuser: 'supabase_admin' });
  await server.psql(`\\setenv POSTGRES_PASSWORD owner\n${firstStart}`);
  return server;
}

beforeAll(async () => {
  const programs = await olderPostgresPrograms();
  [hosted, stock, target] = await Promise.all([startSupabase(), startPostgres({ programs }), startSupabase()]);
  await target.psql('create schema extensions; create extension "uuid-ossp" with schema extensions');
  await target.psql('create database first_start template postgres', 'template1');
}, 600_000);
afterAll(() => Promise.all([hosted, stock, target].map((server) => server?.stop())).finally(scratch.remove));

beforeEach(async () => {
  await target.psql(
    `comment on database template1 is null; drop database if exists before_import; drop database postgres with (force);
    create database postgres template first_start owner postgres; grant create on database postgres to supabase_auth_admin;
    alter role postgres in database postgres set search_path = "$user", public, extensions`,
    'template1',
  );
});

const loginOf = ({ host, port }: Postgres, user: string, database: string) =>
  (parseImportUrl(`postgresql://${user}@${host}:${port}/${database}`) as ImportSource).login;

async function read(folder: string, login: Record<string, string>) {
  expect(await runScript('import-read.sh', { scratch, folder }, login)).toMatchObject({ exitCode: 0, errors: '' });
}

const load = (folder: string) => runScript('import-load.sh', { scratch, server: target, folder });

async function leftOutBy(folder: string) {
  const { exitCode, errors, result } = await load(folder);
  expect({ exitCode, errors }).toEqual({ exitCode: 0, errors: '' });
  return result.trim().split('\n').slice(1).sort();
}

test('a Supabase project arrives through its role postgres, with its users, and with its triggers and policies on them', async () => {
  await runBootstrap(hosted, { ROLE_PASSWORD: hosted.password });
  await hosted.psql(`
    -- On supabase.com, postgres reads all and owns only its own. These are extensions that no image of ours has.
    revoke supabase_auth_admin, supabase_storage_admin from postgres;
    grant trigger, references on auth.users to postgres;
    create extension seg; create extension citext;
    update pg_extension set extname = 'platform_only' where extname = 'seg';
    create schema net; create table net.responses as select 200; alter extension citext add table net.responses;
    create schema cron; create table cron.job as select true as active;
    create role cli_login_postgres login; create role supabase_realtime_admin;
    alter role authenticator set pgrst.db_max_rows = 5; alter role anon set work_mem = '1GB';
    alter table auth.users add newer_column int; insert into auth.schema_migrations values ('20990101');
    insert into auth.users (id, encrypted_password) values ('11111111-1111-1111-1111-111111111111', 'hash');
    insert into storage.buckets (id, name) values ('a', 'a'); insert into storage.objects (bucket_id, name) values ('a', 'b');
    create policy own on storage.objects using (owner = auth.uid());
    set role postgres;
    create table profiles (id uuid primary key references auth.users); insert into profiles select id from auth.users;
    alter table profiles enable row level security; create policy own on profiles using (id = auth.uid());
    revoke all on profiles from anon; alter publication supabase_realtime add table profiles;
    create function welcome() returns trigger language plpgsql security definer as 'begin insert into public.profiles values (new.id); return new; end';
    create trigger welcome after insert on auth.users for each row execute function welcome();
    create schema supabase_migrations; create table supabase_migrations.schema_migrations as select '1' as version;
    create role "Reporter's" login password 'x'; alter role "Reporter's" set search_path = public, auth;
    reset role; grant anon to "Reporter's";`);
  const written = 'select txid_snapshot_xmax(txid_current_snapshot())';
  const before = await hosted.psql(`alter system set autovacuum = off; select pg_reload_conf() \\gset\n${written}`);

  await read('hosted', loginOf(hosted, `postgres:${hosted.password}`, 'postgres'));
  expect(await hosted.psql(written)).toBe(before);
  expect(await leftOutBy('hosted')).toEqual([
    expect.stringMatching(/^EXTENSION platform_only: extension "platform_only" is not available/),
    'rows of net.responses: it belongs to an extension or to Postgres',
    'the files of 1 objects in Storage',
    `the password of role "Reporter's"`,
    'the schedule of 1 pg_cron jobs: they are switched off',
  ]);
  await runBootstrap(target, { ROLE_PASSWORD: target.password });

  const state = `table auth.users; table auth.schema_migrations; table profiles; table supabase_migrations.schema_migrations;
    select tablename, policyname, qual from pg_policies order by 1; select tgname from pg_trigger where not tgisinternal;
    select relname, relowner::regrole, array(select unnest(relacl::text[]) order by 1) from pg_class where relname in ('profiles', 'users') order by 1;
    select tablename from pg_publication_tables; select rolname from pg_roles where rolsuper; select evtname from pg_event_trigger order by 1;
    select rolconfig, pg_has_role(oid, 'anon', 'usage') from pg_roles where rolname = 'Reporter''s';
    select 'pgrst.db_max_rows=5' = any (rolconfig) from pg_roles where rolname = 'authenticator'`;
  expect(await target.psql(state)).toBe(await hosted.psql(state));
  expect(await target.psql(`table cron.job; select rolconfig from pg_roles where rolname = 'anon'`)).toBe(
    'f\n{statement_timeout=3s}',
  );
});

test("a stock database joins what the image made, stays closed to the API's roles, and names what its login cannot read", async () => {
  await stock.psql(`create role app login password 'app'; create role boss superuser; grant pg_read_server_files to boss;
    create database shop owner app; create database elsewhere; alter database shop set work_mem = '8MB'`);
  await stock.psql(
    `create extension "uuid-ossp";
    create table "pay*roll" as select 1; create table tenants as select 1 as id; create sequence tickets;
    alter table tenants enable row level security; grant select on tenants to app; select lo_create(0);
    create view wages as table "pay*roll";
    set role app; create table payroll (id uuid default uuid_generate_v4(), n serial); insert into payroll default values`,
    'shop',
  );
  await read('stock', loginOf(stock, 'app:app', 'shop'));
  // The first attempt fails at its very end, and the second must start afresh.
  const census = readFileSync(join(scratch.path, 'stock/census'), 'utf8');
  expect(census).toContain('1 rows in table public.payroll');
  scratch.write({ 'stock/census': '2 rows in table public.payroll\n' });
  expect(await load('stock')).toMatchObject({
    exitCode: hopelessExitCode,
    result: expect.stringContaining('should have: 2 rows'),
  });
  scratch.write({ 'stock/census': census });

  const leftOut = await leftOutBy('stock');
  expect(leftOut).toEqual([
    'VIEW wages: relation "public.pay*roll" does not exist',
    'database elsewhere: only the one in the URL is imported',
    'large objects: the login may not read them all',
    'rows of public.tenants: row-level security hides them from the login',
    'table public."pay*roll": the login may not read it',
    'the grant of role pg_read_server_files to boss',
    'the password of role app',
    'the setting work_mem of the database',
    'the value of sequence public.tickets: the login may not read it',
  ]);
  const state = `select has_table_privilege('anon', 'payroll', 'select'), has_table_privilege('service_role', 'payroll', 'select');
    select count(*) from auth.users; select rolname from pg_roles where rolsuper;
    select has_database_privilege('supabase_auth_admin', 'postgres', 'create'), setconfig from pg_db_role_setting where setdatabase <> 0;
    create table later (); select has_table_privilege('anon', 'later', 'select');
    set role postgres; insert into payroll default values returning n`;
  expect((await target.psql(state)).split('\n')).toEqual([
    'f|t',
    '0',
    'supabase_admin',
    String.raw`t|{"search_path=\"$user\", public, extensions"}`,
    't',
    '2',
  ]);
  // A repeated Job finds the work done.
  expect(await leftOutBy('stock')).toEqual(leftOut);
  expect(await target.psql('select count(*) from payroll')).toBe('2');
});

test.each([
  [
    'a table',
    `create extension cube; create table t (c cube); insert into t values ('1')`,
    'TABLE t: type "public.cube" does not exist',
  ],
  [
    'a policy',
    `create extension cube; create table t (); create policy p on t as restrictive using (cube_dim('1') = 1)`,
    'POLICY t p',
  ],
])('an import that would lose %s is refused, with the extension that is lacking', async (folder, sql, cause) => {
  await stock.psql(`create database "${folder}"`);
  try {
    await stock.psql(`${sql}; update pg_extension set extname = 'rare' where extname = 'cube'`, folder);
    await read(folder, loginOf(stock, `postgres:${stock.password}`, encodeURIComponent(folder)));
  } finally {
    await stock.psql(`drop database "${folder}"`);
  }
  const { exitCode, result } = await load(folder);
  expect([exitCode, result, result]).toEqual([
    hopelessExitCode,
    expect.stringContaining(cause),
    expect.stringContaining('extensions: rare.'),
  ]);
});

test('a wrong password, a wrong database and a newer server are found before anything is made', async () => {
  const check = (login: Record<string, string>, programs?: string) =>
    runScript('import-read.sh', { scratch, folder: 'unused', args: ['check'], programs }, login);
  const login = loginOf(hosted, `supabase_admin:${hosted.password}`, 'postgres');
  expect(await check(login)).toMatchObject({ exitCode: 0, result: expect.stringMatching(/^17\.\d+\n$/) });
  const ends = [
    await check({ ...login, PGPASSWORD: 'tell-tale' }),
    await check({ ...login, PGDATABASE: 'misspelt' }),
    await check(login, await olderPostgresPrograms()),
  ];
  expect(ends).toMatchObject(
    ['password authentication failed', '"misspelt" does not exist', 'Give it a newer database.image'].map((cause) => ({
      exitCode: hopelessExitCode,
      result: expect.stringContaining(cause),
    })),
  );
  expect(JSON.stringify(ends)).not.toContain('tell-tale');
});
