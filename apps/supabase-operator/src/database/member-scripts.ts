import { postgresDataPath, rootKeyFile } from '../stack/database-address.ts';

/**
 * A `fenced` member runs no server, and tells how its last one ended. Only Jobs reach one that is `restoring` a backup,
 * or `closing` with its last.
 * The role is part of a member's pod, so it changes only with a new pod, and a StatefulSet never has two at once.
 */
export type MemberRole = 'primary' | 'replica' | 'fenced' | 'restoring' | 'closing';

/**
 * The container beside Postgres, which bootstraps it and reports on it. The operator reads its log by this name, and
 * members keep their pods when the operator is upgraded, so the name cannot change.
 */
export const sidecarName = 'steward';

export const dataLostExitCode = 90;
export const marksPath = '/var/lib/member';
export const filesPath = '/etc/bootstrap';
/** In a replica's data: it has rows that the primary lacks, and so is never cloned again. */
const aheadMark = `${postgresDataPath}/ahead-of-primary`;

/** Above this share of its volume, a primary is nearly full. */
export const fullestShare = 0.8;

export const runBootstrap = `psql --no-psqlrc --quiet --no-password --file ${filesPath}/bootstrap.sql`;

function byRole(branches: Record<string, string>): string {
  return `case $ROLE in\n${Object.entries(branches)
    .map(([role, script]) => `${role})\n${script}\n;;\n`)
    .join('')}esac`;
}

/** PID 1 ignores a signal that it does not trap, and a shell runs a trap only while it waits. */
const prelude = String.raw`trap 'exit 0' TERM INT
pause() { sleep "$1" & wait $!; }
sql() { psql --no-psqlrc --quiet --no-password --no-align --tuples-only --set ON_ERROR_STOP=1 "$@"; }
on_primary() { PGPASSWORD=$ROLE_PASSWORD sql "$PRIMARY dbname=postgres" --command "$1"; }
primary_is_ours() {
  [ "$(on_primary 'select system_identifier from pg_control_system() where not pg_is_in_recovery()')" = "$SYSTEM_IDENTIFIER" ]
}
keep_slot() {
  on_primary "select pg_create_physical_replication_slot('$SLOT', true)
    where not exists (select from pg_replication_slots where slot_name = '$SLOT')" >/dev/null
}`;

const dataFunctions = String.raw`data=${postgresDataPath}
control() { LC_ALL=C pg_controldata "$data" 2>/dev/null | sed -n "s/^$1: *//p"; }
data_is_ours() { [ -s "$data/PG_VERSION" ] && [ "$(control 'Database system identifier')" = "$SYSTEM_IDENTIFIER" ]; }
wipe() { rm -f "$data/standby.signal" && find "$data" -mindepth 1 -maxdepth 1 -exec rm -rf {} + || exit 1; }`;

/** The image would initialise an empty folder, and would never finish a first start that was cut off. */
const guardData = String.raw`if [ -n "$SYSTEM_IDENTIFIER" ]; then
  data_is_ours || { echo "The data of database system $SYSTEM_IDENTIFIER is not on this volume."; exit ${dataLostExitCode}; }
  rm -f ${aheadMark}
elif [ -e ${marksPath}/never-served ]; then
  wipe
elif [ ! -s "$data/PG_VERSION" ]; then
  touch ${marksPath}/never-served
fi`;

/** The old copy goes only once the primary is seen to have the right data. `standby.signal` marks a whole copy. */
const cloneIfNeeded = String.raw`echo >>/tmp/starts
found=$(control 'Database system identifier')
if [ -n "$found" ] && [ "$found" != "$SYSTEM_IDENTIFIER" ]; then
  echo "This volume holds another database system, $found. Delete its claim and this pod to have a replica cloned."
  exit ${dataLostExitCode}
fi
is_unfit() { [ -e /tmp/stuck ] || [ "$(wc -l </tmp/starts)" -gt 3 ] || [ ! -e "$data/standby.signal" ] || ! data_is_ours; }
if [ ! -e ${aheadMark} ] && is_unfit; then
  until primary_is_ours; do pause 2; done
  on_primary "select pg_drop_replication_slot(slot_name) from pg_replication_slots where slot_name = '$SLOT'" && keep_slot || exit 1
  wipe
  PGPASSWORD=$ROLE_PASSWORD pg_basebackup --dbname "$PRIMARY" --pgdata "$data" --slot "$SLOT" --checkpoint fast --no-manifest &
  wait $! && touch "$data/standby.signal" || exit 1
  rm -f /tmp/stuck /tmp/starts
fi
export PGPASSWORD="$ROLE_PASSWORD"
set -- "$@" -c "primary_slot_name=$SLOT" -c hot_standby=on`;

/** An adopted primary has Vault's root key in a volume that others cannot mount, so its clones bring a copy along. */
const startPostgres = String.raw`if [ -n "$SHARES_ROOT_KEY" ] && [ -e ${rootKeyFile} ]; then cp -p ${rootKeyFile} "$data/root.key"; fi
if [ ! -e ${rootKeyFile} ] && [ -e "$data/root.key" ]; then cp -p "$data/root.key" ${rootKeyFile}; fi
# A member streams only once its sidecar has compared it with the primary.
[ ! -e "$data/postgresql.auto.conf" ] || sed -i '/^primary_conninfo/d' "$data/postgresql.auto.conf"
# Older images have rules for every IPv4 address and none for IPv6.
sed '/^host.*[[:space:]]0\.0\.0\.0\/0[[:space:]]/{p;s|0\.0\.0\.0/0|::/0|;}' /etc/postgresql/pg_hba.conf >/tmp/pg_hba.conf
printf '\n%s\n' 'host replication supabase_replication_admin all scram-sha-256' >>/tmp/pg_hba.conf
exec docker-entrypoint.sh "$@" -c hba_file=/tmp/pg_hba.conf -c "max_slot_wal_keep_size=$WAL_KEEP_MB"`;

const reportLastEnd = String.raw`ended=unclean
data_is_ours || ended=lost
[ "$ended $(control 'Database cluster state')" != 'unclean shut down' ] || ended=clean
printf '{"ended":"%s","position":"%s"}\n' "$ended" "$(control 'Latest checkpoint location')"
while :; do pause 86400; done`;

/** Runs in Postgres' own container, at each of its starts, with the server's command line as arguments. */
const serverScript = [
  prelude,
  dataFunctions,
  byRole({ fenced: reportLastEnd, replica: cloneIfNeeded, 'primary|restoring|closing': guardData }),
  startPostgres,
];

/** The operator reads the last of these lines from the pod's log, so it needs no way into the database. */
const reportSql = `select jsonb_build_object(
  'systemIdentifier', (select system_identifier::text from pg_control_system()),
  'version', split_part(current_setting('server_version'), ' ', 1),
  'streaming', exists (select from pg_stat_wal_receiver where status = 'streaming'),
  'ahead', (pg_stat_file('${aheadMark}', true)).size is not null,
  'position', greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()),
  'sizeBytes', case when not pg_is_in_recovery() then (select sum(pg_database_size(oid)) from pg_database) end,
  'walBytes', case when not pg_is_in_recovery() then (select sum(size) from pg_ls_waldir()) end,
  'lagBytes', case when not pg_is_in_recovery() then (
    select jsonb_object_agg(slot_name, pg_current_wal_lsn() - coalesce(replay_lsn, restart_lsn))
    from pg_replication_slots left join pg_stat_replication on pid = active_pid where slot_name ~ '^member_[0-9]$'
  ) end
)`;

/** Drops the slots of former members, and on a nearly full volume those of absent ones that hold WAL back. */
const releaseSlotsSql = String.raw`select count(pg_drop_replication_slot(slot_name)) > 0 as dropped
from pg_replication_slots
where not active and slot_name ~ '^member_[0-9]$' and case
  when slot_name = any (string_to_array(:'spare', ' ')) then true
  when pg_current_wal_lsn() - restart_lsn > 32 * 1024 * 1024 then
    (select sum(pg_database_size(oid)) from pg_database) + (select sum(size) from pg_ls_waldir()) > ${fullestShare} * :volume_bytes
end \gset
\if :dropped
  checkpoint;
\endif`;

/** Each round reads its files afresh, since the kubelet keeps them current. */
const tendPrimary = String.raw`promote() { sql --command 'select pg_promote(true, 86400) where pg_is_in_recovery()' >/dev/null; }
promote && ${runBootstrap} && report || exit 1
touch /tmp/ready
while pause 10; do
  sql --set "spare=$(cat ${filesPath}/spare-slots)" --set "volume_bytes=$(cat ${filesPath}/volume-bytes)" \
    --file ${filesPath}/release-slots.sql --file ${filesPath}/report.sql
done 2>/dev/null`;

/** Run on a replica, it asks the primary whether it has the same WAL, up to where the replica has replayed it. */
const compareSql = String.raw`select lsn, bytes, coalesce((
  select jsonb_object_agg(name, md5(pg_read_binary_file('pg_wal/' || name, 0, bytes))) from pg_ls_waldir()
  where name ~* ('^.{8}' || lpad(to_hex(segment / 256), 8, '0') || lpad(to_hex(segment % 256), 8, '0') || '$')
), '{}') as sums
from pg_last_wal_replay_lsn() as lsn,
  lateral (select (lsn - '0/1'::pg_lsn)::bigint) as last (byte),
  lateral (select byte / 16777216, byte % 16777216 + 1) as place (segment, bytes) \gset
\connect -reuse-previous=off :primary
select case when :'lsn' > pg_current_wal_insert_lsn() or not (
  select bool_or(value = md5(pg_read_binary_file('pg_wal/' || key, 0, :bytes, true))) from jsonb_each_text(:'sums')
) then 'ahead' else 'behind' end;`;

/**
 * A primary that was put back from a snapshot would overwrite the WAL of a replica that has the only copy of the newest
 * rows. So a replica lets go of a primary that is away, and follows it again only if it has no history of its own.
 * One that then stands still for half a minute never will catch up, and is ended to be cloned.
 */
const tendReplica = String.raw`follow() { echo "alter system set primary_conninfo = :'to'; select pg_reload_conf()" | sql --set "to=$1" >/dev/null; }
compare() { PGPASSWORD=$ROLE_PASSWORD sql --set "primary=$PRIMARY user=supabase_admin dbname=postgres" --file ${filesPath}/compare.sql; }
report || exit 1
touch /tmp/ready
round=0 moved=$(date +%s) last= position=
while pause 2; do
  last=$position round=$((round + 1))
  position=$(sql --command "select case
    when (pg_stat_file('${aheadMark}', true)).size is not null then 'ahead'
    when exists (select from pg_stat_wal_receiver where status = 'streaming') then 'streaming'
    else pg_last_wal_replay_lsn()::text end") || { moved=$(date +%s); continue; }
  rm -f /tmp/starts
  [ "$last$position" = streamingstreaming ] && [ $((round % 15)) != 0 ] || report
  if [ "$position" = streaming ] || [ "$position" = ahead ]; then
    moved=$(date +%s)
  elif ! primary_is_ours; then
    follow ''
    moved=$(date +%s)
  elif [ "$position" != "$last" ] || ! side=$(compare); then
    moved=$(date +%s)
  elif [ "$side" = ahead ]; then
    follow '' && sql --command "copy (select) to '${aheadMark}'"
  elif ! keep_slot || ! follow "$PRIMARY"; then
    moved=$(date +%s)
  elif [ $(($(date +%s) - moved)) -ge 30 ]; then
    touch /tmp/stuck
    sql --command "copy (select) to program 'kill -QUIT 1'"
    moved=$(date +%s)
  fi
done 2>/dev/null`;

/** The restore drops and makes the databases, so nothing else may work in them. */
const admitRestore = String.raw`sql --dbname template1 <<'SQL' || exit 1
set log_statement = none;
\getenv password ROLE_PASSWORD
alter role supabase_admin password :'password';
SQL
touch /tmp/ready
while :; do pause 86400; done`;

/** Runs beside Postgres, and logs in over loopback, which the image trusts. Its first start is on no TCP port. */
const sidecarScript = [
  prelude,
  `report() { sql --file ${filesPath}/report.sql; }`,
  'until pg_isready --quiet; do pause 1; done',
  byRole({ 'primary|closing': tendPrimary, replica: tendReplica, restoring: admitRestore }),
];

/** They are files, not part of a pod's spec, so that a newer operator's scripts restart no database. */
export const memberScripts = {
  'server.sh': serverScript.join('\n'),
  [`${sidecarName}.sh`]: sidecarScript.join('\n'),
  'report.sql': reportSql,
  'release-slots.sql': releaseSlotsSql,
  'compare.sql': compareSql,
};
