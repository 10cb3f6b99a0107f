import { passwordRoles, roles, type Role } from '../api/roles.ts';
import { podFile } from '../stack/pod-files.ts';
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

/**
 * A managed service gives its administrator some of a superuser's rights, and no two give the same. So a step that may
 * need one is tried, and check-external-server.sql finds what came of it. A superuser is never refused.
 */
function ifAllowed(statements: string): string {
  return `begin ${statements} exception when insufficient_privilege then null; end;`;
}

const privileged = ['superuser', 'replication', 'bypassrls'];

const createRoles = Object.entries(roles).map(([name, attributes]) => {
  const all = attributes.split(' ');
  const tried = all.filter((one) => privileged.includes(one)).map((one) => ifAllowed(`alter role ${name} ${one};`));
  return `  if to_regrole('${name}') is null then
    create role ${name} ${all.filter((one) => !privileged.includes(one)).join(' ')};
    ${tried.join('\n    ')}
    created := created || '${name}'::text;
  end if;`;
});

const serviceAdmins = 'supabase_auth_admin, supabase_storage_admin, supabase_functions_admin';
const hasSuperuser = `(select rolsuper from pg_roles where rolname = 'supabase_admin')`;

/** Who gets what the project's own migrations change. They run as supabase_admin on an external server. */
const projectOwner = `case when ${hasSuperuser} then 'postgres' else 'supabase_admin' end`;

/** What superusers have without a grant. To make objects for a role, the administrator must be a member of it. */
const withoutSuperuserSql = `  if current_setting('is_superuser') <> 'on' then
    grant supabase_admin, ${serviceAdmins}, pgbouncer to current_user;
    if 'postgres' = any (created) then grant postgres to current_user; end if;
  end if;
  if 'supabase_admin' = any (created) and not ${hasSuperuser} then
    grant ${apiRoles}, ${serviceAdmins} to supabase_admin;
    execute format('grant all on database %I to supabase_admin', current_database());
    grant all on schema public to supabase_admin;
    ${ifAllowed('grant set on parameter log_min_messages to supabase_admin;')}
    -- Amazon RDS has this role in place of the attribute REPLICATION.
    if to_regrole('rds_replication') is not null then ${ifAllowed('grant rds_replication to supabase_admin;')} end if;
  end if;`;

const rolesSql = `
do $roles$ declare created text[] := '{}'; begin
${createRoles.join('\n')}
${withoutSuperuserSql}
  grant ${apiRoles} to authenticator;
  grant authenticator to supabase_storage_admin;
  -- Realtime's migrations pass these roles on, and from version 16 that takes the admin option.
  if current_setting('server_version_num')::int >= 160000 then
    grant ${apiRoles} to supabase_admin with admin option;
  end if;
${[
  forNew(
    ['postgres', 'anon'],
    `grant ${apiRoles}, supabase_auth_admin, supabase_storage_admin to postgres;
    ${ifAllowed('grant pg_monitor, pg_read_all_data, pg_signal_backend to postgres;')}
    execute format('grant all on database %I to postgres', current_database());
    grant all on schema public to postgres;
    grant usage on schema public to ${apiRoles};
    ${ifAllowed(defaultPrivileges('postgres', 'public', apiRoles))}
    ${defaultPrivileges('supabase_admin', 'public', `postgres, ${apiRoles}`)}
    ${ifAllowed(`execute format('alter role postgres in database %I set search_path = "$user", public, extensions', current_database());`)}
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
  forNew(['supabase_read_only_user'], ifAllowed('grant pg_read_all_data to supabase_read_only_user;')),
].join('\n')}
end $roles$;
`;

const usable = (schema: string): string => `grant usage on schema ${schema} to postgres, ${apiRoles};`;

const schemas: [name: string, owner: Role, grants: string][] = [
  [
    'extensions',
    'supabase_admin',
    `execute format('alter schema extensions owner to %I', ${projectOwner}); ${usable('extensions')}`,
  ],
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

const extensionsSql = `
do $extensions$ declare missing text; begin
  for missing in select name from pg_available_extensions
    where installed_version is null and (
      name in ('pgcrypto', 'uuid-ossp', 'pg_stat_statements')
      or name = 'pg_net' and exists (select from pg_settings where name = 'shared_preload_libraries' and setting like '%pg_net%')
    )
  loop
    ${ifAllowed(`execute format('create extension %I with schema extensions', missing);`)}
  end loop;
end $extensions$;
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
    execute format('alter publication supabase_realtime owner to %I', ${projectOwner});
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
    ${ifAllowed('create event trigger pgrst_ddl_watch on ddl_command_end execute function extensions.pgrst_ddl_watch();')}
  end if;
  if not exists (select from pg_event_trigger where evtname = 'pgrst_drop_watch') then
    create or replace function extensions.pgrst_drop_watch() returns event_trigger language plpgsql as $body$ begin
      if exists (select from pg_event_trigger_dropped_objects() where not is_temporary) then
        notify pgrst, 'reload schema';
      end if;
    end $body$;
    alter function extensions.pgrst_drop_watch() owner to supabase_admin;
    ${ifAllowed('create event trigger pgrst_drop_watch on sql_drop execute function extensions.pgrst_drop_watch();')}
  end if;
end $hooks$;
`;

/** Roles belong to a whole server, so a second project on an external one would take the first one's logins away. */
const refuseTakenServerSql = String.raw`
\getenv project EXTERNAL_PROJECT
\if :{?project}
  select set_config('trimtab.mark', 'Supabase project ' || :'project', true) as mark \gset
  do $taken$ declare
    holder text := shobj_description(to_regrole('authenticator'), 'pg_authid');
  begin
    if holder like 'Supabase project %' and holder <> current_setting('trimtab.mark') then
      raise exception 'This server already holds %. Each project needs a server of its own.', holder;
    end if;
  end $taken$;
\endif
`;

const onExternalServer = (sql: string): string => `\\if :{?project}\n${sql}\n\\endif`;

/** On an external server, `postgres` keeps the password that its owner gave it. */
export const passwordsSql = String.raw`
-- The password must reach neither the server's log nor its statistics. Only a superuser can switch those off, so it is
-- also kept out of the text of any DDL statement, which is what most servers record.
select count(set_config(name, value, false)) from (values
  ('log_statement', 'none'), ('log_min_error_statement', 'panic'), ('log_min_duration_statement', '-1'),
  ('pg_stat_statements.track', 'none'), ('pgaudit.log', 'none')
) as quiet (name, value) where has_parameter_privilege(name, 'set') \gset
\getenv password ROLE_PASSWORD
select set_config('trimtab.password', :'password', false) as password,
  set_config('trimtab.is_external', :{?project}::text, false) as is_external \gset
do $passwords$ declare login text; begin
  for login in select rolname from pg_roles where rolname in ('${passwordRoles.join("', '")}')
    and not (rolname = 'postgres' and current_setting('trimtab.is_external')::boolean)
  loop
    execute format('alter role %I password %L', login, current_setting('trimtab.password'));
  end loop;
end $passwords$;
`;

/** For the project's own SQL to read. No service does. */
const tokenLifeSql = String.raw`
\getenv jwt_exp JWT_EXP
select set_config('trimtab.jwt_exp', :'jwt_exp', true) as jwt_exp \gset
do $life$ ${ifAllowed(`execute format('alter database %I set app.settings.jwt_exp = %L', current_database(), current_setting('trimtab.jwt_exp'));`)} $life$;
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
 * On a server of the user's it prints one line, which names what that server cannot do.
 */
export const bootstrapSql = [
  String.raw`\set ON_ERROR_STOP on
\set VERBOSITY terse
set client_min_messages = error;
do $check$ begin
  if not (
    select rolsuper or rolcreaterole and rolcreatedb and pg_has_role(datdba, 'usage')
    from pg_roles, pg_database where rolname = current_user and datname = current_database()
  ) then
    raise exception 'Role % is not a superuser, so it needs CREATEROLE and CREATEDB, and must own the database %.',
      current_user, current_database();
  end if;
end $check$;
set statement_timeout = 0;
select pg_advisory_lock(hashtext('supabase bootstrap')) \gset
begin;`,
  refuseTakenServerSql,
  rolesSql,
  onExternalServer(`comment on role authenticator is :'mark';`),
  ...schemasSql,
  extensionsSql,
  ...claimFunctionsSql,
  serviceHooksSql,
  webhooksSql,
  tokenLifeSql,
  'commit;',
  onExternalServer(podFile(import.meta, 'check-external-server.sql')),
  poolerDatabaseSql,
  // Last, because the script could not log in again once its own password has changed.
  passwordsSql,
  onExternalServer(String.raw`\echo limits: :limits`),
].join('\n');
