#!/bin/sh
# Patroni runs this in place of pg_rewind, which discards the rows that the primary lacks. For a former primary that is the
# price of the failover. A replica has such rows only if the primary has gone back in time, and then it has the only copy.

# A clone copies the marks of its source, so each names its member.
has_mark() { [ -e "$PGDATA/$1" ] && read -r name <"$PGDATA/$1" && [ "$name" = "$POD_NAME" ]; }

# When --help fails, Patroni takes it that there is no pg_rewind, and stops trying.
! has_mark ahead-of-primary || exit 1
[ "$1" != --help ] || exec pg_rewind --help

if ! has_mark was-primary; then
  echo "$POD_NAME" >"$PGDATA/ahead-of-primary"
  echo 'This replica has WAL that the primary lacks, so it is not rewound.' >&2
  exit 1
fi
exec pg_rewind "$@"
