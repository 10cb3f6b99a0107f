-- Keeps a copy from acting as its source. Only the database `postgres` can have pg_cron in Supabase's image.
update pg_subscription set subenabled = false, subslotname = null;
select count(*) > 0 as has_postgres from pg_database where datname = 'postgres' \gset
\if :has_postgres
  \connect postgres
  select 'update cron.job set active = false' where to_regclass('cron.job') is not null \gexec
  -- Older releases of Supabase keep this here, where the copy's users could read it and sign tokens for the source.
  alter database postgres reset "app.settings.jwt_secret";
\endif
