-- Gives the tables in :added back to their extensions. Another version of one may not want them: pgmq from 1.6 does not.
select format('alter extension %I add %s %s', extension, kind, name)
from jsonb_to_recordset(:'added') as added (extension text, version text, kind text, name text)
where (extension, version) in (select extname, extversion from pg_extension) and to_regclass(name) is not null
  and not exists (select from pg_depend where (classid, objid, deptype) = ('pg_class'::regclass, to_regclass(name), 'e')) \gexec
