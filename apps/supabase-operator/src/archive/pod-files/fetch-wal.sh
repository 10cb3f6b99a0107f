# The restore_command of a recovery: fetch-wal.sh NAME PATH PGBACKREST_COMMAND...
name=$1 path=$2
shift 2
# A live archive grows meanwhile. What came after the plan was made is left out, so that every attempt ends alike.
if [ "${#name}" = 24 ] && [ "$((0x${name#????????}))" -gt "$((0x$LAST_SEGMENT))" ]; then
  : >"$END_REACHED"
  exit 1
fi
"$@" archive-get "$name" "$path"
code=$?
[ "$code" -gt 1 ] || exit "$code"
# Postgres would take any lower code for the end of the archive, and finish without the rest.
: >"$FETCH_FAILED"
exit 255
