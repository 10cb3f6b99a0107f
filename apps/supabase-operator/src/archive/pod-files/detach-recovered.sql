-- Keeps a copy from acting as its source. Only the database `postgres` can have pg_cron in Supabase's image.
update pg_subscription set subenabled = false, subslotname = null;
select count(*) > 0 as has_postgres from pg_database where datname = 'postgres' \gset
\if :has_postgres
  \connect postgres
  select 'update cron.job set active = false' where to_regclass('cron.job') is not null \gexec
\endif
