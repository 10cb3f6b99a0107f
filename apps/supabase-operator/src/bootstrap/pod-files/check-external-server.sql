-- Sets :limits to what an external server cannot do for Supabase, in the words that database/external.ts explains.

-- No catalog lists the plugins for logical decoding, so this tries a slot as Realtime would. The slot ends with the
-- session. Making it waits for open transactions, but only once the plugin has been loaded.
set role supabase_admin;
set statement_timeout = '3s';
\set ON_ERROR_STOP off
select pg_create_logical_replication_slot('supabase_check_' || pg_backend_pid(), 'wal2json', temporary => true) \gset
\set slot_error :SQLSTATE
\set ON_ERROR_STOP on
set statement_timeout = 0;
reset role;

select coalesce(string_agg(name, ' '), '') as limits from (values
  ('bypass-rls', (select not rolbypassrls from pg_roles where rolname = 'service_role')),
  ('event-triggers', not exists (select from pg_event_trigger where evtname = 'pgrst_ddl_watch')),
  ('wal-level', current_setting('wal_level') <> 'logical'),
  ('replication', :'slot_error' = '42501'),
  ('wal2json', :'slot_error' = '58P01'),
  ('log-min-messages', not has_parameter_privilege('supabase_admin', 'log_min_messages', 'set')),
  ('password-hashes', (
    select not has_table_privilege(proowner, 'pg_authid', 'select') from pg_proc where oid = 'pgbouncer.get_auth(text)'::regprocedure
  )),
  ('query-statistics', not exists (select from pg_extension where extname = 'pg_stat_statements')),
  ('password-logged', current_setting('log_statement') = 'all' and not has_parameter_privilege('log_statement', 'set'))
) as found (name, applies) where applies \gset
