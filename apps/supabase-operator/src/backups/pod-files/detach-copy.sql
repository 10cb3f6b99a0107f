-- A copy must not do its source's scheduled work a second time.
select 'update cron.job set active = false' where to_regclass('cron.job') is not null \gexec
-- Older releases of Supabase keep this in the database, where the copy's users could read it and sign tokens for the source.
alter database postgres reset "app.settings.jwt_secret";
