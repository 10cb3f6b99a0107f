# What the scripts share that run in Postgres' image.
# shellcheck disable=SC2034 # The scripts that include this file use its variables.
. "$(dirname "$0")/backup-common.sh"

# A project may have given its database or this role settings that would stop the work, or change what its SQL means.
export PGOPTIONS='-c statement_timeout=0 -c lock_timeout=0 -c default_transaction_read_only=off -c standard_conforming_strings=on'
# With these options, a session fires none of the project's triggers or event triggers.
no_triggers="$PGOPTIONS -c session_replication_role=replica"

sql() { psql --no-psqlrc --quiet --no-password --no-align --tuples-only --set ON_ERROR_STOP=1 "$@"; }

await_server() {
  tries=0
  until pg_isready --quiet; do
    tries=$((tries + 1))
    [ $tries -lt 300 ] || try_again "Postgres at $PGHOST does not answer."
    sleep 1
  done
}

# The major version of this image's programs.
own_major() { pg_restore --version | sed 's/[^0-9]*\([0-9]*\).*/\1/'; }

# Begins a transaction in a session of its own, which lasts until `end_snapshot` or this script's end.
# To share its snapshot, the server must write a file. If its disk is full, $snapshot is empty and the backup goes on.
begin_snapshot() {
  rm -f "$HOME/requests" "$HOME/answers"
  mkfifo "$HOME/requests" "$HOME/answers"
  sql <"$HOME/requests" >"$HOME/answers" &
  exec 3>"$HOME/requests" 4<"$HOME/answers"
  cat "$inputs/hold-snapshot.sql" >&3
  read -r snapshot <&4 || snapshot=
}
end_snapshot() { exec 3>&- 4<&-; wait; }

in_snapshot() {
  sql --command "begin isolation level repeatable read; ${snapshot:+set transaction snapshot '$snapshot'}" \
    --command 'set search_path = pg_catalog; set statement_timeout = 0' "$@"
}

# Lists the dump $1 in the file `contents`, and writes `stored.sql`, which sets :stored to the tables whose rows it has.
list_dump() {
  pg_restore --list "$1" >"$HOME/contents"
  awk 'BEGIN { printf "\\set stored {0" } $4 == "TABLE" && $5 == "DATA" && $2 == 0 { printf ",%s", $3 } END { print "}" }' \
    "$HOME/contents" >"$HOME/stored.sql"
}
