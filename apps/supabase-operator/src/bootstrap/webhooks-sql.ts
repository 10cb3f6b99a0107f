/** The tables and the trigger function behind Studio's database webhooks. Calling a webhook needs pg_net. */
export const webhooksSql = String.raw`
do $webhooks$ begin
  if to_regprocedure('supabase_functions.http_request()') is not null then return; end if;

  create table if not exists supabase_functions.migrations (
    version text primary key,
    inserted_at timestamptz not null default now()
  );
  insert into supabase_functions.migrations (version)
    values ('initial'), ('20210809183423_update_grants') on conflict do nothing;
  create table if not exists supabase_functions.hooks (
    id bigserial primary key,
    hook_table_id integer not null,
    hook_name text not null,
    created_at timestamptz not null default now(),
    request_id bigint
  );

  -- The trigger's arguments: url, method, headers, query parameters, time-out in milliseconds.
  create function supabase_functions.http_request() returns trigger
  language plpgsql security definer set search_path = supabase_functions as $function$
  declare
    headers jsonb := coalesce(nullif(tg_argv[2], 'null'), '{"Content-Type": "application/json"}');
    params jsonb := coalesce(nullif(tg_argv[3], 'null'), '{}');
    timeout integer := coalesce(nullif(tg_argv[4], 'null'), '1000');
    request bigint;
  begin
    case tg_argv[1]
      when 'GET' then request := net.http_get(tg_argv[0], params, headers, timeout);
      when 'POST' then request := net.http_post(
        tg_argv[0],
        jsonb_build_object(
          'type', tg_op, 'schema', tg_table_schema, 'table', tg_table_name, 'record', new, 'old_record', old
        ),
        params, headers, timeout
      );
      else raise exception 'The method of webhook % must be GET or POST.', tg_name;
    end case;
    insert into hooks (hook_table_id, hook_name, request_id) values (tg_relid, tg_name, request);
    return new;
  end $function$;

  alter table supabase_functions.migrations owner to supabase_functions_admin;
  alter table supabase_functions.hooks owner to supabase_functions_admin;
  alter function supabase_functions.http_request() owner to supabase_functions_admin;
  revoke all on function supabase_functions.http_request() from public;
  grant execute on function supabase_functions.http_request() to postgres, anon, authenticated, service_role;
  grant all on all tables in schema supabase_functions to postgres, service_role;
  if to_regnamespace('net') is not null then grant usage on schema net to supabase_functions_admin; end if;
end $webhooks$;
`;
