import { passwordRoles, roles, type Role } from './roles.ts';
import { webhooksSql } from './webhooks-sql.ts';

const apiRoles = 'anon, authenticated, service_role';

function defaultPrivileges(owner: Role, schema: string, grantees: string): string {
  return ['tables', 'functions', 'sequences']
    .map(
      (kind) => `alter default privileges for role ${owner} in schema ${schema} grant all on ${kind} to ${grantees};`,
    )
    .join('\n    ');
}

/** Runs statements only if this run created one of the roles, so that what an owner has revoked stays revoked. */
function forNew(created: Role[], statements: string): string {
  return `  if created && array['${created.join("', '")}'] then\n    ${statements}\n  end if;`;
}

const createRoles = Object.entries(roles).map(
  ([name, attributes]) => `  if to_regrole('${name}') is null then
    create role ${name} ${attributes};
    created := created || '${name}'::text;
  end if;`,
);

const rolesSql = `
do $roles$ declare created text[] := '{}'; begin
${createRoles.join('\n')}
  grant ${apiRoles} to authenticator;
  grant authenticator to supabase_storage_admin;
${[
  forNew(
    ['postgres', 'anon'],
    `grant ${apiRoles}, supabase_auth_admin, supabase_storage_admin to postgres;
    grant pg_monitor, pg_read_all_data, pg_signal_backend to postgres;
    execute format('grant all on database %I to postgres', current_database());
    grant all on schema public to postgres;
    grant usage on schema public to ${apiRoles};
    ${defaultPrivileges('postgres', 'public', apiRoles)}
    ${defaultPrivileges('supabase_admin', 'public', `postgres, ${apiRoles}`)}
    execute format('alter role postgres in database %I set search_path = "$user", public, extensions', current_database());
    alter role supabase_admin set search_path = "$user", public, auth, extensions;`,
  ),
  forNew(['anon'], `alter role anon set statement_timeout = '3s';`),
  forNew(['authenticated'], `alter role authenticated set statement_timeout = '8s';`),
  // The image also preloads safeupdate for this role. Where that library is missing, the role could not log in.
  forNew(
    ['authenticator'],
    `alter role authenticator set statement_timeout = '8s';
    alter role authenticator set lock_timeout = '8s';`,
  ),
  forNew(
    ['supabase_auth_admin'],
    `alter role supabase_auth_admin set search_path = auth;
    alter role supabase_auth_admin set idle_in_transaction_session_timeout = '60s';
    execute format('grant create on database %I to supabase_auth_admin', current_database());`,
  ),
  forNew(
    ['supabase_storage_admin'],
    `alter role supabase_storage_admin set search_path = storage;
    execute format('grant create on database %I to supabase_storage_admin', current_database());`,
  ),
  forNew(
    ['supabase_functions_admin'],
    `alter role supabase_functions_admin set search_path = supabase_functions;
    grant supabase_functions_admin to postgres;`,
  ),
  forNew(['supabase_read_only_user'], 'grant pg_read_all_data to supabase_read_only_user;'),
].join('\n')}
end $roles$;
`;

const usable = (schema: string): string => `grant usage on schema ${schema} to postgres, ${apiRoles};`;

const schemas: [name: string, owner: Role, grants: string][] = [
  ['extensions', 'postgres', usable('extensions')],
  ['auth', 'supabase_auth_admin', `${usable('auth')} ${defaultPrivileges('supabase_auth_admin', 'auth', 'postgres')}`],
  [
    'storage',
    'supabase_storage_admin',
    `${usable('storage')} ${defaultPrivileges('supabase_storage_admin', 'storage', `postgres, ${apiRoles}`)}`,
  ],
  ['realtime', 'supabase_admin', usable('realtime')],
  ['_realtime', 'supabase_admin', ''],
  ['graphql_public', 'supabase_admin', usable('graphql_public')],
  ['supabase_functions', 'supabase_functions_admin', usable('supabase_functions')],
  ['pgbouncer', 'pgbouncer', ''],
];

const schemasSql = schemas.map(
  ([name, owner, grants]) => `
do $schema$ begin
  if to_regnamespace('${name}') is null then
    create schema ${name} authorization ${owner};
    ${grants}
  end if;
end $schema$;`,
);

const extensionsSql = String.raw`
select format('create extension %I with schema extensions', name) from pg_available_extensions
  where installed_version is null and (
    name in ('pgcrypto', 'uuid-ossp', 'pg_stat_statements')
    or name = 'pg_net' and current_setting('shared_preload_libraries') like '%pg_net%'
  ) \gexec
`;

const claims = `nullif(current_setting('request.jwt.claims', true), '')::jsonb`;

/** Auth replaces these with its own. They exist from the start so that policies can be written before it has run. */
const claimFunctionsSql = [
  ['jwt', 'jsonb', claims],
  ['uid', 'uuid', `(${claims} ->> 'sub')::uuid`],
  ['role', 'text', `${claims} ->> 'role'`],
  ['email', 'text', `${claims} ->> 'email'`],
].map(
  ([name = '', type = '', value = '']) => `
do $claim$ begin
  if to_regprocedure('auth.${name}()') is null then
    create function auth.${name}() returns ${type} language sql stable as $body$ select ${value} $body$;
    alter function auth.${name}() owner to supabase_auth_admin;
  end if;
end $claim$;`,
);

const serviceHooksSql = `
do $hooks$ begin
  if not exists (select from pg_publication where pubname = 'supabase_realtime') then
    create publication supabase_realtime;
    alter publication supabase_realtime owner to postgres;
  end if;

  if to_regprocedure('pgbouncer.get_auth(text)') is null then
    create function pgbouncer.get_auth(login text) returns table (username text, password text)
      language sql security definer set search_path = pg_catalog as $body$
        select rolname::text, rolpassword from pg_authid
          where rolname = login and rolcanlogin and coalesce(rolvaliduntil > now(), true)
      $body$;
    revoke all on function pgbouncer.get_auth(text) from public;
    grant execute on function pgbouncer.get_auth(text) to pgbouncer;
  end if;

  -- PostgREST caches the schema until it is told of a change. Temporary tables are no change.
  if not exists (select from pg_event_trigger where evtname = 'pgrst_ddl_watch') then
    create or replace function extensions.pgrst_ddl_watch() returns event_trigger language plpgsql as $body$ begin
      if exists (select from pg_event_trigger_ddl_commands() where schema_name is distinct from 'pg_temp') then
        notify pgrst, 'reload schema';
      end if;
    end $body$;
    alter function extensions.pgrst_ddl_watch() owner to supabase_admin;
    create event trigger pgrst_ddl_watch on ddl_command_end execute function extensions.pgrst_ddl_watch();
  end if;
  if not exists (select from pg_event_trigger where evtname = 'pgrst_drop_watch') then
    create or replace function extensions.pgrst_drop_watch() returns event_trigger language plpgsql as $body$ begin
      if exists (select from pg_event_trigger_dropped_objects() where not is_temporary) then
        notify pgrst, 'reload schema';
      end if;
    end $body$;
    alter function extensions.pgrst_drop_watch() owner to supabase_admin;
    create event trigger pgrst_drop_watch on sql_drop execute function extensions.pgrst_drop_watch();
  end if;
end $hooks$;
`;

/** Roles belong to a whole server, so a second project on an external one would take the first one's logins away. */
const claimServerSql = String.raw`
\getenv project EXTERNAL_PROJECT
\if :{?project}
  set local trimtab.project = :'project';
  do $claim$ declare
    mark text := 'Supabase project ' || current_setting('trimtab.project');
    holder text := shobj_description(to_regrole('authenticator'), 'pg_authid');
  begin
    if holder like 'Supabase project %' and holder <> mark then
      raise exception 'This server already holds %. Each project needs a server of its own.', holder;
    end if;
    execute format('comment on role authenticator is %L', mark);
  end $claim$;
\endif
`;

/** On an external server, `postgres` keeps the password that its owner gave it. */
export const passwordsSql = String.raw`
-- The password must reach neither the server's log nor its statistics.
set log_statement = none;
set log_min_error_statement = panic;
set log_min_duration_statement = -1;
set pg_stat_statements.track = none;
set pgaudit.log = none;
\getenv password ROLE_PASSWORD
select format('alter role %I password %L', name, :'password')
  from unnest(array['${passwordRoles.join("', '")}']) as name
  where not (:{?project} and name = 'postgres') \gexec
`;

const tokenLifeSql = String.raw`
\getenv jwt_exp JWT_EXP
select format('alter database %I set app.settings.jwt_exp = %L', current_database(), :'jwt_exp') \gexec
`;

const poolerDatabaseSql = String.raw`
select 'create database _supabase owner supabase_admin'
  where not exists (select from pg_database where datname = '_supabase') \gexec
\connect _supabase
set client_min_messages = error;
create schema if not exists _supavisor authorization supabase_admin;
create schema if not exists _analytics authorization supabase_admin;
`;

/**
 * A psql script that makes any PostgreSQL 15 or newer fit for Supabase: it creates what is missing, leaves the rest
 * alone, and sets the roles' password. It can be repeated, and stopped at any point. Values reach it through the
 * environment (`ROLE_PASSWORD`, `JWT_EXP`, and `EXTERNAL_PROJECT` for a server of the user's), never as text in it.
 */
export const bootstrapSql = [
  String.raw`\set ON_ERROR_STOP on
\set VERBOSITY terse
set client_min_messages = error;
do $check$ begin
  if current_setting('is_superuser') <> 'on' then
    raise exception 'Role % is not a superuser, which Supabase''s roles and event triggers need.', session_user;
  end if;
end $check$;
set statement_timeout = 0;
select pg_advisory_lock(hashtext('supabase bootstrap')) \gset
begin;`,
  rolesSql,
  claimServerSql,
  ...schemasSql,
  extensionsSql,
  ...claimFunctionsSql,
  serviceHooksSql,
  webhooksSql,
  tokenLifeSql,
  'commit;',
  poolerDatabaseSql,
  // Last, because the script could not log in again once its own password has changed.
  passwordsSql,
].join('\n');
