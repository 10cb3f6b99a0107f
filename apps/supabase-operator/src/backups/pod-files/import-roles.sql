-- Makes the roles of source.json that this server lacks, with no password and none of a superuser's rights.
-- The roles that it has keep their rights, and take only the settings that Supabase lets a project change.
\set source `cat source.json`
select set_config('import.source', :'source', false) as source \gset
-- An attempt that was cut off leaves every role a superuser. Role 10 is initdb's.
select format('alter role %I nosuperuser', rolname) from pg_roles where rolsuper and oid <> 10 and rolname <> current_user \gexec

do $roles$ declare
  source jsonb := current_setting('import.source');
  created text[] := '{}';
  one record;
  setting text;
begin
  for one in select * from jsonb_populate_recordset(null::pg_roles, source -> 'roles') loop
    if not exists (select from pg_roles where rolname = one.rolname) then
      execute format('create role %I %s %s %s', one.rolname, case when one.rolcanlogin then 'login' end,
        case when not one.rolinherit then 'noinherit' end, case when one.rolbypassrls then 'bypassrls' end);
      execute format('comment on role %I is %L', one.rolname, 'Imported');
    end if;
    -- It may have been made by an earlier attempt.
    if shobj_description(to_regrole(quote_ident(one.rolname)), 'pg_authid') = 'Imported' then
      created := created || one.rolname::text;
    end if;
    for setting in select unnest(one.rolconfig) loop
      continue when one.rolname = current_user
        or one.rolname <> all (created) and setting !~ '^(pgrst\.|statement_timeout=)' or setting ~ '^[^=]*preload_libraries=';
      -- The stored text of a list, such as search_path, would be quoted as one name by `set ... =`.
      declare
        name text := split_part(setting, '=', 1);
        before text := current_setting(name, true);
      begin
        perform set_config(name, substr(setting, length(name) + 2), true);
        execute format('alter role %I set %I from current', one.rolname, name);
        perform set_config(name, before, true);
      exception when others then
        raise notice 'left out: the setting % of role %', name, quote_ident(one.rolname);
      end;
    end loop;
  end loop;

  -- The project's owner gets the new roles, and so their tables. Nobody gets a role that the owner could not give.
  for one in
    select 'postgres' as member, unnest(created) as role, 'with admin option' as options, 2 as turn
    union all select member, role, '', 1 from jsonb_to_recordset(source -> 'members') as given (member text, role text)
    where (member = any (created) or role = any (created) and member !~ '^pg_') and member <> 'postgres'
    order by turn
  loop
    continue when one.turn = 2 and (one.role ~ '^(supabase_|cli_login_)' or pg_has_role(one.role, 'postgres', 'member'));
    if one.role = any (created) or to_regrole(quote_ident(one.role)) is not null and pg_has_role('postgres', one.role, 'member') then
      execute format('grant %I to %I %s', one.role, one.member, one.options);
    elsif one.member !~ '^supabase_' then
      raise notice 'left out: the grant of role % to %', quote_ident(one.role), quote_ident(one.member);
    end if;
  end loop;
end $roles$;
