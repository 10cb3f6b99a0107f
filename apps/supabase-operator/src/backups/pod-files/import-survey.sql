-- Looks at the source of an import, and writes these files:
--   options       what pg_dump must leave out, one option to a line, since it fails on anything that it may not read
--   hidden        the tables and sequences among those
--   left-out.txt  what will not arrive, for the user to read
--   source.json   the roles and the extensions, and whether the source is a Supabase project
select coalesce(jsonb_agg(jsonb_build_object(
  'id', pg_class.oid, 'name', format('%I.%I', nspname, relname), 'kind', relkind, 'is_denied', is_denied,
  'pattern', regexp_replace(format('"%s"."%s"', replace(nspname, '"', '""'), replace(relname, '"', '""')), '[[:cntrl:]]', '"?"', 'g')
)), '[]') as hidden
from pg_class join pg_namespace on pg_namespace.oid = relnamespace,
  lateral (select not (has_schema_privilege(relnamespace, 'usage') and has_table_privilege(pg_class.oid, 'select'))) as rights (is_denied)
where relkind in ('r', 'p', 'S') and relpersistence <> 't' and pg_class.oid >= 16384
  and (is_denied or row_security_active(pg_class.oid)) \gset
\set hidden_tables 'jsonb_to_recordset(' :'hidden' ') as hidden (id oid, name text, kind text, is_denied boolean, pattern text)'

select exists (
  select from pg_largeobject_metadata
  where not exists (
    select from aclexplode(coalesce(lomacl, acldefault('L', lomowner)))
    where privilege_type = 'SELECT' and (grantee = 0 or pg_has_role(grantee, 'usage'))
  )
) as lacks_large_objects \gset

select case when is_denied and kind <> 'S' then '--exclude-table=' else '--exclude-table-data=' end || pattern from :hidden_tables
union all select '--no-blobs' where :'lacks_large_objects' \g options

select array(select id from :hidden_tables) \g hidden

select regexp_replace(line, '[[:cntrl:]]', '?', 'g') from (
  select case
    when kind = 'S' then format('the value of sequence %s: the login may not read it', name)
    when is_denied then format('table %s: the login may not read it', name)
    else format('rows of %s: row-level security hides them from the login', name) end
  from :hidden_tables
  union all select 'large objects: the login may not read them all' where :'lacks_large_objects'
  union all select format('database %I: only the one in the URL is imported', datname) from pg_database
    where not datistemplate and datname not in (current_database(), 'postgres', '_supabase', 'rdsadmin', 'cloudsqladmin')
  union all select format('the password of role %I', rolname) from pg_roles
    where rolcanlogin and rolname !~ '^(supabase_|cli_login_|rds|cloudsql|(postgres|authenticator|pgbouncer)$)'
  union all select format('the setting %s of the database', split_part(setting, '=', 1))
    from pg_db_role_setting join pg_database on oid = setdatabase, unnest(setconfig) as setting
    where datname = current_database() and setrole = 0 and setting !~ '^app\.settings\.jwt_'
  union all select format('subscription %I', subname) from pg_subscription join pg_database on pg_database.oid = subdbid
    where datname = current_database()
  union all select format('the options of the user mapping for %I on server %I', usename, srvname) from pg_user_mappings
    where umoptions is null
) as lines (line) \g left-out.txt

select jsonb_build_object(
  'isSupabase', to_regrole('supabase_admin') is not null and to_regnamespace('auth') is not null,
  'extensions', (select jsonb_object_agg(extname, nspname) from pg_extension join pg_namespace on pg_namespace.oid = extnamespace),
  'roles', (select jsonb_agg(pg_roles) from pg_roles where rolname !~ '^pg_'),
  'members', (
    select coalesce(jsonb_agg(jsonb_build_object('role', pg_get_userbyid(roleid), 'member', pg_get_userbyid(member))), '[]')
    from pg_auth_members
  )
) \g source.json
