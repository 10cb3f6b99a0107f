# Fills a server from the backup in $FOLDER.
. "$(dirname "$0")/load-common.sh"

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

restore_database() {
  dump=$1 omissions=${1%.dump}.sql census=${1%.dump}.census
  divide_dump "$omissions"
  promote_roles
  if ! restore objects --create --exit-on-error --jobs 2 --dbname template1; then
    grep -q "$lacking" "$HOME/restore.log" || restore_failed '^$'
    # It begins again with one process, since the lines that several write to the log can run into each other.
    drop_databases 'oid = (select max(oid) from pg_database)'
    restore_rest objects --create --dbname template1
  fi
  demote_roles

  # The list of a dump's contents does not give every name as it is. This database is the one that was made last.
  name=$(sql --command 'select datname from pg_database order by oid desc limit 1')
  (
    # In an argument, the name could pass for a connection string.
    export PGDATABASE="$name" PGOPTIONS="$no_triggers"
    restore_rest grants --dbname ''
    [ ! -e "$omissions" ] || sql --file "$omissions"
    # Without this option, a view whose owner is subject to row-level security is an error.
    [ ! -s "$HOME/views" ] || restore_rest views --enable-row-security --dbname ''
    [ ! -e "$census" ] || verify "$census"
    # A dump has no statistics, and the first queries would be planned blindly.
    sql --command analyze 2>/dev/null || true
  )
}

restore_roles() {
  cp roles.sql "$HOME/roles.sql"
  if [ "${backup_major:-16}" -lt 16 ] && [ "$(own_major)" -ge 16 ]; then
    # From version 16, a grantor must itself hold the role that it grants, which older servers did not ask.
    sed -i '/^GRANT /s/ GRANTED BY .*;$/;/' "$HOME/roles.sql"
    cat "$inputs/keep-role-rights.sql" >>"$HOME/roles.sql"
  fi
  # Roles and their passwords change in one transaction, or the script could not log in again.
  PGOPTIONS="$PGOPTIONS -c log_statement=none -c log_min_error_statement=panic -c pg_stat_statements.track=none" \
    sql --single-transaction --set ON_ERROR_STOP=0 --set ON_ERROR_ROLLBACK=on --set VERBOSITY=terse \
    --file "$inputs/reset-roles.sql" --file "$HOME/roles.sql" --file "$inputs/passwords.sql" >/dev/null 2>"$HOME/roles.log"
  cause=$(grep ERROR "$HOME/roles.log" | grep -v -m1 'already exists' | sed 's/.*ERROR: *//')
  [ -z "$cause" ] || give_up "The roles could not be restored: $cause"
}

require_checksum
# This runs in an image that the restored project chose, so it is not shown the keys of the project that was backed up.
# shellcheck disable=SC2046 # One word for each file. No name in a backup has a space.
require_intact roles.sql $(cut -d' ' -f3 SHA256SUMS | grep -vx keys.json) databases/*
backup_major=$(sed -n 's/.*"postgresVersion": *"\([0-9]*\).*/\1/p' manifest.json 2>/dev/null || true)
[ "${backup_major:-0}" -le "$(own_major)" ] ||
  give_up "The backup is of PostgreSQL $backup_major, and this instance runs $(own_major). Give it a newer database.image."
export PGDATABASE=template1
await_server
if is_loaded; then finish; fi

drop_databases true
: >"$HOME/skipped"
restore_roles
for each in databases/*.dump; do restore_database "$each"; done
[ "$IS_COPY" != true ] || sql --dbname postgres --file "$inputs/detach-copy.sql"
mark_as_loaded
finish
