# Reads another server's database into $FOLDER, with whatever rights the login has. It writes nothing to that server.
# With the argument `check`, it only finds out whether that can be done, and its result is the server's version.
. "$(dirname "$0")/psql-common.sh"

# A pooler may refuse options that it does not know, so only those of the URL are sent.
PGOPTIONS=${SOURCE_OPTIONS:-}
if ! version=$(sql --command "select split_part(current_setting('server_version'), ' ', 1)" 2>"$HOME/login.log"); then
  cause=$(grep -m1 'FATAL\|ERROR' "$HOME/login.log") || try_again "$(head -n 1 "$HOME/login.log")"
  case $cause in *authentication* | *'does not exist'* | *'not found'* | *pg_hba*) give_up "${cause#psql: error: }" ;; esac
  try_again "$cause"
fi
[ "${version%%[!0-9]*}" -le "$(own_major)" ] ||
  give_up "The source runs PostgreSQL $version, and this instance $(own_major). Give it a newer database.image."
[ "${version%%[!0-9]*}" -ge 11 ] || give_up "The source runs PostgreSQL $version, and an import needs 11 or newer."
if [ "${1:-}" = check ]; then echo "$version" >"$RESULT_FILE" && exit; fi

umask 077
empty_folder
cd "$FOLDER"
begin_snapshot
[ -n "$snapshot" ] || try_again 'The source could not share a snapshot.'
in_snapshot --file "$inputs/import-survey.sql"

set --
while IFS= read -r option; do set -- "$@" "$option"; done <options
pg_dump --no-password --snapshot "$snapshot" --no-subscriptions --format custom --compress 1 --file database.dump "$@"

list_dump database.dump
# Tables that the login cannot read have been named already, and pgmq's list of queues is of no use without them.
with_hidden() { in_snapshot --file "$HOME/stored.sql" --set "hidden=$(cat hidden)" --file "$inputs/import-hidden.sql" "$@"; }
with_hidden --file "$inputs/dump-omissions.sql" >omissions.sql
with_hidden --file "$inputs/find-left-out.sql" >"$HOME/left-out"
sed 's/^[^.]*\./rows of /; s/$/: it belongs to an extension or to Postgres/' "$HOME/left-out" >>left-out.txt
with_hidden --file "$inputs/count-rows.sql" >census
end_snapshot
