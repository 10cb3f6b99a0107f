# What a restore and an import share. Each starts from nothing every time, so it can be cut off anywhere.
# shellcheck disable=SC2154 # The script that includes this file sets $dump.
. "$(dirname "$0")/psql-common.sh"

# Ends the script with the first error in pg_restore's log that does not match $1. The rest of the log can quote a row.
restore_failed() {
  cause=$(grep 'error:' "$HOME/restore.log" | grep -v -m1 "$1" | cut -c1-500)
  # Only the server's refusal of a statement would come again. A lost connection has many wordings, so none is sought.
  case $cause in *'ERROR:  '*) give_up "A database could not be restored: $cause" ;; esac
  try_again "The restore was cut off. $cause"
}

# Restores the entries of $dump that the file $1 lists. Tablespaces are folders of the old server, which no backup has.
restore() {
  list=$1
  shift
  pg_restore --no-password --no-tablespaces --use-list "$HOME/$list" "$@" "$dump" 2>"$HOME/restore.log"
}

# Only a superuser can be given an event trigger or a foreign data wrapper, though Supabase's image lets any role keep
# one that it has made. That image also wants a superuser to own the function of an event trigger that a superuser makes.
# So all roles are superusers while the `objects` are made. The `grants` follow afterwards, because Postgres would record
# a superuser's grant as the owner's, and the role could not revoke it. Materialized `views` are computed last, with
# their owners' real rights. This writes those three lists of what $dump has. $1 is the file of its omissions.
divide_dump() {
  pg_restore --create --list "$dump" >"$HOME/contents"
  [ ! -s "$1" ] || sed -i '/ ACL graphql_public FUNCTION graphql(/d' "$HOME/contents"
  for list in objects grants views; do : >"$HOME/$list"; done
  awk -v home="$HOME" '{
    list = "objects"
    if ($4 == "ACL" && !($5 == "-" && $6 == "DATABASE")) list = "grants"
    if ($2 == 0 && $4 == "MATERIALIZED" && $6 == "DATA") list = "views"
    print >(home "/" list)
  }' "$HOME/contents"
}

promote_roles() {
  sql --command "select format('alter role %I nosuperuser;', rolname) from pg_roles where not rolsuper and rolname !~ '^pg_'" \
    >"$HOME/demote.sql"
  sql <<'SQL'
select format('alter role %I superuser', rolname) from pg_roles where not rolsuper and rolname !~ '^pg_' \gexec
SQL
}
demote_roles() { sql --file "$HOME/demote.sql"; }

# Drops the databases for which the condition $1 holds.
drop_databases() {
  sql <<SQL
select case when datistemplate then format('alter database %I is_template false', datname) end,
  format('drop database %I with (force)', datname)
from pg_database where datname not in ('template0', 'template1') and $1 \gexec
SQL
}

# Gives up unless $PGDATABASE has each line of the census $1, which was taken on the server that the data came from.
verify() {
  sql --command 'select array_agg(oid) from pg_class' | sed 's/^/\\set stored /' >"$HOME/stored.sql"
  sql --set with_extensions=true --file "$HOME/stored.sql" --file "$inputs/list-objects.sql" --file "$inputs/count-rows.sql" >"$HOME/census"
  awk 'NR == FNR { found[$0]; next } !($0 in found)' "$HOME/census" "$1" >"$HOME/lacking"
  [ -s "$HOME/lacking" ] || return 0
  examples=$(head -n 5 "$HOME/lacking" | tr '\n' ';' | sed 's/;$//; s/;/; /g')
  give_up "The loaded data is not the same as the source's. Database $PGDATABASE should have: $examples ($(wc -l <"$HOME/lacking") in all)."
}

# The mark keeps a late or repeated run from dropping what has been written since. Its further lines are the file `skipped`.
mark="shobj_description((select oid from pg_database where datname = 'template1'), 'pg_database')"
is_loaded() { [ "$(sql --command "select starts_with($mark, 'restored')")" = t ]; }
mark_as_loaded() {
  sql <<'SQL'
\set skipped `cat "$HOME/skipped"`
select format('comment on database template1 is %L', concat_ws(E'\n', 'restored', nullif(:'skipped', ''))) \gexec
SQL
}

# The result is the server's identifier, and then the mark's lines. Kubernetes keeps only 4096 bytes of it.
finish() {
  sql --command "select system_identifier || substr($mark, length('restored') + 1) from pg_control_system()" >"$HOME/outcome"
  LC_ALL=C awk '(bytes += length($0) + 1) < 3900 { print; next } { more++ } END { if (more) print "and " more " more" }' \
    "$HOME/outcome" >"$RESULT_FILE"
  exit
}
