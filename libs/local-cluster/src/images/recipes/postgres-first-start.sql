-- What a project's first migration may count on: the roles and the tables of Auth that Supabase's image starts with, and
-- those that Storage adds, since neither service runs in the local cluster. The operator's bootstrap adds the other
-- roles and schemas, and auth.uid() and its kin.
\getenv password POSTGRES_PASSWORD
create role postgres login createrole createdb replication bypassrls password :'password';
create role anon;
create role authenticated;
create role service_role bypassrls;
create role supabase_auth_admin login noinherit createrole;
create role supabase_storage_admin login noinherit createrole;
\set api_roles 'anon, authenticated, service_role'

alter database postgres owner to postgres;
grant create on database postgres to supabase_auth_admin, supabase_storage_admin;
grant :api_roles, supabase_auth_admin, supabase_storage_admin, pg_monitor, pg_read_all_data, pg_signal_backend to postgres;

alter role anon set statement_timeout = '3s';
alter role authenticated set statement_timeout = '8s';
alter role postgres set search_path = "$user", public, extensions;
alter role supabase_admin set search_path = "$user", public, auth, extensions;
alter role supabase_auth_admin set search_path = auth;
alter role supabase_storage_admin set search_path = storage;

create schema auth authorization supabase_auth_admin;
create schema storage authorization supabase_storage_admin;
grant usage on schema public, auth, storage to postgres, :api_roles;
select format('alter default privileges for role %I in schema %I grant all on %s to %s', owner, schema, kind, grantees)
from unnest(array['tables', 'functions', 'sequences']) as kind, (values
  ('postgres', 'public', :'api_roles'),
  ('supabase_admin', 'public', 'postgres, ' || :'api_roles'),
  ('supabase_auth_admin', 'auth', 'postgres'),
  ('supabase_storage_admin', 'storage', 'postgres, ' || :'api_roles')
) as defaults (owner, schema, grantees) \gexec

set role supabase_auth_admin;
create table auth.users (
  id uuid primary key,
  instance_id uuid,
  aud varchar(255),
  role varchar(255),
  email varchar(255) unique,
  encrypted_password varchar(255),
  is_super_admin boolean,
  raw_app_meta_data jsonb,
  raw_user_meta_data jsonb,
  created_at timestamptz,
  updated_at timestamptz,
  invited_at timestamptz,
  confirmed_at timestamptz,
  last_sign_in_at timestamptz,
  confirmation_token varchar(255),
  confirmation_sent_at timestamptz,
  recovery_token varchar(255),
  recovery_sent_at timestamptz,
  email_change varchar(255),
  email_change_token varchar(255),
  email_change_sent_at timestamptz
);
create table auth.refresh_tokens (
  id bigserial primary key,
  instance_id uuid,
  user_id varchar(255),
  token varchar(255),
  revoked boolean,
  created_at timestamptz,
  updated_at timestamptz
);
create table auth.instances (id uuid primary key, uuid uuid, raw_base_config text, created_at timestamptz, updated_at timestamptz);
create table auth.audit_log_entries (id uuid primary key, instance_id uuid, payload json, created_at timestamptz);
create table auth.schema_migrations (version varchar(255) primary key);

set role supabase_storage_admin;
create table storage.buckets (
  id text primary key,
  name text not null unique,
  public boolean default false,
  file_size_limit bigint,
  allowed_mime_types text[],
  avif_autodetection boolean default false,
  owner uuid,
  owner_id text,
  created_at timestamptz default now(),
  updated_at timestamptz default now()
);
create table storage.objects (
  id uuid primary key default gen_random_uuid(),
  bucket_id text references storage.buckets,
  name text,
  path_tokens text[] generated always as (string_to_array(name, '/')) stored,
  version text,
  metadata jsonb,
  user_metadata jsonb,
  owner uuid,
  owner_id text,
  created_at timestamptz default now(),
  updated_at timestamptz default now(),
  last_accessed_at timestamptz default now(),
  unique (bucket_id, name)
);
alter table storage.buckets enable row level security;
alter table storage.objects enable row level security;
create function storage.foldername(name text) returns text[] immutable strict return trim_array(string_to_array(name, '/'), 1);
create function storage.filename(name text) returns text immutable strict return split_part(name, '/', -1);
create function storage.extension(name text) returns text immutable strict return split_part(storage.filename(name), '.', -1);
reset role;

-- In Supabase's image, `postgres` can schedule jobs as soon as it has created pg_cron.
create schema stand_in;
create function stand_in.open_cron() returns event_trigger language plpgsql security definer set search_path = pg_catalog as $$
begin
  if exists (select from pg_event_trigger_ddl_commands() where object_type = 'extension' and object_identity = 'pg_cron') then
    grant usage on schema cron to postgres with grant option;
    grant all on all functions in schema cron to postgres;
    grant all on all tables in schema cron to postgres;
    grant all on all sequences in schema cron to postgres;
  end if;
end $$;
create event trigger open_cron on ddl_command_end when tag in ('CREATE EXTENSION') execute function stand_in.open_cron();
