import { sql } from './shared-node.ts';

const schema = `begin;
  create role reporter login password 'reporter';
  create extension citext with schema extensions;
  create table orders (id bigserial primary key, owner citext, body text);
  insert into orders (owner, body) select 'user' || n % 3, md5(n::text) from generate_series(1, 5000) n;
  alter table orders enable row level security;
  create policy own on orders to authenticated using (owner = auth.email());
  revoke all on orders from anon; grant select (id) on orders to reporter;

  -- As Supabase's image has its GraphQL entry point: a member of an extension that does not create it.
  create function graphql_public.graphql(query text default null) returns text language sql as 'select query';
  alter extension citext add function graphql_public.graphql;
  revoke all on function graphql_public.graphql from public; grant execute on function graphql_public.graphql to anon;
  -- As pg_cron keeps its jobs.
  create schema cron; create table cron.job as select true as active;
  commit;
  create database "odd name's" is_template true;
  -- Otherwise a crash would move the sequence on.
  checkpoint;`;

const fingerprint = `
  select md5(string_agg(orders::text, ',' order by id)) from orders;
  select relrowsecurity, relowner::regrole, array(select unnest(relacl::text[]) order by 1) from pg_class where relname = 'orders';
  select attacl from pg_attribute where attrelid = 'orders'::regclass and attname = 'id';
  select policyname, roles, qual from pg_policies;
  select last_value from orders_id_seq;
  select extname from pg_extension order by 1;
  select graphql_public.graphql('{ a }'), array(select unnest(proacl::text[]) order by 1) from pg_proc where proname = 'graphql';
  select datname, datistemplate from pg_database order by 1;
  select roleid::regrole::text, member::regrole::text from pg_auth_members order by 1, 2;
  select rolname, rolconfig from pg_roles where rolconfig is not null order by 1;
  select rolpassword from pg_authid where rolname = 'reporter';
  select pg_read_file('/etc/postgresql-custom/pgsodium_root.key');`;

export const fingerprintOf = (project: string) => sql(project, fingerprint, 'supabase_admin');

/** Gives a project some of all that a restore must bring back, and returns its fingerprint. */
export const fill = (project: string) => sql(project, schema, 'supabase_admin').then(() => fingerprintOf(project));
