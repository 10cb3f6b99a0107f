# Fills a server from what import-read.sh has put in $FOLDER. What this server cannot have is left out and named, unless
# rows or a policy would be lost with it.
. "$(dirname "$0")/load-common.sh"

# Like `restore`, but it goes on after an error, and notes the entry with its cause.
restore_what_fits() {
  if restore "$@" --verbose --dbname postgres; then return; fi
  grep -q 'errors ignored on restore' "$HOME/restore.log" && ! grep '^pg_restore: error:' "$HOME/restore.log" | grep -qv 'ERROR:  ' ||
    restore_failed 'ERROR:  '
  awk '/^pg_restore: from TOC entry / { sub(/^[^;]*; [0-9]+ [0-9]+ /, ""); sub(/ (\(no owner\)|[^ ]*)$/, ""); entry = $0 }
    /^pg_restore: error: / && entry != "" { sub(/^.*ERROR:  /, ""); print entry ": " substr($0, 1, 200); entry = "" }' \
    "$HOME/restore.log" >"$HOME/failures"
  # Nothing is lost with an extension's table that this server has no extension for, or with a policy on one.
  lost=$(grep '^\(TABLE\|POLICY\|ROW SECURITY\) ' "$HOME/failures" | grep -v '^TABLE ATTACH ' | while IFS= read -r failure; do
    table=$(echo "$failure" | sed -n 's/.*: relation "[^.]*\.\(.*\)" does not exist$/\1/p; s/.*: schema "\(.*\)" does not exist$/\1/p')
    case ${failure%%: *} in "TABLE DATA "* | "ROW SECURITY "* | "POLICY "*) case "${failure%%: *} " in *" $table "*) continue ;; esac ;; esac
    echo "$failure"
  done | head -n 1)
  if [ -n "$lost" ] || grep -q 'No space left' "$HOME/failures"; then
    extensions=$(sed -n 's/^EXTENSION \([^:]*\):.*/\1/p' "$HOME/failures" | xargs)
    give_up "The import would lose ${lost:-$(grep -m1 'No space left' "$HOME/failures")}.${extensions:+ database.image lacks these extensions: $extensions.}"
  fi
  # Grants and comments on what was left out need no mention of their own.
  grep -v '^SCHEMA .* already exists$\|^COMMENT \|^ACL .*: \(type\|function\|relation\|schema\) .* does not exist$' "$HOME/failures" >>"$HOME/skipped" || true
}

cd "$FOLDER"
export PGDATABASE=template1
await_server
if ! is_loaded; then
  cp left-out.txt "$HOME/skipped"
  sql --file "$inputs/import-roles.sql" 2>"$HOME/roles.log" || try_again "$(grep -m1 'error\|ERROR' "$HOME/roles.log")"
  sed -n 's/.*NOTICE:  left out: //p' "$HOME/roles.log" >>"$HOME/skipped"
  sql --file "$inputs/import-database.sql" >/dev/null

  dump=database.dump
  divide_dump omissions.sql
  promote_roles
  restore_what_fits objects
  demote_roles
  (
    export PGDATABASE=postgres PGOPTIONS="$no_triggers"
    restore_what_fits grants
    sql --file defaults.sql
    sql --set ON_ERROR_STOP=0 --file omissions.sql 2>"$HOME/omissions.log"
    sed -n 's/.*ERROR:  /part of the GraphQL entry point: /p' "$HOME/omissions.log" >>"$HOME/skipped"
    [ ! -s "$HOME/views" ] || restore_what_fits views --enable-row-security
    verify census
    sql --file "$inputs/import-notes.sql" --file "$inputs/detach-copy.sql" >>"$HOME/skipped"
    sql --command analyze 2>/dev/null || true
  )
  mark_as_loaded
fi
drop_databases "datname = 'before_import'"
finish
