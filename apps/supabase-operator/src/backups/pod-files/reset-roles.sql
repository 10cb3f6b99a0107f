-- The image's first start gives roles grants and settings that the project may have taken away.
select format('revoke %s from %s granted by %s cascade', roleid::regrole, member::regrole, grantor::regrole)
from pg_auth_members where member::regrole::text !~ '^pg_' \gexec
select format('alter role %I reset all', rolname) from pg_roles where rolname !~ '^pg_' \gexec
-- An attempt that was cut off leaves every role a superuser, also one that the backup does not name. Role 10 is initdb's.
select format('alter role %I nosuperuser', rolname) from pg_roles where rolsuper and oid <> 10 and rolname <> current_user \gexec
