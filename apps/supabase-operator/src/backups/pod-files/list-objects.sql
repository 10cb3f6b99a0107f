-- Prints a line for each role and object that a restore must bring back, and for each sequence's value, in words that are
-- the same in every major version. What belongs to an extension is left out, since a newer one may have other objects.
-- A restored server is asked :with_extensions, since its queues are back in theirs, which they had left for the dump.
set search_path = pg_catalog;
with part (class, id, parent_class, parent) as (
  select tableoid, oid, tableoid, oid from pg_class where relkind in ('r', 'p', 'v', 'm', 'f', 'c', 'S')
  union all select 'pg_class'::regclass, indexrelid, 'pg_class'::regclass, indrelid from pg_index where indisvalid
  union all select tableoid, oid, 'pg_class'::regclass, tgrelid from pg_trigger where not tgisinternal
  union all select tableoid, oid, 'pg_class'::regclass, polrelid from pg_policy
  -- Postgres makes and names the constraints that partitions inherit, and from version 18 those of NOT NULL.
  union all select tableoid, oid, 'pg_class'::regclass, conrelid from pg_constraint
    where conrelid <> 0 and conparentid = 0 and contype <> 'n'
  union all select tableoid, oid, tableoid, oid from pg_proc
  union all select tableoid, oid, tableoid, oid from pg_type where typtype in ('d', 'e', 'r')
  union all select tableoid, oid, tableoid, oid from pg_extension
  union all select tableoid, oid, tableoid, oid from pg_event_trigger
  union all select tableoid, oid, tableoid, oid from pg_publication
  union all select tableoid, oid, tableoid, oid from pg_authid
), own as (
  select class, id, type, identity from part, pg_identify_object(class, id, 0)
  where id >= 16384 and coalesce(schema, '') !~ '^(pg_|information_schema$)' and identity !~ ' on pg_temp'
    and (:{?with_extensions} or not exists (select from pg_depend where (classid, objid, deptype) = (parent_class, parent, 'e')))
)
select regexp_replace(line, '[[:cntrl:]]', '?', 'g') from (
  select format('%s %s', type, identity) || case when type = 'sequence' then format(' at %s', pg_sequence_last_value(id)) else '' end
  from own
  union all select format('%s large objects', count(*)) from pg_largeobject_metadata
) as lines (line);
