import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { startPostgres, type Postgres } from '@trimtab/testbed';
import { passwordRoles } from '../src/api/roles.ts';
import { bootstrapSql } from '../src/bootstrap/bootstrap-sql.ts';
import { compatibilityOf } from '../src/database/external.ts';
import { newProject } from './support/project.ts';
import { query, runBootstrap } from './support/psql.ts';

const as = (server: Postgres, user: string, password: string, sql = 'select current_user') =>
  query({ host: server.host, port: server.port, database: 'postgres', user, password }, sql);

const limitsIn = (printed: string) => printed.trim().split(' ').slice(1);

const adminOptions = `select array_agg(distinct roleid::regrole::text)::text as roles from pg_auth_members
  where member = 'supabase_admin'::regrole and admin_option`;

describe("on a server whose superuser is supabase_admin, as the image's is", () => {
  let server: Postgres;
  let password: string;
  const bootstrap = async (next: string, sql?: string) => {
    await runBootstrap(server, { PGPASSWORD: password, ROLE_PASSWORD: next }, sql);
    password = next;
  };
  const sql = (user: string, statement: string) => as(server, user, password, statement);

  beforeAll(async () => {
    const settings = { wal_level: 'logical', shared_preload_libraries: 'pg_stat_statements' };
    server = await startPostgres({ superuser: 'supabase_admin', settings });
    password = server.password;
  });
  afterAll(() => server.stop());

  test('a run that fails halfway leaves nothing, and one that follows a half-made setup completes it', async () => {
    await expect(bootstrap('first', bootstrapSql.replace('do $hooks$', 'select 1/0;\ndo $hooks$'))).rejects.toThrow(
      'division',
    );
    expect(await sql('supabase_admin', "select to_regrole('anon') as anon")).toEqual([{ anon: null }]);
    await sql(
      'supabase_admin',
      'create role postgres login; create role authenticator login noinherit; create schema extensions',
    );

    await bootstrap(password, bootstrapSql.slice(0, bootstrapSql.indexOf("select 'create database")));
    await bootstrap('first');

    const schemas = await sql('postgres', 'select nspname from pg_namespace');
    const expected = ['auth', 'storage', 'realtime', '_realtime', 'graphql_public', 'extensions', 'supabase_functions'];
    expect(schemas.map(({ nspname }) => nspname)).toEqual(expect.arrayContaining(expected));
    const pooler = { host: server.host, port: server.port, database: '_supabase', user: 'supabase_admin', password };
    expect(await query(pooler, "select to_regnamespace('_supavisor')::text as schema")).toEqual([
      { schema: '_supavisor' },
    ]);
    expect(await sql('postgres', 'select pubname from pg_publication')).toEqual([{ pubname: 'supabase_realtime' }]);
  });

  test('supabase_admin may pass the API roles on, as Realtime does', async () => {
    await bootstrap(password);
    expect(await sql('postgres', adminOptions)).toEqual([{ roles: '{anon,authenticated,service_role}' }]);
  });

  test.each(['p@ss%w$o\'rd\\ :"x"; `id` $(id)', '0123456789', 'pässwörd ✓'])(
    'every role logs in with %s',
    async (next) => {
      const old = password;
      await bootstrap(next);
      for (const role of passwordRoles) expect(await as(server, role, next)).toEqual([{ current_user: role }]);
      await expect(as(server, 'authenticator', old)).rejects.toThrow('password authentication failed');
      expect(
        await sql(
          'supabase_admin',
          "select query from extensions.pg_stat_statements where query ilike 'alter role%password%'",
        ),
      ).toEqual([]);
    },
  );

  test("each service can make its tables, and row-level security sees a token's claims", async () => {
    await sql(
      'supabase_auth_admin',
      'create table users (id uuid); create or replace function auth.role() returns text return null',
    );
    await sql('supabase_storage_admin', 'create table objects (id uuid)');
    const id = '11111111-1111-1111-1111-111111111111';
    await sql(
      'postgres',
      `create table notes (owner uuid, body text); alter table notes enable row level security;
       create policy own on notes using (owner = auth.uid()); alter publication supabase_realtime add table notes;
       insert into notes values ('${id}', 'mine'), (gen_random_uuid(), 'theirs'); select from auth.users, storage.objects`,
    );
    const asUser = `set role authenticated; set request.jwt.claims = '{"sub":"${id}"}'; select body from notes`;
    expect(await sql('authenticator', asUser)).toEqual([{ body: 'mine' }]);
    expect(await sql('authenticator', 'set role service_role; select body from notes')).toHaveLength(2);
    await expect(sql('authenticator', 'set role anon; select from auth.users')).rejects.toThrow('permission denied');
    expect(await sql('pgbouncer', "select username from pgbouncer.get_auth('postgres')")).toEqual([
      { username: 'postgres' },
    ]);
  });

  test('a webhook hands its row to pg_net', async () => {
    await sql(
      'supabase_admin',
      `create schema net; grant usage on schema net to public; create table net.sent (url text, body jsonb);
       create function net.http_post(text, jsonb, jsonb, jsonb, integer) returns bigint security definer
         language sql as 'insert into net.sent values ($1, $2) returning 7'`,
    );
    await sql(
      'postgres',
      `create table orders (id int); create trigger hook after insert on orders for each row
         execute function supabase_functions.http_request('http://127.0.0.1/hook', 'POST'); insert into orders values (1)`,
    );
    const body = { type: 'INSERT', schema: 'public', table: 'orders', record: { id: 1 }, old_record: null };
    expect(await sql('supabase_admin', 'select * from net.sent')).toEqual([{ url: 'http://127.0.0.1/hook', body }]);
  });

  test('a repeat gives back no right that the owner has revoked', async () => {
    await sql('postgres', 'alter default privileges in schema public revoke all on tables from anon');
    await bootstrap(password);
    const check = "create table later (); select has_table_privilege('anon', 'later', 'select') as open";
    expect(await sql('postgres', check)).toEqual([{ open: false }]);
  });
});

describe("on a server of the user's", () => {
  let server: Postgres;
  const ours = { ROLE_PASSWORD: 'our-password', EXTERNAL_PROJECT: 'shop' };
  beforeAll(async () => {
    server = await startPostgres({ superuser: 'provider', settings: { wal_level: 'logical', log_statement: 'ddl' } });
  });
  // Roles belong to the whole server, so each test takes away all that it has made.
  afterEach(() =>
    server.psql(
      String.raw`drop database postgres with (force); drop database if exists _supabase; create database postgres;
      select format('revoke %s from %s granted by %s cascade', roleid::regrole, member::regrole, grantor::regrole)
        from pg_auth_members where member >= 16384 \gexec
      select format('drop owned by %1$I; drop role %1$I', rolname) from pg_roles where oid >= 16384 \gexec`,
      'template1',
    ),
  );
  afterAll(() => server.stop());

  test('a login that cannot make roles is told what it needs', async () => {
    await server.psql("create role plain login password 'plain'");
    await expect(runBootstrap(server, { ...ours, PGUSER: 'plain', PGPASSWORD: 'plain' })).rejects.toThrow(
      'Role plain is not a superuser, so it needs CREATEROLE and CREATEDB, and must own the database postgres',
    );
  });

  test('the administrator keeps its password, a missing wal2json is named, and a second project is refused', async () => {
    await server.psql(
      "create role postgres superuser login password 'theirs'; create role admin superuser login password 'admin'",
    );
    await runBootstrap(server, { ...ours, PGUSER: 'postgres', PGPASSWORD: 'theirs' });
    const printed = await runBootstrap(server, { ...ours, PGUSER: 'admin', PGPASSWORD: 'admin' });
    await expect(runBootstrap(server, { ROLE_PASSWORD: 'other', EXTERNAL_PROJECT: 'blog' })).rejects.toThrow(
      'already holds Supabase project shop',
    );
    expect(await as(server, 'postgres', 'theirs')).toEqual([{ current_user: 'postgres' }]);
    expect(await as(server, 'supabase_auth_admin', ours.ROLE_PASSWORD, 'select current_schema')).toEqual([
      { current_schema: 'auth' },
    ]);

    const conditionWith = async (enabled: boolean) =>
      compatibilityOf(printed, (await newProject({ realtime: { enabled } })).components);
    expect(limitsIn(printed)).toEqual(['wal2json']);
    expect(await conditionWith(true)).toMatchObject({
      status: false,
      message: expect.stringContaining('lacks the wal2json'),
    });
    expect(await conditionWith(false)).toMatchObject({ status: true });
  });

  const always = ['event-triggers', 'log-min-messages', 'password-hashes', 'query-statistics'];
  test.each([
    { admin: 'postgres', attributes: 'replication bypassrls', limits: [...always, 'wal2json'] },
    { admin: 'owner', attributes: '', limits: [...always, 'bypass-rls', 'replication'] },
    {
      admin: 'owner',
      attributes: 'bypassrls',
      others: 'create role postgres superuser',
      limits: [...always, 'replication'],
    },
  ])(
    'a managed service works as far as it can, and the rest is named: %j',
    async ({ admin, attributes, others = '', limits }) => {
      await server.psql(`create role ${admin} login createrole createdb ${attributes} password 'admin';
      alter database postgres owner to ${admin}; ${others}`);
      const login = { ...ours, PGUSER: admin, PGPASSWORD: 'admin' };
      await runBootstrap(server, { ...login, ROLE_PASSWORD: 'an-earlier-one' });
      const printed = await runBootstrap(server, login);
      expect(limitsIn(printed).sort()).toEqual(limits.toSorted());
      const { message } = compatibilityOf(printed, (await newProject({ pooler: { enabled: true } })).components);
      expect(message!.match(/\.( |$)/g)).toHaveLength(limits.length + 1);

      const sql = (user: string, statement: string) => as(server, user, ours.ROLE_PASSWORD, statement);
      await sql('supabase_auth_admin', 'create table users (id uuid primary key)');
      await sql('supabase_storage_admin', 'create table objects (id uuid)');
      await sql(
        'supabase_admin',
        `create table _realtime.tenants (); create role supabase_realtime_admin; grant anon to supabase_realtime_admin;
       create schema private; create extension citext with schema extensions;
       create table notes (owner uuid references auth.users, body text default gen_salt('md5'));
       alter table notes enable row level security; create policy own on notes using (owner = auth.uid());
       create policy own on storage.objects using (id = auth.uid()); alter publication supabase_realtime add table notes;
       insert into auth.users values (gen_random_uuid()); insert into notes select id from auth.users`,
      );
      expect(await sql('authenticator', 'set role anon; table notes')).toEqual([]);
      expect(await sql('authenticator', 'set role service_role; table notes')).toHaveLength(
        limits.includes('bypass-rls') ? 0 : 1,
      );
      expect(await as(server, admin, 'admin')).toEqual([{ current_user: admin }]);

      const log = await server.psql("select pg_read_file('../postgres.log')");
      expect(log).toContain('statement: create table users');
      expect(log).not.toContain(ours.ROLE_PASSWORD);
    },
  );
});
