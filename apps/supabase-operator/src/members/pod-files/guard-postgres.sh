#!/bin/sh
# Patroni runs this in place of postgres. It recovers a crashed primary in single-user mode, which adds WAL to the old
# timeline. On a volume that has gone back in time, that WAL would pass for the rows that only the replicas have.
# Refused that, Patroni starts the member as a standby, which writes nothing.
[ "$1" != --single ] || [ ! -e /run/member/lacks-wal ] || exit 1
exec postgres "$@"
