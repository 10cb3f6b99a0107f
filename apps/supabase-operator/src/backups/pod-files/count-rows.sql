-- Prints each table's number of rows. An extension fills its own tables afresh, so those count only if the dump has all
-- their rows: they are in :stored, and the extension has marked no rows as its own. Tables in :uncounted are passed over.
\if :{?uncounted}
\else
  \set uncounted {}
\endif
set search_path = pg_catalog;
select format(
  $$select format('%%s rows in table %%s', count(*), %L) from only %s$$,
  regexp_replace(pg_class.oid::regclass::text, '[[:cntrl:]]', '?', 'g'), pg_class.oid::regclass
)
from pg_class
where relkind = 'r' and relpersistence <> 't' and oid >= 16384 and oid <> all (:'uncounted'::oid[])
  and (oid = any (:'stored'::oid[])
    or not exists (select from pg_depend where (classid, objid, deptype) = (pg_class.tableoid, pg_class.oid, 'e')))
  and not exists (
    select from pg_extension, unnest(extconfig, extcondition) as marked (id, condition) where id = pg_class.oid and condition <> ''
  ) \gexec
