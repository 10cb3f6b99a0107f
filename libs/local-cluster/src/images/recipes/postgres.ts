import { ownFile } from '../../programs.ts';
import { accountFiles, type ImageRecipe, type Layer } from '../recipe.ts';
import { shellLayer } from './busybox.ts';
import { extensionsLayer } from './postgres-extensions.ts';

// Upstream's id for this user changes between tags, so nothing may count on this one.
const postgres = { uid: 105, gid: 106 };
const dataFolder = '/var/lib/postgresql/data';

const settings = `data_directory = '${dataFolder}'
hba_file = '/etc/postgresql/pg_hba.conf'
ident_file = '/etc/postgresql/pg_ident.conf'
listen_addresses = '*'
unix_socket_directories = '/var/run/postgresql'
password_encryption = scram-sha-256
shared_buffers = 128MB
shared_preload_libraries = 'pg_stat_statements'
wal_level = logical
max_wal_senders = 10
max_replication_slots = 5
max_slot_wal_keep_size = 4096
timezone = 'UTC'
log_timezone = 'UTC'
include_dir = '/etc/postgresql-custom/conf.d'
`;

/** As upstream: loopback is trusted, other hosts need a password, and no rule admits physical replication. */
const accessRules = `local all supabase_admin scram-sha-256
local all all peer map=supabase_map
host all all 127.0.0.1/32 trust
host all all ::1/128 trust
host all all 0.0.0.0/0 scram-sha-256
host all all ::0/0 scram-sha-256
`;

const entrypoint = `#!/bin/sh
set -eu
case "\${1:-}" in -*) set -- postgres "$@" ;; esac
[ "\${1:-}" = postgres ] || exec "$@"

if [ "$(id -u)" = 0 ]; then
  mkdir -p "$PGDATA"
  find "$PGDATA" /var/run/postgresql ! -user postgres -exec chown postgres:postgres {} +
  exec gosu postgres "$0" "$@"
fi
chmod 700 "$PGDATA" || true

if [ ! -s "$PGDATA/PG_VERSION" ]; then
  : "\${POSTGRES_PASSWORD:?must be set at the first start}"
  echo "$POSTGRES_PASSWORD" | initdb --username="$POSTGRES_USER" --pwfile=/dev/stdin --auth=scram-sha-256 \\
    --encoding=UTF8 --locale=C $INITDB_LOCALE \${POSTGRES_INITDB_ARGS:-}

  # This server has no TCP port, so no client takes a half-made database for a ready one.
  "$@" -c listen_addresses= &
  server=$!
  until pg_isready --quiet; do kill -0 $server && sleep 0.1 || exit; done
  (
    export PGUSER="$POSTGRES_USER" PGPASSWORD="$POSTGRES_PASSWORD" PGDATABASE=postgres
    for file in /docker-entrypoint-initdb.d/*; do
      case $file in
        *.sh) sh -e "$file" ;;
        *.sql) psql --no-psqlrc --set=ON_ERROR_STOP=1 --file="$file" ;;
      esac
    done
  )
  kill -INT $server
  wait $server
fi
exec "$@"
`;

const gosu = `#!/bin/sh
user=$1
shift
exec /usr/bin/setpriv --reuid="$user" --regid="$(id -g "$user")" --clear-groups "$@"
`;

const serverPrograms = ['postgres', 'initdb', 'pg_ctl', 'pg_controldata', 'pg_rewind', 'pg_waldump'];
const clientPrograms = ['psql', 'pg_isready', 'pg_dump', 'pg_dumpall', 'pg_restore', 'pg_basebackup', 'pg_receivewal'];
const otherPrograms = ['pg_verifybackup', 'pg_archivecleanup', 'pgbench', 'createdb', 'dropdb', 'vacuumdb', 'setpriv'];

export const serverLayer: Layer = {
  programs: [...serverPrograms, ...clientPrograms, ...otherPrograms],
  relocate: ['postgres', 'initdb'],
  toolchainFiles: [
    'lib/!(lib*).so',
    'lib/libpqwalreceiver.so',
    'share/{extension,timezonesets,tsearch_data,zoneinfo}',
    'share/{*.sql,*.sample,*.txt,postgres.bki}',
  ],
};

export const startUpLayer: Layer = {
  files: {
    ...accountFiles({ postgres }),
    '/etc/postgresql/postgresql.conf': settings,
    '/etc/postgresql/pg_hba.conf': accessRules,
    '/etc/postgresql/pg_ident.conf': 'supabase_map postgres postgres\n',
    '/usr/local/bin/docker-entrypoint.sh': entrypoint,
    '/usr/local/bin/gosu': gosu,
  },
  copies: { '/docker-entrypoint-initdb.d/supabase.sql': ownFile('images/recipes/postgres-first-start.sql') },
  folders: {
    '/etc/postgresql-custom': postgres,
    '/etc/postgresql-custom/conf.d': postgres,
    '/var/lib/postgresql': postgres,
    [dataFolder]: postgres,
    '/var/run/postgresql': postgres,
  },
};

/** Stands in for supabase/postgres, with its paths, superuser, start-up and access rules, on stock PostgreSQL. */
export const postgresImage: ImageRecipe = {
  names: ['supabase/postgres:17.6.1.136'],
  layers: [shellLayer, serverLayer, extensionsLayer, startUpLayer],
  entrypoint: ['docker-entrypoint.sh'],
  command: ['postgres', '-D', '/etc/postgresql'],
  env: {
    // Without it, initdb reads every zone file to find the machine's.
    TZ: 'UTC',
    INITDB_LOCALE: '--locale-provider=icu --icu-locale=en-US',
    PGDATA: dataFolder,
    PGHOST: '/var/run/postgresql',
    POSTGRES_USER: 'supabase_admin',
    POSTGRES_DB: 'postgres',
  },
  stopSignal: 'SIGINT',
};
