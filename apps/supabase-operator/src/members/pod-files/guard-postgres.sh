#!/bin/sh
# Patroni and the agent run this in place of postgres.

# Patroni recovers a crashed primary in single-user mode, which adds WAL to the old timeline. On a volume that has gone back
# in time, that WAL would pass for the rows that only the replicas have. Refused that, it starts a standby, which writes nothing.
[ "$1" != --single ] || [ ! -e /run/member/lacks-wal ] || exit 1

# An adopted release has Vault's root key on a volume that only one member can mount, so clones carry a copy. It must be in
# place before Postgres loads its libraries, since the image makes a random key when it finds none.
key=/etc/postgresql-custom/pgsodium_root.key
copy=$PGDATA/root.key
umask 077
if [ -n "${SHARES_ROOT_KEY:-}" ]; then
  [ ! -s "$key" ] || [ -s "$copy" ] || [ ! -e "$PGDATA/PG_VERSION" ] || cp "$key" "$copy" || exit 1
elif [ -s "$copy" ] && [ ! -s "$key" ]; then
  cp "$copy" "$key" || exit 1
fi

exec postgres "$@"
