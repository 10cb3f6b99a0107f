import { cluster, sql } from './shared-node.ts';

/** What a project's first migration typically does, as `postgres`. The image has pg_cron only where Debian's could be fetched. */
const firstMigration = String.raw`begin;
  create extension vector with schema extensions; create extension moddatetime with schema extensions;
  create table profiles (id uuid primary key references auth.users on delete cascade, taste vector(2));
  alter table profiles enable row level security;
  create policy own on profiles using (id = auth.uid());
  insert into auth.users (id, email) values ('11111111-1111-1111-1111-111111111111', 'user@example.test');
  insert into profiles select id, '[1, 2]' from auth.users;
  insert into storage.buckets (id, name, public) values ('avatars', 'avatars', true);
  create policy upload on storage.objects for insert to authenticated with check ((storage.foldername(name))[1] = auth.uid()::text);
  select exists (select from pg_available_extensions where name = 'pg_cron') as has_cron \gset
  \if :has_cron
    create extension pg_cron; select cron.schedule('yearly', '0 0 1 1 *', 'select');
  \else
    create schema cron; create table cron.job as select 1 as jobid, true as active;
  \endif
  commit;`;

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
  -- As pgmq keeps a queue.
  create schema pgmq; create table pgmq.q_jobs (msg_id bigint generated always as identity, message jsonb);
  alter extension citext add table pgmq.q_jobs; alter extension citext add sequence pgmq.q_jobs_msg_id_seq;
  insert into pgmq.q_jobs (message) values ('"waiting"');
  -- pg_dump stores nothing of this schema.
  create table information_schema.hidden as select 1;
  -- As supautils lets postgres have them.
  create function note() returns event_trigger language plpgsql as 'begin end';
  alter role postgres superuser; set role postgres;
  create event trigger own on sql_drop execute function note(); create foreign data wrapper own;
  reset role; alter role postgres nosuperuser;
  commit;
  create database "odd name's" is_template true;
  -- Otherwise a crash would move the sequence on.
  checkpoint;`;

const fingerprint = `
  select md5(string_agg(orders::text, ',' order by id)) from orders;
  select relrowsecurity, relowner::regrole, array(select unnest(relacl::text[]) order by 1) from pg_class where relname = 'orders';
  select attacl from pg_attribute where attrelid = 'orders'::regclass and attname = 'id';
  select policyname, roles, qual from pg_policies order by tablename;
  table profiles; select id, public from storage.buckets; table pgmq.q_jobs;
  select evtowner::regrole, fdwowner::regrole from pg_event_trigger, pg_foreign_data_wrapper where evtname = 'own';
  select rolname from pg_roles where rolsuper;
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
export async function fill(project: string) {
  await sql(project, 'select');
  await cluster.sql(project, firstMigration);
  await cluster.sql(project, schema, 'supabase_admin');
  return fingerprintOf(project);
}
