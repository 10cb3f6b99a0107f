-- Sets :added to the tables and sequences that belong to an extension, though `create extension` does not make them.
-- The catalog does not tell them from an extension's own, so this looks for their names in the extension's scripts.
with member as (
  select pg_class.oid, relname, relkind, extname, extversion
  from pg_class
    join pg_depend on (classid, objid, deptype) = ('pg_class'::regclass, pg_class.oid, 'e')
    join pg_extension on pg_extension.oid = refobjid
  -- pg_dump stores the rows of those that an extension has marked as its configuration.
  where relkind in ('r', 'p', 'S') and pg_class.oid <> all (coalesce(extconfig, '{}'))
), script as (
  select extname, folder || file as path, file = format('%s--%s.sql', extname, extversion) as installs_this_version
  from (select setting || '/extension/' from pg_config where name = 'SHAREDIR') as share (folder),
    pg_ls_dir(folder) as file
    join (select distinct extname, extversion from member) as extension on starts_with(file, extname || '--')
), scripted as materialized (
  select extname, lower(found[1]) as relname
  from script, regexp_matches(
    encode(pg_read_binary_file(path), 'escape'),
    '\m(?:table|sequence|rename\s+to)\s+(?:if\s+not\s+exists\s+)?(?:[^\s.(]+\.)?"?(\w+)', 'gi'
  ) as found
  -- PostGIS has hundreds of large scripts for upgrades.
  where installs_this_version or extname not in (select extname from script where installs_this_version)
), unscripted as (
  select * from member
  where extname = 'pgmq' and relname ~ '^[qa]_'
    -- Without its scripts nothing can be told, and a dump that makes one of its own tables again could not be restored.
    or extname in (select extname from script)
      and (extname, lower(substring(relname from '^\w*'))) not in (select extname, relname from scripted)
)
select coalesce(jsonb_agg(jsonb_build_object(
  'extension', extname, 'version', extversion,
  'kind', case relkind when 'S' then 'sequence' else 'table' end, 'name', member.oid::regclass::text
) order by member.oid), '[]') as added
from member
  -- No script names the sequence of a serial or identity column, so it goes with its table.
  left join pg_depend owner on relkind = 'S' and (classid, objid, refclassid) = ('pg_class'::regclass, member.oid, 'pg_class'::regclass)
    and deptype in ('a', 'i')
where coalesce(owner.refobjid, member.oid) in (select oid from unscripted) \gset
