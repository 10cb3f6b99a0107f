# Compares storage.objects with the volume in $FILES. The result is the number of objects that have no whole file, and
# then the names of the first ten.
. "$(dirname "$0")/psql-common.sh"

export PGDATABASE=postgres
await_server
sql >"$HOME/objects" <<'SQL'
\set FETCH_COUNT 10000
select to_regclass('storage.objects') is not null as has_objects \gset
\if :has_objects
  select concat_ws(E'\t', coalesce(substring(metadata ->> 'size' from '^\d+$'), 'any'), regexp_replace(bucket_id || '/' || name, '[[:cntrl:]]', '?', 'g'), to_jsonb(objects) ->> 'version')
  from storage.objects order by bucket_id, name;
\endif
SQL
cd "$FILES"
# Below two folders that settings name, a file is <bucket>/<name>/<version>, or has -$v- before its version.
find . -mindepth 3 -type f -exec stat -c '%s %n' {} + >"$HOME/files"
LC_ALL=C awk -F '\t' 'FILENAME == ARGV[1] { size = $0; sub(/ .*/, "", size); sub(/^[^\/]*\/[^\/]*\/[^\/]*\//, ""); sub(/-\$v-/, "/"); sizes[$0] = size; next }
  { file = $3 == "" ? $2 : $2 "/" $3 }
  !(file in sizes) || $1 != "any" && $1 != sizes[file] { if (++missing <= 10) names = names "\n" substr($2, 1, 200) }
  END { print missing + 0 names }' "$HOME/files" "$HOME/objects" >"$RESULT_FILE"
