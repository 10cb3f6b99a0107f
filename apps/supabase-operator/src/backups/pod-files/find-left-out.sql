-- Prints a line for each table that has rows, and is neither in :stored nor covered by dump-omissions.sql.
-- Postgres' own tables have oids below 16384. A partitioned table's rows are in its partitions, a foreign table's are
-- on another server, and the restore computes those of a materialized view again.
set search_path = pg_catalog;
select format(
  'select %L from only %s limit 1',
  regexp_replace(format('%I.%I.%I', current_database(), nspname, relname), '[[:cntrl:]]', '?', 'g'), pg_class.oid::regclass
)
from pg_class join pg_namespace on pg_namespace.oid = relnamespace
where relkind = 'r' and relpersistence <> 't' and pg_class.oid >= 16384 and pg_class.oid <> all (:'stored'::oid[])
  and (current_database() = 'template1' or (nspname, relname) <> ('pgmq', 'meta'))
order by nspname, relname \gexec
