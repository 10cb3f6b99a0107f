// What archiving and synchronous replication cost in transactions, and what the engine costs in memory.
import { kinds } from '@trimtab/reconcile-kit';
import { interleave } from '@trimtab/testbed/bench';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import {
  byHand,
  client,
  fill,
  inMember,
  node,
  remove,
  report,
  runInstance,
  runs,
  scale,
  small,
  untilRecoverable,
} from './database-cluster.ts';
import { until } from './operator-process.ts';

async function transactionsPerSecond(url: string): Promise<number> {
  const output = await byHand(url, `psql "$URL" -c checkpoint && pgbench --client 4 --time ${small ? 3 : 30} "$URL"`);
  return Number(/tps = ([\d.]+)/.exec(output)?.[1]);
}

/** The proportional set size of a container's Python programs, which counts what they share once. */
const pythonKibibytes = `for process in /proc/[0-9]*; do
  ! grep -qs 'libexec/python[3]' $process/cmdline || grep -s '^Pss:' $process/smaps_rollup || true; done`;

async function measureMemory(name: string): Promise<void> {
  const labelSelector = { matchLabels: { 'supacontrol.io/instance': name, 'app.kubernetes.io/component': 'archive' } };
  const [server] = await client.list(kinds.Pod, { namespace: 'supabase-backups', labelSelector });
  const inServer = [
    'exec',
    '--namespace=supabase-backups',
    server?.metadata.name ?? '',
    '--',
    'sh',
    '-c',
    pythonKibibytes,
  ];
  const mebibytes = (lines: string): number[] => [
    (lines.match(/\d+/g) ?? []).reduce((sum, each) => sum + Number(each), 0) / 1024,
  ];
  report.value(
    'Memory of Patroni and the agent, for each member',
    'MiB',
    mebibytes(await inMember(name, pythonKibibytes)),
  );
  report.value('Memory of the repository server, for each project', 'MiB', mebibytes(await node.kubectl(inServer)));
}

async function filled(
  name: string,
  ...spec: [Parameters<typeof runInstance>[1], Parameters<typeof runInstance>[2]?]
): Promise<string> {
  const url = await runInstance(name, ...spec);
  if (spec[1] === undefined) await untilRecoverable(name);
  await fill(url, Math.min(scale, 10));
  const waiting = `psql "$URL" -Atc "select count(*) from pg_ls_archive_statusdir() where name like '%.ready'"`;
  await until(async () => (await byHand(url, waiting)) === '0', 500);
  return url;
}

async function withSynchronous(url: string, synchronous: boolean): Promise<number> {
  await client.patch(SupabaseInstance, { name: 'replicated' }, { spec: { database: { synchronous } } });
  const state = `psql "$URL" -Atc 'select sync_state from pg_stat_replication'`;
  await until(async () => (await byHand(url, state)) === (synchronous ? 'sync' : 'async'), 500);
  return transactionsPerSecond(url);
}

export async function measureThroughput(): Promise<void> {
  const [on, off] = [await filled('on', {}), await filled('off', {}, { archive: { enabled: false } })];
  const archiving = await interleave(
    { on: () => transactionsPerSecond(on), off: () => transactionsPerSecond(off) },
    runs,
  );
  report.ratio('pgbench with archiving, against without', 'a second', archiving.on, archiving.off, { atLeast: 0.9 });
  await measureMemory('on');
  await Promise.all(['on', 'off'].map(remove));

  const url = await filled('replicated', { replicas: 2 });
  const replication = await interleave(
    { on: () => withSynchronous(url, true), off: () => withSynchronous(url, false) },
    runs,
  );
  report.ratio(
    'pgbench with a synchronous replica, against an asynchronous one',
    'a second',
    replication.on,
    replication.off,
  );
  await remove('replicated');
}
