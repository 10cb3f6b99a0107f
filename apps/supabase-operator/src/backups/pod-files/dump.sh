# Stores every database, the roles and the keys in $FOLDER, as docs/supabase/backups.md describes.
. "$(dirname "$0")/psql-common.sh"

# A table that stays outside its extension loses nothing, so a failure here is no reason to do without the backup.
attach_tables() {
  [ ! -s "$HOME/attach.sql" ] || sql --file "$HOME/attach.sql" --file "$inputs/attach-tables.sql" || true
}

# A table that ALTER TABLE or TRUNCATE rewrites after the snapshot, and before pg_dump has locked it, is dumped as empty.
# This prints each table that has a new file, no rows in the dump $1, and rows now.
find_rewritten() {
  rewritten=$(in_snapshot --command "select oid from pg_class where relfilenode not in (0, pg_relation_filenode(oid))")
  for table in $rewritten; do
    grep "^[0-9]*; 0 $table TABLE DATA " "$HOME/contents" >"$HOME/entry" || continue
    pg_restore --use-list "$HOME/entry" --file - "$1" | grep -m1 -A1 ' FROM stdin;$' | grep -qxF '\.' || continue
    echo "select array_agg(oid) as stored from pg_class where oid <> $table \\gset" |
      sql --file - --file "$inputs/find-left-out.sql"
  done
}

# Stores the database $PGDATABASE as $1.dump and $1.sql, and notes each table with rows that is in neither.
dump_database() {
  # pg_dump skips whatever belongs to an extension, such as each queue of pgmq. So the tables that were added to one
  # leave it until the snapshot is taken. The restore adds them again with the same SQL.
  sql --command 'set search_path = pg_catalog' --file "$inputs/find-added-tables.sql" \
    --file "$inputs/detach-tables.sql" >"$HOME/attach.sql"
  begin_snapshot
  [ -z "$snapshot" ] || attach_tables
  latecomers=$(in_snapshot --file "$inputs/find-added-tables.sql" --command '\echo :added')
  [ "$latecomers" = '[]' ] || try_again 'A table was added to an extension just as the backup began.'

  pg_dump --no-password ${snapshot:+--snapshot "$snapshot"} --format custom --compress 1 --file "$1.dump"
  [ -n "$snapshot" ] || attach_tables
  # Turning a dump back into SQL reads and unpacks every byte that was stored.
  pg_restore --file /dev/null "$1.dump"

  list_dump "$1.dump"
  in_snapshot --file "$HOME/stored.sql" --file "$inputs/dump-omissions.sql" >"$1.sql"
  [ ! -s "$HOME/attach.sql" ] || cat "$HOME/attach.sql" "$inputs/attach-tables.sql" >>"$1.sql"
  rm "$HOME/attach.sql"
  [ -s "$1.sql" ] || rm "$1.sql"
  in_snapshot --file "$HOME/stored.sql" --file "$inputs/find-left-out.sql" >>left-out.txt
  find_rewritten "$1.dump" >>left-out.txt
  [ "${CENSUS:-}" != true ] ||
    in_snapshot --file "$HOME/stored.sql" --file "$inputs/list-objects.sql" --file "$inputs/count-rows.sql" >"$1.census"
  end_snapshot
}

umask 077
export PGDATABASE=postgres PGOPTIONS="$no_triggers"
await_server
identifier=$(sql --command 'select system_identifier from pg_control_system()')
[ "$identifier" = "$SYSTEM_IDENTIFIER" ] || give_up "The server does not hold this instance's data."
# A limit of -2 marks what is left of a database whose removal was cut off.
wanted="from pg_database where datname not in ('template0', 'template1') and datconnlimit <> -2"
closed=$(sql --command "select string_agg(quote_ident(datname), ', ') $wanted and not datallowconn")
[ -z "$closed" ] ||
  give_up "Database $closed takes no connections, so it cannot be backed up. Set its allow_connections, or drop it."
empty_folder
mkdir "$FOLDER/databases"
cd "$FOLDER"
trap '[ $? = 0 ] || { empty_folder; attach_tables; }' EXIT

cp "$inputs/keys.json" keys.json
sql --command "select pg_read_file('$ROOT_KEY_FILE', 0, 64, true)" >vault-root-key
# Roles are dumped before and after, since a snapshot may name one that is made or dropped meanwhile.
pg_dumpall --no-password --roles-only >roles.sql
: >left-out.txt
databases=$(sql --command "select oid $wanted order by datname")
for oid in $databases; do
  PGDATABASE=$(PGDATABASE=postgres sql --command "select datname from pg_database where oid = $oid")
  [ -n "$PGDATABASE" ] || try_again 'A database was dropped during the backup.'
  dump_database "databases/$oid"
done
PGDATABASE=postgres
pg_dumpall --no-password --roles-only >>roles.sql
# The restore works from template1, and so cannot replace it.
if [ "$(sql --command "select datallowconn from pg_database where datname = 'template1'")" = t ]; then
  sql --dbname template1 --set 'stored={}' --file "$inputs/find-left-out.sql" >>left-out.txt
fi

version=$(sql --command "select split_part(current_setting('server_version'), ' ', 1)")
sql --set "known=$(cat "$inputs/manifest.json")" --set "version=$version" --set "oids=$databases" >manifest.json <<'SQL'
select :'known'::jsonb || jsonb_build_object('postgresVersion', :'version', 'databases', jsonb_object_agg(oid::text, datname))
from pg_database where oid::text = any (string_to_array(:'oids', E'\n'));
SQL

# The manifest is the last line, so that a list that was cut is noticed.
set -- databases/* left-out.txt roles.sql keys.json vault-root-key manifest.json
sha256sum "$@" >SHA256SUMS
sync . SHA256SUMS "$@"
size=$(wc -c SHA256SUMS "$@" | awk 'END { print $1 }')
# Kubernetes keeps only 4096 bytes of a result.
sql --set "size=$size" --set "checksum=sha256:$(sha256sum <SHA256SUMS | cut -d' ' -f1)" --set "version=$version" \
  --set "count=$(wc -l <left-out.txt)" --set "tables=$(head -n 10 left-out.txt)" >"$RESULT_FILE" <<'SQL'
select jsonb_strip_nulls(jsonb_build_object(
  'sizeBytes', :size, 'checksum', :'checksum', 'postgresVersion', :'version',
  'leftOut', case when :count > 0 then jsonb_build_object(
    'count', :count, 'tables', array(select left(name, 120) from unnest(string_to_array(:'tables', E'\n')) as name)
  ) end
));
SQL
