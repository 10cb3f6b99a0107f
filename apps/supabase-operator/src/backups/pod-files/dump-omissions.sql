-- Prints the SQL that completes a restored dump, which has the rows of the tables in :stored.

-- Supabase makes its GraphQL entry point a member of an extension that does not create it. pg_dump then stores the
-- function's grants, on which a restore fails, and not the function. A restore skips those grants whenever there is a
-- file of this SQL, so they are printed also for an entry point that belongs to no extension.
select format(
  E'%2$s;\nalter function %1$s owner to %3$s;\n%4$srevoke all on function %1$s from public, %5$s;\n%6$s',
  entry.oid::regprocedure, pg_get_functiondef(entry.oid), proowner::regrole,
  (select format(E'alter extension %I add function %s;\n', extname, entry.oid::regprocedure)
    from pg_depend join pg_extension on pg_extension.oid = refobjid
    where (classid, objid, deptype) = ('pg_proc'::regclass, entry.oid, 'e')),
  (select string_agg(oid::regrole::text, ', ') from pg_roles),
  (select string_agg(format('grant execute on function %s to %s%s;', entry.oid::regprocedure,
      case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then ' with grant option' end), E'\n')
    from aclexplode(coalesce(proacl, acldefault('f', proowner))))
) from pg_proc entry
where pronamespace = to_regnamespace('graphql_public') and proname = 'graphql';

-- pgmq lists its queues in a table of its own, whose rows pg_dump stores only from pgmq 1.6 on.
select $print$
  select format('insert into pgmq.meta select * from jsonb_populate_recordset(null::pgmq.meta, %L);', jsonb_agg(meta))
  from pgmq.meta having count(*) > 0
$print$ from pg_class where oid = to_regclass('pgmq.meta') and relkind = 'r' and oid <> all (:'stored'::oid[]) \gexec
