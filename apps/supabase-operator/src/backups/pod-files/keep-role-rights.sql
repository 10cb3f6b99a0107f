-- Before version 16, CREATEROLE let `postgres` manage every role but superusers. Now that takes the admin option on each.
select format('grant %I to postgres with admin true, inherit %s, set %2$s', rolname, pg_has_role('postgres', oid, 'member')::text)
from pg_roles
where not rolsuper and rolname !~ '^(pg_|supabase_|postgres$)' and not pg_has_role(oid, 'postgres', 'member')
  and exists (select from pg_roles where rolname = 'postgres' and rolcreaterole and not rolsuper) \gexec
