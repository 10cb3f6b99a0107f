// Base backups and restores from the archive, beside pgBackRest by hand and beside a restore from a dump.
import { equal, ok } from 'node:assert/strict';
import { kinds, SecretData } from '@trimtab/reconcile-kit';
import { interleave, secondsOf } from '@trimtab/testbed/bench';
import { SupabaseArchive } from '../src/api/supabase-archive.ts';
import { serverNameOf } from '../src/archive/archives.ts';
import { archiveAll, askArchiver, type Asked } from '../src/archive/requests.ts';
import { readServerSecret } from '../src/archive/server-secret.ts';
import {
  byHand,
  client,
  dump,
  fill,
  inMember,
  remove,
  report,
  runInstance,
  runs,
  scale,
  timeCopy,
  untilRecoverable,
} from './database-cluster.ts';
import { until } from './operator-process.ts';

const source = 'archived';
const rows = scale * 100_000;

/** The operator's options, on a folder in the pod. */
const pgbackrest =
  '/tools/bin/pgbackrest --no-config --stanza=db --repo1-path=/tmp/by-hand --lock-path=/tmp/by-hand-locks --log-level-file=off';
const primary = '--pg1-path="$PGDATA" --pg1-socket-path="$PGHOST" --pg1-user=supabase_admin';
const backUpByHand = `${pgbackrest} backup ${primary} --type=full --no-archive-check --start-fast \
  --repo1-bundle --repo1-block --repo1-retention-full=1 --compress-type=zst --compress-level=1 --process-max=2`;
/** The one segment of WAL that it needs comes from the archive. */
const restoreByHand = `export PGDATA=/tmp/restored; mkdir -m 700 $PGDATA
  ${pgbackrest} restore --pg1-path=$PGDATA --process-max=2 --type=immediate --target-action=promote --archive-mode=off \
    --recovery-option='restore_command=/tools/bin/pgbackrest --config=/etc/archive/pgbackrest.conf --stanza=db --pg1-path=/tmp/restored archive-get %f %p'
  echo "port = 5433
    hot_standby = off" >$PGDATA/postgresql.conf
  echo 'local all all trust' >$PGDATA/pg_hba.conf
  pg_ctl start --no-wait --log=/tmp/restored.log --options="-k $PGHOST"
  for try in $(seq 6000); do ! pg_isready --quiet --port=5433 || break; sleep 0.1; done`;
const checkByHand = `psql --port=5433 --username=supabase_admin -Atc 'select count(*) from pgbench_accounts'
  pg_ctl stop --silent --mode=immediate --pgdata=/tmp/restored; rm -r /tmp/restored`;

async function archiveOfSource(): Promise<SupabaseArchive> {
  const archive = (await client.list(SupabaseArchive)).find(({ spec }) => spec.instanceRef.name === source);
  ok(archive);
  return archive;
}

async function archiverOfSource(): Promise<Asked> {
  const { spec } = await archiveOfSource();
  const secret = readServerSecret(
    new SecretData(await client.get(kinds.Secret, { namespace: spec.store.namespace, name: serverNameOf(spec) })),
  );
  ok(secret);
  return { client, secret, pod: await client.get(kinds.Pod, { namespace: spec.projectNamespace, name: 'db-0-0' }) };
}

/** Asks as the operator does when one is due. The archiver times it. */
async function baseBackup(archiver: Asked, type: 'full' | 'incr'): Promise<{ seconds: number; storedBytes: number }> {
  const lastStored = async (): Promise<NonNullable<SupabaseArchive['status']>['lastBaseBackup']> =>
    (await archiveOfSource()).status?.lastBaseBackup;
  await until(() => archiveAll(archiver));
  const before = await lastStored();
  await askArchiver(archiver, type);
  await until(async () => (await lastStored())?.label !== before?.label, 1000);
  await until(async () => !(await isBusy(archiver)), 500);
  const [state, stored] = [await askArchiver(archiver), await lastStored()];
  ok('lastBackup' in state && state.lastBackup && state.lastBackup.error === undefined && stored);
  return { seconds: state.lastBackup.seconds, storedBytes: stored.storedBytes };
}

async function isBusy(archiver: Asked): Promise<boolean> {
  const state = await askArchiver(archiver);
  return 'error' in state || state.isBackingUp;
}

async function timeRestoreByHand(): Promise<number> {
  const starting = await secondsOf(() => runInstance('empty', {}));
  await remove('empty');
  const restoring = await secondsOf(() => inMember(source, restoreByHand));
  equal(await inMember(source, checkByHand), String(rows));
  console.error(`  of which pgBackRest and the replay: ${restoring.toPrecision(4)}`);
  return starting + restoring;
}

export async function measureRecovery(): Promise<void> {
  const url = await runInstance(source, {});
  await untilRecoverable(source);
  const size = await fill(url);
  const archiver = await archiverOfSource();
  await inMember(source, `${pgbackrest} stanza-create ${primary}`);
  const fullBytes: number[] = [];
  async function full(): Promise<number> {
    const { seconds, storedBytes } = await baseBackup(archiver, 'full');
    fullBytes.push(storedBytes);
    return seconds;
  }
  const backups = await interleave(
    { operator: full, byHand: () => secondsOf(() => inMember(source, backUpByHand)) },
    runs,
  );

  await until(() => archiveAll(archiver));
  const backup = await dump(source);
  const restores = await interleave(
    {
      operator: () => timeCopy(rows, (name) => runInstance(name, { restoreFrom: { instance: source } })),
      byHand: timeRestoreByHand,
      fromDump: () =>
        timeCopy(rows, (name) => runInstance(name, { restoreFrom: { backup } }, { archive: { enabled: false } })),
    },
    runs,
  );

  await byHand(url, `psql "$URL" -c 'update pgbench_accounts set abalance = abalance + 1 where aid <= ${rows / 100}'`);
  const { storedBytes } = await baseBackup(archiver, 'incr');
  await remove(source);

  const inMebibytes = (bytes: number): number => bytes / 2 ** 20;
  report.ratio(`Full base backup of ${size}`, 's', backups.operator, backups.byHand, { atMost: 1.25 });
  report.ratio("Restore from the archive, with the new instance's start", 's', restores.operator, restores.byHand, {
    atMost: 1.25,
  });
  report.ratio('The same, against a restore from a dump', 's', restores.operator, restores.fromDump, { atMost: 0.5 });
  const incremental = 'Stored after 1% of the rows have changed, against a full base backup';
  report.ratio(incremental, 'MiB', [inMebibytes(storedBytes)], fullBytes.map(inMebibytes), { atMost: 0.1 });
}
