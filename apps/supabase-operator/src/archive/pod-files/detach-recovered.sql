-- Keeps a copy from acting as its source. Only the database `postgres` can have pg_cron and pg_net in Supabase's image.
update pg_subscription set subenabled = false, subslotname = null;
select count(*) > 0 as has_postgres from pg_database where datname = 'postgres' \gset
\if :has_postgres
  \connect postgres
  -- Older releases of Supabase keep this here, where the copy's users could read it and sign tokens for the source.
  alter database postgres reset "app.settings.jwt_secret";

  -- What is switched off below, with the statement that switches it on. A copy of a copy has these already.
  create schema if not exists supabase_copy;
  create table if not exists supabase_copy.held (kind text not null, statement text not null);
  create or replace function supabase_copy.resume(kind text) returns void
  language plpgsql security definer set search_path = pg_catalog as $$
  declare statement text;
  begin
    if resume.kind not in ('cron', 'webhooks') then raise exception 'Only cron and webhooks can be resumed.'; end if;
    for statement in delete from supabase_copy.held where held.kind = resume.kind returning held.statement loop
      -- A later migration may have dropped it.
      begin execute statement; exception when undefined_table or undefined_object or invalid_schema_name then null; end;
    end loop;
  end $$;
  revoke all on function supabase_copy.resume from public;
  select 'grant usage on schema supabase_copy to postgres', 'grant execute on function supabase_copy.resume to postgres'
  where to_regrole('postgres') is not null \gexec

  select to_regclass('cron.job') is not null as has_cron, to_regclass('net.http_request_queue') is not null as has_net \gset
  \if :has_cron
    with stopped as (update cron.job set active = false where active returning jobid)
    insert into supabase_copy.held select 'cron', 'update cron.job set active = true where jobid = ' || jobid from stopped;
  \endif

  -- The webhooks that Studio makes.
  with webhooks as (
    select tgrelid::regclass as relation, tgname, case tgenabled when 'A' then 'always' else '' end as mode from pg_trigger
    where tgfoid = to_regprocedure('supabase_functions.http_request()') and tgenabled in ('O', 'A') and tgparentid = 0
  ), noted as (
    insert into supabase_copy.held
    select 'webhooks', format('alter table %s enable %s trigger %I', relation, mode, tgname) from webhooks
  )
  select format('alter table %s disable trigger %I', relation, tgname) from webhooks \gexec

  -- Any other call of pg_net goes through this table. A request that is dropped cannot be sent late, either.
  \if :has_net
    delete from net.http_request_queue;
    create or replace function supabase_copy.drop_row() returns trigger language plpgsql as 'begin return null; end';
    create or replace trigger held_in_copy before insert on net.http_request_queue
      for each row execute function supabase_copy.drop_row();
    alter table net.http_request_queue enable always trigger held_in_copy;
    insert into supabase_copy.held values ('webhooks', 'drop trigger held_in_copy on net.http_request_queue');
  \endif
\endif
