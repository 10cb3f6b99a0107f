-- Makes the database `postgres` anew, for an import to fill. The one that the image made is kept as `before_import`, so
-- that each attempt starts alike. A Supabase project brings all that the image had put there, and so starts from nothing.
\set source `cat source.json`
set client_min_messages = warning;
select :'source'::jsonb ->> 'isSupabase' as is_supabase, not exists (select from pg_database where datname = 'before_import') as is_first \gset
\if :is_first
  alter database postgres allow_connections false;
  select count(pg_terminate_backend(pid)) from pg_stat_activity where datname = 'postgres' \gset
  alter database postgres rename to before_import;
\endif
drop database if exists postgres with (force);
select format('create database postgres template %I owner %s', case when :'is_supabase' then 'template0' else datname end, datdba::regrole)
from pg_database where datname = 'before_import' \gexec

-- A template passes on neither its grants nor its settings.
select format('grant %s on database postgres to %s', privilege_type, grantee::regrole)
from pg_database, aclexplode(datacl) where datname = 'before_import' and grantee <> 0 \gexec
select format('select set_config(%L, %L, false)', name, substr(setting, length(name) + 2)),
  format('alter %s database postgres set %I from current', 'role ' || nullif(setrole, 0)::regrole || ' in', name)
from pg_db_role_setting join pg_database on oid = setdatabase, unnest(setconfig) as setting, split_part(setting, '=', 1) as name
where datname = 'before_import' \gexec

\connect postgres
set client_min_messages = warning;
-- The source's tables name an extension's types and functions by the schema that it has there.
select format('create schema if not exists %I', value), format('alter extension %I set schema %I', extname, value)
from pg_extension join jsonb_each_text(:'source'::jsonb -> 'extensions') on key = extname
where extrelocatable and extnamespace is distinct from to_regnamespace(quote_ident(value)) \gexec

-- By default the API's roles get every right on a new table. A table that was never meant for them, and has no policies,
-- must not arrive that way. This suspends those defaults, and writes the SQL that puts them back.
create temporary view defaults as
select format('alter default privileges in schema %s', defaclnamespace::regnamespace) as prefix, privilege_type, grantee::regrole,
  case defaclobjtype when 'r' then 'tables' when 'S' then 'sequences' when 'f' then 'functions' else 'types' end as kind
from pg_default_acl, aclexplode(defaclacl)
where pg_get_userbyid(defaclrole) = current_user and defaclnamespace <> 0 and pg_get_userbyid(grantee) in ('anon', 'authenticated');
select format('%s grant %s on %s to %s;', prefix, privilege_type, kind, grantee) from defaults \g defaults.sql
select format('%s revoke %s on %s from %s', prefix, privilege_type, kind, grantee) from defaults \gexec
