// Scripts that run beside an instance's first member.

/** The operator's options, on a folder in the pod. */
const pgbackrest =
  '/tools/bin/pgbackrest --no-config --stanza=db --repo1-path=/tmp/by-hand --lock-path=/tmp/by-hand-locks --log-level-file=off';
const primary = '--pg1-path="$PGDATA" --pg1-socket-path="$PGHOST" --pg1-user=supabase_admin';
export const setUpByHand = `${pgbackrest} stanza-create ${primary}`;
export const backUpByHand = `${pgbackrest} backup ${primary} --type=full --no-archive-check --start-fast \
  --repo1-bundle --repo1-block --repo1-retention-full=1 --compress-type=zst --compress-level=1 --process-max=2`;
/** The one segment of WAL that it needs comes from the archive. */
export const restoreByHand = `export PGDATA=/tmp/restored; mkdir -m 700 $PGDATA
  ${pgbackrest} restore --pg1-path=$PGDATA --process-max=2 --type=immediate --target-action=promote --archive-mode=off \
    --recovery-option='restore_command=/tools/bin/pgbackrest --config=/etc/archive/pgbackrest.conf --stanza=db --pg1-path=/tmp/restored archive-get %f %p'
  echo "port = 5433
    hot_standby = off" >$PGDATA/postgresql.conf
  echo 'local all all trust' >$PGDATA/pg_hba.conf
  pg_ctl start --no-wait --log=/tmp/restored.log --options="-k $PGHOST"
  for try in $(seq 6000); do ! pg_isready --quiet --port=5433 || break; sleep 0.1; done`;
export const checkByHand = `psql --port=5433 --username=supabase_admin -Atc 'select count(*) from pgbench_accounts'
  pg_ctl stop --silent --mode=immediate --pgdata=/tmp/restored; rm -r /tmp/restored`;
