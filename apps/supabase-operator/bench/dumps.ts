// SupabaseBackups and their restores, beside pg_dump and pg_restore by hand.
import { readFileSync } from 'node:fs';
import { tempFolder } from '@trimtab/testbed';
import { interleave, secondsOf } from '@trimtab/testbed/bench';
import {
  byHand,
  dump,
  fill,
  operator,
  remove,
  report,
  runInstance,
  runs,
  scale,
  timeCopy,
} from './database-cluster.ts';

/** The WAL of a load would still be on its way to the archive while the next thing is timed. */
const unarchived = { archive: { enabled: false } };

function operatorMebibytes(): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${operator.pid}/status`, 'utf8'))?.[1]) / 1024;
}

const restore = (rows: number, backup: string): Promise<number> =>
  timeCopy(rows, (name) => runInstance(name, { restoreFrom: { backup } }, unarchived));

async function measure(url: string, file: { DUMP: string }): Promise<void> {
  await byHand(url, 'pgbench --initialize --quiet --init-steps dt "$URL"');
  let backup = await dump('dumped');
  await restore(0, backup);
  const whenEmpty = operatorMebibytes();

  const size = await fill(url);
  const store =
    'pg_dump -Fc -Z1 -f "$DUMP" "$URL"; pg_restore -f /dev/null "$DUMP"; pg_dumpall -r -d "$URL"; sha256sum "$DUMP"; sync "$DUMP"';
  const backups = await interleave(
    {
      operator: () => secondsOf(async () => (backup = await dump('dumped'))),
      byHand: () => secondsOf(() => byHand(url, store, file)),
    },
    runs,
  );

  const rows = scale * 100_000;
  const load = `sha256sum "$DUMP"; other=\${URL/\\/postgres?//template1?}
    psql "$other" -c 'drop database postgres with (force)'; pg_restore --create -e -j2 -d "$other" "$DUMP"`;
  const restores = await interleave(
    {
      operator: () => restore(rows, backup),
      byHand: () => timeCopy(rows, async (name) => byHand(await runInstance(name, {}, unarchived), load, file)),
    },
    runs,
  );
  report.ratio(`Dump of ${size}`, 's', backups.operator, backups.byHand, { atMost: 1.5 });
  report.ratio("Restore of that dump, with the new instance's start", 's', restores.operator, restores.byHand, {
    atMost: 1.5,
  });
  const memory = "The operator's memory after those, against the same on an empty database";
  report.ratio(memory, 'MiB', [operatorMebibytes()], [whenEmpty], { atMost: 1.1 });
}

export async function measureDumps(): Promise<void> {
  const folder = tempFolder('dumps');
  await measure(await runInstance('dumped', {}, unarchived), { DUMP: `${folder.path}/dump` }).finally(folder.remove);
  await remove('dumped');
}
