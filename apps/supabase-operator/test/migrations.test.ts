// Migrations on a real Postgres, beside the real Supabase CLI.
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import {
  eventually,
  offlineSupabaseCli,
  startArtifactServer,
  startPostgres,
  tempFolder,
  workspaceRoot,
  type Postgres,
} from '@trimtab/testbed';
import { execa } from 'execa';
import { attempt } from '../src/migrations/attempt.ts';
import { migrate } from '../src/migrations/migrate.ts';
import { withSession } from '../src/sql/session.ts';
import { artifactOf, folderOf } from './support/sources.ts';

let postgres: Postgres;
let databases = 0;
const database = () => `test${databases}`;
const sql = (text: string) => postgres.psql(text, database());
const nextDatabase = () => postgres.psql(`create database test${++databases}`);
const tables = () =>
  sql("select string_agg(tablename, ' ' order by tablename) from pg_tables where schemaname = 'public'");
const inFolder = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [/^\d/.test(name) ? `migrations/${name}` : name, text]),
  );

beforeAll(async () => void (postgres = await startPostgres()));
beforeEach(nextDatabase);
afterAll(() => postgres?.stop());

async function apply(files, options = {}, signal = new AbortController().signal) {
  const folder = await folderOf(inFolder(files));
  const login = { ...postgres, name: database(), owner: 'postgres', sslMode: 'disable' } as const;
  // The server ends the last session a moment after its client has.
  await eventually(async () =>
    expect(await sql("select count(*) from pg_locks where locktype = 'advisory'")).toBe('0'),
  );
  return withSession(login, signal, (session) =>
    migrate(session, folder, { includeAll: false, isSeedDue: false, hold: undefined, ...options }),
  );
}

async function cli(files, ...args: string[]) {
  const project = tempFolder('cli');
  const all = Object.entries({ 'config.toml': 'project_id = "shop"', ...inFolder(files) });
  project.write(Object.fromEntries(all.map(([name, text]) => [`supabase/${name}`, text])));
  const url = `${postgres.url.replace(/postgres$/, database())}?sslmode=disable`;
  const env = { ...offlineSupabaseCli, HOME: project.path };
  const program = join(workspaceRoot, 'node_modules/.bin/supabase');
  return (
    await execa(program, [...args, `--remote=${url}`], { cwd: project.path, env, all: true }).finally(project.remove)
  ).all;
}

const varied = {
  '20270101000000_first.sql': `-- a; comment\ncreate table a (x text);  /* b; /* c; */ */\ninsert into a values ('a;b'), (E'c\\';d'), ($x$;é$x$);;
    create function f() returns int language sql begin atomic select 1; select case when true then 2 end; end;
    select pg_catalog.set_config('search_path', '', false);\nselect 1 -- tail\n-- end;\n`,
  '20270102000000_from windows.sql':
    "\uFEFFcreate table b (x text);\r\ninsert into b\r\nvalues ('1');\r\n-- only a comment\r\n",
  '20270103000000_index.sql': 'create table c (x int);\ncreate index concurrently on c (x);\ninsert into c values (1);',
  '20270104000000_own_transaction.sql': 'BEGIN;\ncreate table d (x int);\nCOMMIT;\n',
  '20270105000000_empty.sql': '',
  '20270106000000_enum.sql': "create type e as enum ('a'); commit; alter type e add value 'b'; commit; select 'b'::e;",
  '20270107000000_marked.sql': "-- pg-delta: transaction=false\nalter type e add value 'c'; select 'c'::e;",
  'seed.sql': "insert into a values ('seed');",
};
const recorded = () =>
  sql(`select to_json(m) from (select version, name, statements from supabase_migrations.schema_migrations order by 1) m;
    table supabase_migrations.seed_files; table a; table b; table c`);

test('the CLI and the operator leave the same history, and each finds nothing to do after the other', async () => {
  expect(await apply(varied, { isSeedDue: true })).toMatchObject({
    phase: 'Applied',
    latest: '20270107000000',
    warnings: undefined,
  });
  const ours = await recorded();
  expect((await cli(varied, 'migration', 'list')).match(/`(\d+)` \| `\1`/g)).toHaveLength(7);
  expect(await cli(varied, 'db', 'push', '--yes', '--include-seed')).toMatch(/up to date/);

  await nextDatabase();
  await cli(varied, 'db', 'push', '--yes', '--include-seed');
  expect(await recorded()).toBe(ours);
  expect(await apply(varied, { isSeedDue: true })).toMatchObject({ phase: 'Applied', warnings: undefined });
  expect(await recorded()).toBe(ours);
});

test.each([
  ['create table b ();\n\n-- 😀😀😀😀😀😀😀😀😀😀\nselect 1,\n nope;', 'line 5: column "nope" does not exist'],
  ['create table b (x int primary key);\r\n-- twice\r\ninsert into b values (1), (1);', 'line 3: duplicate key value'],
  [
    'begin;\ncreate table b (x int unique initially deferred);\ninsert into b values (1), (1);\ncommit;',
    'line 3: duplicate key',
  ],
  ["create table b ();\nselect 'never closed;\n", 'line 2: unterminated quoted string'],
  ['create table b ();\n\\i other.sql\n', 'line 2: syntax error'],
  ['create table b (x int);\ncopy b from stdin;\n1\n\\.\n', 'line 2: COPY from stdin failed'],
  ["create table b ();\nselect repeat('x', 40000000);", 'line 2: Postgres answered with over 32 MiB'],
])('%j fails at "%s", and nothing of it or after it is applied', async (text, cause) => {
  const result = await apply(
    {
      '1_a.sql': 'create table a ()',
      '2_b.sql': text,
      '3_c.sql': 'create table c ()',
      'seed.sql': 'create table s ()',
    },
    { isSeedDue: true },
  );
  expect(result).toMatchObject({
    phase: 'Failed',
    latest: '1',
    message: expect.stringContaining(`supabase/migrations/2_b.sql, ${cause}`),
  });
  expect([await tables(), await sql('select version from supabase_migrations.schema_migrations')]).toEqual(['a', '1']);
});

test('a file that cannot run in one transaction says what stays', async () => {
  const { message } = await apply({
    '1_a.sql': 'create table a (x int);\ncreate index concurrently on a (x);\ncreate table b ();\nselect nope;',
  });
  expect([message, await tables()]).toEqual([expect.stringMatching(/line 4: .* up to line 2 stay applied/), 'a']);
});

test("a file's role and settings end with it", async () => {
  await sql('create role limited');
  await apply({ '1_a.sql': "set role limited; set search_path = ''", '2_b.sql': 'create table b ()' });
  expect(await sql("select tableowner from pg_tables where tablename = 'b'")).toBe('postgres');
});

test('an edit is reported and holds nothing up, and other line ends are no edit', async () => {
  await apply({ '1_a.sql': 'create table a ();\nselect 1;\n', '2_b.sql': 'create table b ()' });
  await sql("insert into supabase_migrations.schema_migrations values ('3')");
  const files = {
    '1_a.sql': 'create table a ();\r\n\r\nselect 1',
    '2_b.sql': 'create table b (x int)',
    '3_old.sql': 'select',
    '4_c.sql': 'create table c ()',
  };
  expect(await apply(files)).toMatchObject({
    phase: 'Applied',
    warnings: [{ reason: 'MigrationEdited', message: expect.stringContaining('2_b.sql') }],
  });
  expect(await tables()).toBe('a b c');
});

test.each([
  [
    'MigrationOutOfOrder',
    { '1_a.sql': 'create table a ()', '2_b.sql': 'create table b ()', '3_c.sql': 'create table c ()' },
    '1_a.sql',
    'a b c',
  ],
  ['MigrationMissing', { '3_c.sql': 'create table c ()' }, 'lacks: 2', 'b c'],
])('%s blocks what the CLI refuses too, until includeAll', async (reason, files, named, after) => {
  await apply({ '2_b.sql': 'create table b ()' });
  expect(await apply(files)).toMatchObject({ phase: 'Blocked', reason, message: expect.stringContaining(named) });
  await expect(cli(files, 'db', 'push', '--yes')).rejects.toThrow(/before the last migration|not found in local/);
  expect(await tables()).toBe('b');
  expect([(await apply(files, { includeAll: true })).phase, await tables()]).toEqual(['Applied', after]);
});

test('a file that is cut off is rolled back, no second session runs it meanwhile, and it is then applied once', async () => {
  await sql('create table gate ()');
  const files = {
    '1_a.sql':
      "create table a as select 'once'; do $$ begin while not exists (select from gate) loop perform pg_sleep(0.05); end loop; end $$",
  };
  const stop = new AbortController();
  const first = apply(files, {}, stop.signal);
  await eventually(async () =>
    expect(await sql("select count(*) from pg_stat_activity where query like 'do %'")).toBe('1'),
  );
  const login = { ...postgres, name: database(), owner: 'postgres', sslMode: 'disable' } as const;
  const folder = await folderOf(inFolder(files));
  await expect(withSession(login, stop.signal, (session) => migrate(session, folder, {} as never))).rejects.toThrow(
    'another session',
  );
  stop.abort();
  await expect(first).rejects.toThrow('aborted');
  await sql('insert into gate default values');
  expect([await tables(), (await apply(files)).phase, await sql('table a')]).toEqual(['gate', 'Applied', 'once']);
});

test('a failed file is not run again while it is the next, and nor is what a restore has undone', async () => {
  const files = { '1_a.sql': 'create table a ()' };
  const failed = { type: 'failed', path: 'supabase/migrations/1_a.sql', message: 'as before' };
  expect(await apply(files, { hold: failed })).toMatchObject({ phase: 'Failed', message: 'as before' });
  expect(await apply(files, { hold: { type: 'restored' } })).toMatchObject({
    phase: 'Held',
    message: expect.stringContaining('1_a.sql'),
  });
  expect(await tables()).toBe('');
  await cli(files, 'migration', 'repair', '--yes', '--status=applied', '1');
  expect((await apply({ ...files, '2_b.sql': 'create table b ()' }, { hold: failed })).phase).toBe('Applied');
  expect(await tables()).toBe('b');
});

test('the hold after a restore outlasts a mistake in the folder, and ends with a change of the SQL', async () => {
  const flux = await startArtifactServer();
  const login = { ...postgres, name: database(), owner: 'postgres', sslMode: 'disable' };
  let known = { seed: 'None' };
  async function push(files, restore?: string) {
    const artifact = await flux.publish(await artifactOf(inFolder(files)));
    const request = { spec: {}, artifact, known, observed: { inputs: artifact.digest, restore }, login, proxy: {} };
    known = (await attempt(request as never, new AbortController().signal)).status;
    return known.phase;
  }
  try {
    const files = { '1_a.sql': 'create table a ()' };
    expect(await push(files)).toBe('Applied');
    await sql('drop table a; truncate supabase_migrations.schema_migrations');
    const phases = [];
    for (const next of [files, { ...files, 'config.toml': '[' }, files]) phases.push(await push(next, 'first'));
    expect([phases, await tables()]).toEqual([['Held', 'Blocked', 'Held'], '']);
    expect([await push({ '1_a.sql': 'create table b ()' }, 'first'), await tables()]).toEqual(['Applied', 'b']);
  } finally {
    await flux.stop();
  }
});
