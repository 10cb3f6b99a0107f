# What the scripts beside this file share. They run in Postgres' image, whose shell and commands may be BusyBox's.
#   FOLDER       the backup's folder: in the volume, or in scratch space on its way to or from a bucket
#   HOME         scratch space
#   RESULT_FILE  what a script writes there reaches the operator
# shellcheck disable=SC2034 # The scripts that include this file use its variables.
set -eu
inputs=$(dirname "$0")

# Trying again cannot help. The Job's failure policy knows this exit code.
give_up() { echo "$1" >&2; exit "$HOPELESS_EXIT_CODE"; }
try_again() { echo "$1" >&2; exit 1; }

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

require_checksum() {
  cd "$FOLDER" && [ -s SHA256SUMS ] || give_up 'There is no whole backup at this location: SHA256SUMS is missing.'
  found=$(sha256sum <SHA256SUMS | cut -d' ' -f1)
  [ -z "$CHECKSUM" ] || [ "sha256:$found" = "$CHECKSUM" ] ||
    give_up 'The backup is damaged: SHA256SUMS is not the one that was written.'
}

require_intact() {
  for name; do
    grep "  $name\$" SHA256SUMS | sha256sum -c >/dev/null 2>&1 ||
      give_up "The backup is damaged: $name is missing or has changed."
  done
}
