// Base backups and restores from the archive, beside pgBackRest by hand and beside a restore from a dump.
import { equal } from 'node:assert/strict';
import { interleave, secondsOf } from '@trimtab/testbed/bench';
import { archiveAll } from '../src/archive/requests.ts';
import { archiverOf, baseBackup } from './base-backup.ts';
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
import { backUpByHand, checkByHand, restoreByHand, setUpByHand } from './pgbackrest-by-hand.ts';

const source = 'archived';
const rows = scale * 100_000;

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
  const archiver = await archiverOf(client, source);
  await inMember(source, setUpByHand);
  const fullBytes: number[] = [];
  async function full(): Promise<number> {
    const { seconds, storedBytes } = await baseBackup(client, source, 'full');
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
  const { storedBytes } = await baseBackup(client, source, 'incr');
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
