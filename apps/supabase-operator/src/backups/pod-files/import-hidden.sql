-- Counts the tables in :hidden as stored, so that no query reads them. They and extensions' tables have no rows to compare.
select :'stored'::oid[] || :'hidden'::oid[] || array(select oid from pg_class where oid = to_regclass('pgmq.meta')) as stored,
  array(
    select oid from pg_class where relkind = 'r' and (
      oid <> all (:'stored'::oid[])
      or exists (select from pg_depend where (classid, objid, deptype) = (pg_class.tableoid, pg_class.oid, 'e'))
    )
  ) as uncounted \gset
