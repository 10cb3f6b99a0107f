-- Takes the tables in :added out of their extensions. If there are any, it prints the line that sets :added again, for
-- attach-tables.sql. Each statement takes the lock that VACUUM takes, which holds up no reader or writer of rows. Each
-- is also a transaction of its own, so that no table stays locked while this waits for another.
select format('select %L as added \gset', :'added') where :'added' <> '[]';
select format('alter extension %I drop %s %s', extension, kind, name)
from jsonb_to_recordset(:'added') as added (extension text, kind text, name text) \gexec
