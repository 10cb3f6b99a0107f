-- Takes the tables in :added out of their extensions, which holds up no reader or writer of their rows.
-- If there are any, it prints the line that sets :added again, for attach-tables.sql.
begin;
select format('alter extension %I drop %s %s', extension, kind, name)
from jsonb_to_recordset(:'added') as added (extension text, kind text, name text) \gexec
select format('select %L as added \gset', :'added') where :'added' <> '[]';
commit;
