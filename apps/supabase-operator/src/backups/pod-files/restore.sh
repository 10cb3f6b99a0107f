# Fills a server from the backup in $FOLDER. It starts from nothing each time, so it can be cut off anywhere.
. "$(dirname "$0")/backup-common.sh"

# Ends the script with the first error in pg_restore's log that does not match $1. The rest of the log can quote a row.
restore_failed() {
  cause=$(grep 'error:' "$HOME/restore.log" | grep -v -m1 "$1" | cut -c1-500)
  # With no error of its own, or one about a worker or the server, it was cut off.
  case $cause in '' | *'worker process'*) try_again "The restore was cut off. $cause" ;; esac
  if grep -qi 'connection\|server closed' "$HOME/restore.log"; then try_again "$cause"; fi
  give_up "A database could not be restored: $cause"
}

# Restores the entries of $dump that the file $1 lists. Tablespaces are folders of the old server, which no backup has.
restore() {
  list=$1
  shift
  pg_restore --no-password --no-tablespaces --use-list "$HOME/$list" "$@" "$dump" 2>"$HOME/restore.log"
}

# A backup may lack tables, as older ones lack all queues, and hold views, functions and grants that depend on those.
lacking='ERROR:  \(relation\|type\|function\) .* does not exist'

# Like `restore`, but an entry that needs what the backup lacks is skipped, and noted in the file `skipped`.
restore_rest() {
  if restore "$@" --verbose; then return; fi
  grep -q 'errors ignored on restore' "$HOME/restore.log" && ! grep 'error:' "$HOME/restore.log" | grep -qv "$lacking" ||
    restore_failed "$lacking"
  awk 'NR == FNR { if ($0 ~ /^pg_restore: from TOC entry /) failed[$5] = 1; next }
    $1 in failed { sub(/^[0-9]+; [0-9]+ [0-9]+ /, ""); sub(/ [^ ]*$/, ""); print }' \
    "$HOME/restore.log" "$HOME/contents" >>"$HOME/skipped"
  # Without a table, stored rows would be lost. Without a policy, rows could be open to more roles than they were.
  if grep -v '^TABLE ATTACH ' "$HOME/skipped" | grep -q '^\(TABLE\|POLICY\) '; then restore_failed '^$'; fi
}

# Drops the databases for which the condition $1 holds.
drop_databases() {
  sql <<SQL
select case when datistemplate then format('alter database %I is_template false', datname) end,
  format('drop database %I with (force)', datname)
from pg_database where datname not in ('template0', 'template1') and $1 \gexec
SQL
}

# Only a superuser can be given an event trigger or a foreign data wrapper, though Supabase's image lets any role keep
# one that it has made. That image also wants a superuser to own the function of an event trigger that a superuser makes.
# So all roles are superusers while the objects are made. Grants follow afterwards, because Postgres would record a
# superuser's grant as the owner's, and the role could not revoke it. Materialized views are computed last, with their
# owners' real rights.
restore_database() {
  dump=$1
  pg_restore --create --list "$dump" >"$HOME/contents"
  omissions=${dump%.dump}.sql
  [ ! -e "$omissions" ] || sed -i '/ ACL graphql_public FUNCTION graphql(/d' "$HOME/contents"
  for list in objects grants views; do : >"$HOME/$list"; done
  awk -v home="$HOME" '{
    list = "objects"
    if ($4 == "ACL" && !($5 == "-" && $6 == "DATABASE")) list = "grants"
    if ($2 == 0 && $4 == "MATERIALIZED" && $6 == "DATA") list = "views"
    print >(home "/" list)
  }' "$HOME/contents"

  sql --command "select format('alter role %I nosuperuser;', rolname) from pg_roles where not rolsuper and rolname !~ '^pg_'" \
    >"$HOME/demote.sql"
  sql <<'SQL'
select format('alter role %I superuser', rolname) from pg_roles where not rolsuper and rolname !~ '^pg_' \gexec
SQL
  if ! restore objects --create --exit-on-error --jobs 2 --dbname template1; then
    grep -q "$lacking" "$HOME/restore.log" || restore_failed '^$'
    # It begins again with one process, since the lines that several write to the log can run into each other.
    drop_databases 'oid = (select max(oid) from pg_database)'
    restore_rest objects --create --dbname template1
  fi
  sql --file "$HOME/demote.sql"

  # The list of a dump's contents does not give every name as it is. This database is the one that was made last.
  name=$(sql --command 'select datname from pg_database order by oid desc limit 1')
  (
    # In an argument, the name could pass for a connection string.
    export PGDATABASE="$name" PGOPTIONS="$no_triggers"
    restore_rest grants --dbname ''
    [ ! -e "$omissions" ] || sql --file "$omissions"
    # Without this option, a view whose owner is subject to row-level security is an error.
    [ ! -s "$HOME/views" ] || restore_rest views --enable-row-security --dbname ''
  )
}

require_checksum
# shellcheck disable=SC2046 # One word for each file. No name in a backup has a space.
require_intact roles.sql $(cut -d' ' -f3 SHA256SUMS) databases/*
export PGDATABASE=template1
await_server
# The mark keeps a late or repeated run from dropping what has been written since. Its further lines name what was
# skipped, and follow the server's identifier in the result.
mark="shobj_description((select oid from pg_database where datname = 'template1'), 'pg_database')"
finish() {
  sql --command "select system_identifier || substr($mark, length('restored') + 1) from pg_control_system()" >"$RESULT_FILE"
  exit
}
[ "$(sql --command "select starts_with($mark, 'restored')")" != t ] || finish

drop_databases true
: >"$HOME/skipped"
# Roles and their passwords change in one transaction, or the script could not log in again.
PGOPTIONS="$PGOPTIONS -c log_statement=none -c log_min_error_statement=panic -c pg_stat_statements.track=none" \
  sql --single-transaction --set ON_ERROR_STOP=0 --set ON_ERROR_ROLLBACK=on --set VERBOSITY=terse \
  --file "$inputs/reset-roles.sql" --file roles.sql --file "$inputs/passwords.sql" >/dev/null 2>"$HOME/roles.log"
if grep ERROR "$HOME/roles.log" | grep -v 'already exists' >&2; then give_up 'The roles could not be restored.'; fi

for each in databases/*.dump; do restore_database "$each"; done
# A copy must not do the project's scheduled work a second time.
sql --dbname postgres --set "is_copy=$IS_COPY" <<'SQL'
select 'update cron.job set active = false' where :is_copy and to_regclass('cron.job') is not null \gexec
SQL
# Kubernetes keeps only 4096 bytes of a result, and a character can take four.
sql --set "skipped=$(head -n 200 "$HOME/skipped")" <<'SQL'
select format('comment on database template1 is %L', concat_ws(
  E'\n', 'restored', nullif(left(:'skipped', 900), ''), case when length(:'skipped') > 900 then 'and more' end
)) \gexec
SQL
finish
