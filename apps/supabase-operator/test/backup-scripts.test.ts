import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { eventually, startPostgres, tempFolder, type Postgres } from '@trimtab/testbed';
import pg from 'pg';
import { hopelessExitCode } from '../src/backups/scripts.ts';
import { runScript } from './support/backup-scripts.ts';

const scratch = tempFolder('backup-scripts');
let source: Postgres;
let target: Postgres;

beforeAll(async () => {
  const start = () => startPostgres({ superuser: 'supabase_admin' });
  [source, target] = await Promise.all([start(), start()]);
  await source.psql('create role postgres login; create role anon; create role reporter');
});
afterEach(async () => {
  await source.psql('drop database postgres with (force); create database postgres', 'template1');
  await target.psql('comment on database template1 is null', 'template1');
});
afterAll(() => Promise.all([source.stop(), target.stop()]).finally(scratch.remove));

async function backUp(folder: string) {
  const { result, ...end } = await runScript('dump.sh', { scratch, server: source, folder });
  expect(end).toEqual({ exitCode: 0, output: '', errors: '' });
  return JSON.parse(result);
}

/** Returns what the restore says that it left out. */
async function restore(folder: string) {
  const { exitCode, errors, result } = await runScript('restore.sh', { scratch, server: target, folder });
  expect({ exitCode, errors }).toEqual({ exitCode: 0, errors: '' });
  const [identifier, ...leftOut] = result.trim().split('\n');
  expect(identifier).toMatch(/^\d+$/);
  return leftOut;
}

/** Format 1 as its first writer stored it: plain dumps, and nothing beside them. */
function backUpAsReleased(folder: string, extra = ':') {
  const script = `mkdir -p "$0/databases"; cd "$0"; pg_dumpall --roles-only --dbname "$1" >roles.sql
    pg_dump --format custom --file databases/5.dump "$1"; ${extra}; sha256sum databases/* roles.sql >SHA256SUMS`;
  execFileSync('sh', ['-ec', script, join(scratch.path, folder), source.url]);
}

/** A queue as pgmq 1.5 makes one, with citext in pgmq's place. */
const queue = (name: string, persistence = '') => `
  create ${persistence} table pgmq."q_${name}" (msg_id bigint primary key generated always as identity, message jsonb);
  create table pgmq."a_${name}" (msg_id bigint primary key, message jsonb);
  create index on pgmq."q_${name}" (message);
  alter extension citext add table pgmq."q_${name}";
  alter extension citext add sequence pgmq."q_${name}_msg_id_seq";
  alter extension citext add table pgmq."a_${name}";
  insert into pgmq."q_${name}" (message) values ('1'), ('2'); insert into pgmq."a_${name}" values (0, '0');`;
const queues = `create extension citext; create schema pgmq; ${queue('jobs')}`;

const members = `select objid::regclass::text from pg_depend where deptype = 'e' and classid = 'pg_class'::regclass order by 1;`;
const superusers = 'select rolname from pg_roles where rolsuper;';

/** As supautils lets `postgres` have them. It also grants a right that it was given, on a table of another's. */
const ownTriggerAndWrapper = `
  create table seen (tag text); grant select on seen to postgres with grant option;
  alter role postgres superuser; set role postgres;
  create foreign data wrapper stripe; create server billing foreign data wrapper stripe;
  create foreign table invoices (id int) server billing;
  create function note() returns event_trigger language plpgsql security definer
    as 'begin insert into public.seen values (tg_tag); end';
  reset role; grant insert on seen to postgres; alter role postgres nosuperuser;
  set role postgres; grant select on seen to anon; reset role;
  create table secrets as select 1 as id; alter table secrets enable row level security; grant select on secrets to reporter;
  create materialized view shown as table secrets with no data; alter materialized view shown owner to reporter;
  refresh materialized view shown;
  alter role postgres superuser;
  create event trigger rls on ddl_command_end execute function note(); alter event trigger rls owner to postgres;
  alter role postgres nosuperuser;`;
const ownership = `select evtowner::regrole from pg_event_trigger; select fdwowner::regrole from pg_foreign_data_wrapper;
  select relacl from pg_class where relname = 'seen'; select count(*) from seen; select count(*) from shown; ${superusers}`;

test('queues come back with their messages, grants and numbering, and the backup leaves them as they were', async () => {
  await source.psql(`${queues} ${queue("it's \\ odd", 'unlogged')}
    create table pgmq.q_parts (id int) partition by range (id); alter extension citext add table pgmq.q_parts;
    create table pgmq.q_parts_0 partition of pgmq.q_parts default; insert into pgmq.q_parts values (7);
    create view waiting as select count(*) from pgmq.q_jobs;
    alter table pgmq.q_jobs owner to postgres, enable row level security;
    grant select on pgmq.q_jobs to anon; create policy open on pgmq.q_jobs using (true);
    ${ownTriggerAndWrapper}`);
  const state = `${members} table waiting; table pgmq.a_jobs; table pgmq."q_it's \\ odd"; table pgmq.q_parts; ${ownership}
    select relowner::regrole, relacl, relrowsecurity from pg_class where relname = 'q_jobs'; select policyname from pg_policies;
    select indexdef from pg_indexes where schemaname = 'pgmq' order by 1;`;
  const before = await source.psql(state);
  await source.psql('alter database postgres set default_transaction_read_only = on', 'template1');

  expect(await backUp('queues')).not.toHaveProperty('leftOut');
  await restore('queues');

  expect([await source.psql(state), await target.psql(state)]).toEqual([before, before]);
  const send = `set default_transaction_read_only = off; insert into pgmq.q_jobs (message) values ('3') returning msg_id`;
  expect(await target.psql(send)).toBe('3');
});

test("an extension's own tables are named if they have rows, in every database, and pgmq's list of queues is stored", async () => {
  // No extension of stock Postgres has a table. These pass for their extension's own, since it has no scripts to look in.
  const own = (table: string) => `create table ${table} (name text); alter extension citext add table ${table};`;
  await source.psql(`create extension citext; create schema pgmq; create schema net;
    ${['pgmq.meta', 'net.responses', 'net.empty'].map(own).join('')}
    insert into pgmq.meta values ('jobs'); insert into net.responses values ('200');
    update pg_extension set extname = 'scriptless' where extname = 'citext';
    create table information_schema.hidden as select 1;
    create unlogged table cache as select 1; create materialized view totals as select 1;
    create database "other one"`);
  const many = Array.from({ length: 10 }, (_, index) => `create table information_schema.t${index} as select 1;`);
  await source.psql(many.join(''), 'other one');
  await source.psql('create table seed as select 1', 'template1');
  try {
    const { leftOut } = await backUp('left-out');
    const all = readFileSync(join(scratch.path, 'left-out', 'left-out.txt'), 'utf8');
    expect(all.trim().split('\n')).toEqual([
      ...many.map((_, index) => `"other one".information_schema.t${index}`),
      'postgres.information_schema.hidden',
      'postgres.net.responses',
      'template1.public.seed',
    ]);
    expect(leftOut).toEqual({ count: 13, tables: all.split('\n').slice(0, 10) });

    const oid = await source.psql("select oid from pg_database where datname = 'postgres'");
    const omissions = readFileSync(join(scratch.path, 'left-out', 'databases', `${oid}.sql`), 'utf8');
    expect(await source.psql(`truncate pgmq.meta;\n${omissions}\ntable pgmq.meta`)).toBe('jobs');
  } finally {
    await source.psql('drop table seed; drop database "other one"', 'template1');
  }
});

test("a table that its extension's script makes is named and not dumped, since a restore would make it twice", async () => {
  // A comment in a script of isn reads `create table test`, which is as near as stock Postgres comes to making one.
  const add = (table: string) => `create table ${table} (id serial); insert into ${table} default values;
    alter extension isn add table ${table}; alter extension isn add sequence ${table}_id_seq;`;
  await source.psql(`create extension isn; ${add('test')} ${add('jobs')}
    alter database postgres set standard_conforming_strings = off`);
  expect((await backUp('scripted')).leftOut).toEqual({ count: 1, tables: ['postgres.public.test'] });
  await restore('scripted');
  expect(await target.psql(`${members} table jobs`)).toBe('jobs\njobs_id_seq\n1');
});

/** Runs `meanwhile` while the dump that `begin` starts waits at a locked table. */
async function duringDump<T>(begin: () => Promise<T>, meanwhile: (gate: pg.Client) => Promise<unknown>) {
  await source.psql('create table if not exists gate ()');
  const gate = new pg.Client(source.url);
  await gate.connect();
  await gate.query('begin; lock gate');
  const dump = begin();
  try {
    await eventually(async () => expect(await source.psql(`select count(*) ${atTheGate}`)).toBe('1'));
    await meanwhile(gate);
  } finally {
    await gate.end();
  }
  return dump;
}
const atTheGate = "from pg_locks where relation = 'gate'::regclass and not granted";

test("tables are compared in the dump's own snapshot, and queues are back in their extension while it runs", async () => {
  await source.psql(queues);
  const result = await duringDump(
    () => backUp('snapshot'),
    async () => {
      expect(await source.psql(members)).toBe('pgmq.a_jobs\npgmq.q_jobs\npgmq.q_jobs_msg_id_seq');
      await source.psql(`create table later as select 1; ${queue('later')}`);
    },
  );
  expect(result).not.toHaveProperty('leftOut');
});

test('a table that a migration rewrites as the dump begins is named, since the snapshot sees it empty', async () => {
  await source.psql('create table gate as select 1 as id');
  const { leftOut } = await duringDump(
    () => backUp('rewritten'),
    (gate) => gate.query('alter table gate alter id type bigint; commit'),
  );
  expect(leftOut).toEqual({ count: 1, tables: ['postgres.public.gate'] });
});

test('a table that is given a new file and keeps its rows, or has none, is not named', async () => {
  await source.psql('create table gate (); create table packed as select 1; create table idle ()');
  const result = await duringDump(
    () => backUp('vacuumed'),
    () => source.psql('vacuum full packed; truncate idle'),
  );
  expect(result).not.toHaveProperty('leftOut');
});

test('a backup that waits for one queue locks no other, and puts them back if it fails there', async () => {
  await source.psql(`${queues} create table gate (); alter extension citext add table gate`);
  const before = await source.psql(members);
  const { exitCode, errors } = await duringDump(
    () => runScript('dump.sh', { scratch, server: source, folder: 'waiting' }),
    async () => {
      await source.psql('begin; lock pgmq.q_jobs nowait; commit');
      await source.psql(`select pg_cancel_backend(pid) ${atTheGate}`);
    },
  );
  expect(errors).toContain('canceling statement');
  expect([0, hopelessExitCode]).not.toContain(exitCode);
  expect(await source.psql(members)).toBe(before);
});

test('a server that cannot write the file of a shared snapshot, as on a full disk, is still backed up', async () => {
  await source.psql(queues);
  const before = await source.psql(members);
  const snapshots = join(await source.psql('show data_directory'), 'pg_snapshots');
  renameSync(snapshots, `${snapshots}.away`);
  const { exitCode, result } = await runScript('dump.sh', { scratch, server: source, folder: 'full' }).finally(() =>
    renameSync(`${snapshots}.away`, snapshots),
  );
  expect([exitCode, await source.psql(members)]).toEqual([0, before]);
  expect(JSON.parse(result)).not.toHaveProperty('leftOut');
  await restore('full');
  expect(await target.psql('select count(*) from pgmq.q_jobs')).toBe('2');
});

test('a released backup restores, with an event trigger, a wrapper, and grants on a queue that it lacks', async () => {
  await source.psql(`${queues} grant select on pgmq.q_jobs to anon; ${ownTriggerAndWrapper}`);
  backUpAsReleased('released');
  // As an attempt leaves it that was cut off.
  await target.psql('create role of_the_image superuser', 'template1');
  expect(await restore('released')).toEqual(['ACL pgmq TABLE q_jobs']);
  expect(await target.psql(ownership)).toBe(await source.psql(ownership));
});

test('a released backup restores without what depends on a queue that it lacks, and names that', async () => {
  await source.psql(`${queues} create table orders as select 1 as id; grant select on orders to anon;
    create view waiting as table pgmq.q_jobs; grant select on waiting to anon;
    create materialized view totals as select count(*) from waiting;
    create function peek() returns setof pgmq.q_jobs language sql as 'table pgmq.q_jobs';
    grant execute on function peek to anon;
    create table pgmq.q_parts (id int primary key) partition by range (id); alter extension citext add table pgmq.q_parts;
    create table pgmq.q_parts_0 partition of pgmq.q_parts default; insert into pgmq.q_parts values (7)`);
  backUpAsReleased('dependents');
  const leftOut = await restore('dependents');
  expect(leftOut).toEqual(
    expect.arrayContaining([
      'VIEW public waiting',
      'MATERIALIZED VIEW public totals',
      'FUNCTION public peek()',
      'TABLE ATTACH pgmq q_parts_0',
    ]),
  );
  expect(await target.psql('table pgmq.q_parts_0; set role anon; table orders')).toBe('7\n1');
  // A repeated Job finds the work done.
  expect(await restore('dependents')).toEqual(leftOut);
});

test.each([
  ['a table', 'create table copies (message pgmq.q_jobs)'],
  ['a policy', 'create table t (); create policy idle on t as restrictive using (not exists (table pgmq.q_jobs))'],
])('a released backup is refused if %s would be lost with a queue', async (folder, dependent) => {
  await source.psql(`${queues} ${dependent}`);
  backUpAsReleased(folder);
  expect(await runScript('restore.sh', { scratch, server: target, folder })).toMatchObject({
    exitCode: hopelessExitCode,
    errors: expect.stringContaining('"pgmq.q_jobs" does not exist'),
  });
});

test('large objects, inherited rows and sequences come back, in a database whose name has a line break', async () => {
  const name = ' two\nlines';
  await source.psql(`create database "${name}"`);
  try {
    await source.psql(
      `create table parent (id serial); create table "a\nchild" () inherits (parent); insert into "a\nchild" default values;
      grant select on parent to anon; select lo_from_bytea(4242, 'large'); grant select on large object 4242 to anon`,
      name,
    );
    expect(await backUp('line-break')).not.toHaveProperty('leftOut');
  } finally {
    await source.psql(`drop database "${name}"`);
  }
  await restore('line-break');
  const state = `select nextval('parent_id_seq'); set role anon; table parent; select encode(lo_get(4242), 'escape')`;
  expect(await target.psql(state, name)).toBe('2\n1\nlarge');
});

test('a restore gives up on any other grant that fails', async () => {
  await source.psql('create table orders (); grant select on orders to reporter');
  backUpAsReleased('no-role', "sed -i '/reporter/d' roles.sql");
  await target.psql('drop database postgres; drop role if exists reporter; create database postgres', 'template1');
  expect(await runScript('restore.sh', { scratch, server: target, folder: 'no-role' })).toMatchObject({
    exitCode: hopelessExitCode,
    errors: expect.stringContaining('role "reporter" does not exist'),
  });
});

test('a GraphQL entry point that belongs to no extension keeps its grants', async () => {
  await source.psql(`create schema graphql_public; create function graphql_public.graphql() returns int return 1;
    revoke all on function graphql_public.graphql from public; grant execute on function graphql_public.graphql to anon`);
  await backUp('graphql');
  await restore('graphql');
  const grants = "select unnest(proacl::text[]) from pg_proc where proname = 'graphql' order by 1";
  expect(await target.psql(grants)).toBe(await source.psql(grants));
});

test('a backup of a newer major version is refused', async () => {
  scratch.write({
    'newer/manifest.json': '{"formatVersion": 1, "postgresVersion": "99.1"}',
    'newer/roles.sql': '',
    'newer/databases/5.dump': '',
  });
  execFileSync('sh', ['-c', 'sha256sum *.* databases/* >SHA256SUMS'], { cwd: join(scratch.path, 'newer') });
  expect(await runScript('restore.sh', { scratch, server: target, folder: 'newer' })).toMatchObject({
    exitCode: hopelessExitCode,
    errors: expect.stringContaining('The backup is of PostgreSQL 99'),
  });
});

test('a dump that is cut off leaves no file, and is tried again', async () => {
  const { exitCode, errors } = await duringDump(
    () => runScript('dump.sh', { scratch, server: source, folder: 'failed' }),
    () => source.psql(`select pg_terminate_backend(pid) ${atTheGate}`),
  );
  expect({ exitCode, errors }).toEqual({ exitCode: 1, errors: expect.stringContaining('pg_dump: error') });
  expect(readdirSync(join(scratch.path, 'failed'))).toEqual([]);
});
