-- Empties a database, but for what says how its schema is set up: the histories of migrations, Storage's buckets, and the
-- tables that an extension brings.
set client_min_messages = warning;
select format('truncate only %s restart identity cascade', c.oid::regclass)
from pg_class c join pg_namespace n on n.oid = c.relnamespace
where c.relkind = 'r' and n.nspname !~ '^pg_'
  and n.nspname not in ('information_schema', 'supabase_migrations', 'supabase_copy', '_realtime')
  and c.relname not in ('schema_migrations', '_prisma_migrations', '__drizzle_migrations', 'flyway_schema_history')
  and n.nspname || '.' || c.relname not in ('storage.migrations', 'storage.buckets', 'supabase_functions.migrations')
  and (
    n.nspname || '.' || c.relname ~ '^(vault\.|net\.|pgmq\.[qa]_|cron\.job_run_details$)'
    or not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
  ) \gexec

select count(lo_unlink(oid)) from pg_largeobject_metadata \gset
-- Statistics hold a sample of each column's values.
delete from pg_statistic where starelid >= 16384;
delete from pg_statistic_ext_data;

select format('refresh materialized view %s with no data', oid::regclass) from pg_class where relkind = 'm' \gexec
-- One that is not populated cannot be queried. It stays so if its query cannot run here, as on a foreign table.
do $$ declare view regclass; begin
  for view in select oid from pg_class where relkind = 'm' order by oid loop
    begin execute format('refresh materialized view %s', view); exception when others then null; end;
  end loop;
end $$;
