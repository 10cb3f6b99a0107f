import { rootKeyFile } from '../database/address.ts';
import { passwordsSql } from '../database/bootstrap-sql.ts';

/** Of the stored layout, which docs/supabase/backups.md describes. A change that an older reader would misread raises it. */
export const formatVersion = 1;

/** A script ends with this when trying again cannot help. */
export const hopelessExitCode = 65;

export const storePath = '/store';
export const inputsPath = '/inputs';

/** `$FOLDER` is the backup's folder: in the volume, or in scratch space on its way to or from a bucket. */
const prelude = String.raw`set -eu
give_up() { echo "$1" >&2; exit ${hopelessExitCode}; }
sql() { psql --no-psqlrc --quiet --no-password --no-align --tuples-only --set ON_ERROR_STOP=1 "$@"; }
await_server() {
  tries=0
  until pg_isready --quiet; do
    tries=$((tries + 1))
    [ $tries -lt 300 ] || { echo "Postgres at $PGHOST does not answer." >&2; exit 1; }
    sleep 1
  done
}
require_checksum() {
  cd "$FOLDER" && [ -s SHA256SUMS ] || give_up 'There is no whole backup at this location: SHA256SUMS is missing.'
  found=$(sha256sum <SHA256SUMS | cut -d' ' -f1)
  [ -z "$CHECKSUM" ] || [ "sha256:$found" = "$CHECKSUM" ] || give_up 'The backup is damaged: SHA256SUMS is not the one that was written.'
}
require_intact() {
  for name; do
    grep "  $name\$" SHA256SUMS | sha256sum -c >/dev/null 2>&1 || give_up "The backup is damaged: $name is missing or has changed."
  done
}`;

/**
 * Supabase makes its GraphQL entry point a member of an extension that does not create it. pg_dump then stores the
 * function's grants, on which a restore fails, and not the function. This prints the SQL that makes both.
 */
const graphqlEntrySql = String.raw`set search_path = pg_catalog;
select format(
  E'%2$s;\nalter function %1$s owner to %3$s;\nalter extension %4$I add function %1$s;\nrevoke all on function %1$s from public, %5$s;\n%6$s',
  entry.oid::regprocedure, pg_get_functiondef(entry.oid), proowner::regrole, extname,
  (select string_agg(oid::regrole::text, ', ') from pg_roles),
  (select string_agg(format('grant execute on function %s to %s%s;', entry.oid::regprocedure,
      case grantee when 0 then 'public' else grantee::regrole::text end, case when is_grantable then ' with grant option' end), E'\n')
    from aclexplode(coalesce(proacl, acldefault('f', proowner))))
) from pg_proc entry
  join pg_depend on (classid, objid, deptype) = ('pg_proc'::regclass, entry.oid, 'e')
  join pg_extension extension on extension.oid = refobjid
where pronamespace = to_regnamespace('graphql_public') and proname = 'graphql';`;

/**
 * Each dump is one snapshot of its database. Turning it back into SQL reads and unpacks every byte that was stored.
 * Roles are dumped before and after, since a snapshot may name one that is made or dropped meanwhile. The manifest is
 * the last line of the checksums, so that a list that was cut is noticed.
 */
export const dumpScript = String.raw`${prelude}
umask 077
export PGDATABASE=postgres
await_server
identifier=$(sql --command 'select system_identifier from pg_control_system()')
[ "$identifier" = "$SYSTEM_IDENTIFIER" ] || give_up "The server does not hold this instance's data."
wanted="from pg_database where datname not in ('template0', 'template1') and datconnlimit <> -2"
closed=$(sql --command "select string_agg(quote_ident(datname), ', ') $wanted and not datallowconn")
[ -z "$closed" ] || give_up "Database $closed takes no connections, so it cannot be backed up. Set its allow_connections, or drop it."
rm -rf "$FOLDER"
mkdir -p "$FOLDER/databases"
cd "$FOLDER"
trap '[ $? = 0 ] || rm -rf "$FOLDER"' EXIT

cp ${inputsPath}/keys.json keys.json
sql --command "select pg_read_file('${rootKeyFile}', 0, 64, true)" >vault-root-key
pg_dumpall --no-password --roles-only >roles.sql
databases=$(sql --command "select oid $wanted")
for oid in $databases; do
  name=$(sql --command "select datname from pg_database where oid = $oid")
  PGDATABASE=$name pg_dump --no-password --format custom --compress 1 --file "databases/$oid.dump"
  pg_restore --file /dev/null "databases/$oid.dump"
  PGDATABASE=$name sql >"databases/$oid.sql" <<'SQL'
${graphqlEntrySql}
SQL
  [ -s "databases/$oid.sql" ] || rm "databases/$oid.sql"
done
pg_dumpall --no-password --roles-only >>roles.sql
version=$(sql --command "select split_part(current_setting('server_version'), ' ', 1)")
sql --set "known=$(cat ${inputsPath}/manifest.json)" --set "version=$version" --set "oids=$databases" >manifest.json <<'SQL'
select :'known'::jsonb || jsonb_build_object('postgresVersion', :'version', 'databases', jsonb_object_agg(oid::text, datname))
from pg_database where oid::text = any (string_to_array(:'oids', E'\n'));
SQL

sha256sum databases/* roles.sql keys.json vault-root-key manifest.json >SHA256SUMS
sync . SHA256SUMS $(cut -d' ' -f3 SHA256SUMS)
size=$(wc -c SHA256SUMS $(cut -d' ' -f3 SHA256SUMS) | awk 'END { print $1 }')
printf '{"sizeBytes":%s,"checksum":"sha256:%s","postgresVersion":"%s"}' \
  "$size" "$(sha256sum <SHA256SUMS | cut -d' ' -f1)" "$version" >/dev/termination-log`;

/** The longest that the keys of a backup can be. */
export const padBytes = 32 * 1024;

/**
 * Prints the manifest and the keys, for the operator to read from the pod's log. Each byte is first added to one of a
 * random pad that only this Job and the operator have, so the log tells nothing to anyone else.
 */
export const inspectScript = String.raw`${prelude}
format=$(sed -n 's/.*"formatVersion": *\([0-9]*\).*/\1/p' "$FOLDER/manifest.json" 2>/dev/null || true)
[ "0$format" -le ${formatVersion} ] || give_up "The backup has format version $format, and this operator reads ${formatVersion}. Upgrade the operator."
require_checksum
require_intact manifest.json keys.json vault-root-key
major=$(pg_restore --version | sed 's/[^0-9]*\([0-9]*\).*/\1/')
needed=$(sed -n 's/.*"postgresVersion": *"\([0-9]*\).*/\1/p' manifest.json)
[ "0$needed" -le "$major" ] || give_up "The backup is of PostgreSQL $needed, and this instance runs $major. Give it a newer database.image."
{ cat manifest.json; printf '\0'; cat keys.json; printf '\0'; cat vault-root-key; } | od -An -v -tu1 |
  awk 'NR == FNR { pad[NR] = $1; next }
    { for (i = 1; i <= NF; i++) { if (!(++n in pad)) exit 1; printf "%02x", ($i + pad[n]) % 256 } }
    END { print "" }' ${inputsPath}/pad - || give_up 'The manifest and the keys are too long.'`;

/**
 * Starts from nothing each time, so it can be cut off anywhere. The mark at its end keeps a late or repeated run from
 * dropping what has been written since. Roles and their passwords change in one transaction, or it could not log in again.
 */
export const loadScript = String.raw`${prelude}
require_checksum
require_intact roles.sql $(cut -d' ' -f3 SHA256SUMS) databases/*
export PGDATABASE=template1
await_server
mark=$(sql --command "select shobj_description(oid, 'pg_database') from pg_database where datname = 'template1'")
finish() { sql --command 'select system_identifier from pg_control_system()' >/dev/termination-log; exit; }
[ "$mark" != restored ] || finish

sql <<'SQL'
select case when datistemplate then format('alter database %I is_template false', datname) end,
  format('drop database %I with (force)', datname)
from pg_database where datname not in ('template0', 'template1') \gexec
SQL
# The image's first start gives roles grants and settings that the project may have taken away.
cat >/tmp/reset.sql <<'SQL'
select format('revoke %s from %s granted by %s cascade', roleid::regrole, member::regrole, grantor::regrole)
from pg_auth_members where member::regrole::text !~ '^pg_' \gexec
select format('alter role %I reset all', rolname) from pg_roles where rolname !~ '^pg_' \gexec
SQL
cat >/tmp/passwords.sql <<'SQL'
${passwordsSql}
SQL
PGOPTIONS='-c log_statement=none -c log_min_error_statement=panic -c pg_stat_statements.track=none' \
  sql --single-transaction --set ON_ERROR_STOP=0 --set ON_ERROR_ROLLBACK=on --set VERBOSITY=terse \
  --file /tmp/reset.sql --file roles.sql --file /tmp/passwords.sql >/dev/null 2>/tmp/roles.log
if grep ERROR /tmp/roles.log | grep -v 'already exists' >&2; then give_up 'The roles could not be restored.'; fi

for dump in databases/*.dump; do
  entry=$(dirname "$dump")/$(basename "$dump" .dump).sql
  pg_restore --create --list "$dump" >/tmp/contents
  [ ! -e "$entry" ] || sed -i '/ ACL graphql_public FUNCTION graphql(/d' /tmp/contents
  if ! pg_restore --no-password --create --exit-on-error --jobs 2 --use-list /tmp/contents --dbname template1 "$dump" 2>/tmp/restore.log; then
    # The rest of the log can quote a row.
    cause=$(grep -m1 'error:' /tmp/restore.log | cut -c1-500)
    # With no error of its own, or one about a worker or the server, it was cut off.
    case $cause in '' | *'worker process'*) echo "The restore was cut off. $cause" >&2; exit 1 ;; esac
    if grep -qi 'connection\|server closed' /tmp/restore.log; then echo "$cause" >&2; exit 1; fi
    give_up "A database could not be restored: $cause"
  fi
  [ ! -e "$entry" ] || PGDATABASE=$(sed -n 's/^; *dbname: //p' /tmp/contents) sql --file "$entry"
done
# A copy must not do the project's scheduled work a second time.
sql --dbname postgres --set "is_copy=$IS_COPY" <<'SQL'
select 'update cron.job set active = false' where :is_copy and to_regclass('cron.job') is not null \gexec
SQL
sql --command "comment on database template1 is 'restored'"
finish`;

/** `$REMOTE` is the backup's folder in the bucket. */
export const transferScripts = {
  // The checksums go last, since they mark a copy as whole.
  upload: `set -e
rclone sync --exclude /SHA256SUMS --delete-excluded --delete-before "$FOLDER" "$REMOTE"
rclone check --download --exclude /SHA256SUMS "$FOLDER" "$REMOTE"
rclone copyto "$FOLDER/SHA256SUMS" "$REMOTE/SHA256SUMS"
rclone check --download --include /SHA256SUMS "$FOLDER" "$REMOTE"`,
  download: 'mkdir -p "$FOLDER" && exec rclone copy "$REMOTE" "$FOLDER"',
  'download-keys': 'mkdir -p "$FOLDER" && exec rclone copy --max-depth 1 --max-size 1M "$REMOTE" "$FOLDER"',
  remove: 'exec rclone delete "$REMOTE"',
};

export const removeScript = 'exec rm -rf "$FOLDER"';
