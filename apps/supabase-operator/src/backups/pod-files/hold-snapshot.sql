-- Prints the name of a snapshot that other sessions can share, for as long as this one stays open and idle.
select count(set_config(name, '0', false)) from pg_settings
where name in ('idle_in_transaction_session_timeout', 'transaction_timeout') \gset
begin isolation level repeatable read;
select pg_export_snapshot();
