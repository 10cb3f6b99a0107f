# A replica that is ahead has had other timelines hidden from it. Postgres must not give its new one a number of theirs.
for history in "$PGDATA"/foreign-timelines/*.history; do
  [ ! -e "$history" ] || mv "$history" "$PGDATA/pg_wal/" || exit 1
done

# For guard-rewind.sh. The agent sets it only at its next turn, by when a failover may have ended this term.
echo "$POD_NAME" >"$PGDATA/was-primary"
