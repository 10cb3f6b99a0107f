// For how long writes stop when the primary changes, beside Patroni run by hand. The method is in docs/benchmarks.md.
import { join } from 'node:path';
import { isReady, kinds, type KubeClient } from '@trimtab/reconcile-kit';
import { signalContainer, type TestNode } from '@trimtab/testbed';
import { interleave, type Report } from '@trimtab/testbed/bench';
import { SupabaseInstance, type InstanceSpec } from '../src/api/supabase-instance.ts';
import { startWriter } from '../test/support/writer.ts';
import { until } from './operator-process.ts';

export interface FailoverBench {
  node: TestNode;
  client: KubeClient;
  report: Report;
  runs: number;
  /** Applies an instance, waits until it is ready, and returns its URL. */
  runInstance: (name: string, database: InstanceSpec['database']) => Promise<string>;
  /** Later tags of Postgres' image, one for each run. */
  laterImages: string[];
}

interface Pair {
  namespace: string;
  url: string;
}

/** Waits until a replica is synchronous. Returns the pods' names. */
async function whole({ client }: FailoverBench, { namespace }: Pair): Promise<{ leader: string; standby: string }> {
  const read = async (name: string): Promise<Record<string, string>> =>
    (await client.get(kinds.ConfigMap, { namespace, name })).metadata.annotations ?? {};
  let [leader, standby] = ['', ''];
  await until(async () => {
    ({ leader = '', sync_standby: standby = '' } = await read('db-sync'));
    const { status } = await client.get(kinds.Pod, { namespace, name: standby });
    return leader === (await read('db-leader')).leader && status?.containerStatuses?.[0]?.ready === true;
  }, 500);
  return { leader, standby };
}

/** The longest time between two acknowledged inserts, which come ten times a second. `disturb` changes the primary. */
async function longestStop(bench: FailoverBench, pair: Pair, disturb: () => Promise<unknown>): Promise<number> {
  await whole(bench, pair);
  await bench.node.exec(['psql', pair.url, '-c', 'drop table if exists written; create table written (number int)']);
  const { acknowledged, stop } = startWriter(bench.node, pair.url);
  try {
    await until(() => acknowledged.length > 0);
    await disturb();
    await until(() => acknowledged.at(-1)?.by !== acknowledged[0]?.by);
  } finally {
    await stop();
  }
  return Math.max(...acknowledged.map(({ at }, index) => at - (acknowledged[index - 1]?.at ?? at))) / 1000;
}

async function whileFrozen(bench: FailoverBench, pair: Pair): Promise<number> {
  const { leader: name } = await whole(bench, pair);
  const { status } = await bench.client.get(kinds.Pod, { namespace: pair.namespace, name });
  const container = status?.containerStatuses?.[0]?.containerID ?? '';
  const seconds = await longestStop(bench, pair, () => signalContainer(bench.node, container, 'STOP'));
  await signalContainer(bench.node, container, 'CONT');
  return seconds;
}

export async function measureFailover(bench: FailoverBench): Promise<void> {
  const { node, client, report, runs, runInstance, laterImages } = bench;
  await node.kubectl(['apply', '--filename', join(import.meta.dirname, 'patroni-by-hand.yaml')]);
  const byHand = { namespace: 'by-hand', url: 'postgres://postgres:only-for-this@db.by-hand.svc/postgres' };
  const ours = { namespace: 'supa-pair', url: await runInstance('pair', { replicas: 2 }) };

  async function change(database: InstanceSpec['database']): Promise<void> {
    await client.patch(SupabaseInstance, { name: 'pair' }, { spec: { database } });
    await until(async () => isReady(await client.get(SupabaseInstance, { name: 'pair' })), 500);
  }
  async function promote(): Promise<void> {
    await change({ promote: { member: Number((await whole(bench, ours)).standby.at(-3)) } });
  }
  async function switchByHand(): Promise<void> {
    const { leader, standby } = await whole(bench, byHand);
    const patronictl = ['/tools/bin/patronictl', '--config-file=/etc/patroni/patroni.yaml'];
    const request = ['switchover', '--force', `--leader=${leader}`, `--candidate=${standby}`];
    await node.kubectl([
      'exec',
      '--namespace=by-hand',
      standby,
      '--container=database',
      '--',
      ...patronictl,
      ...request,
    ]);
  }

  const planned = await interleave(
    {
      switchover: () => longestStop(bench, ours, promote),
      byHand: () => longestStop(bench, byHand, switchByHand),
    },
    runs,
  );
  const { update } = await interleave(
    { update: () => longestStop(bench, ours, () => change({ image: laterImages.shift() })) },
    runs,
  );
  const frozen = await interleave(
    { ours: () => whileFrozen(bench, ours), byHand: () => whileFrozen(bench, byHand) },
    runs,
  );

  const rows = [
    ['in a switchover', planned.switchover, planned.byHand, 5],
    ['in a minor update', update, planned.byHand, 5],
    ['when the primary freezes', frozen.ours, frozen.byHand, 30],
  ] as const;
  for (const [when, samples, baseline, atMost] of rows) {
    report.value(`Writes stop ${when}`, 's', samples, { atMost });
    report.ratio('The same, against Patroni by hand', 's', samples, baseline, { atMost: 1.2 });
  }
  await client.delete(kinds.Namespace, { name: byHand.namespace });
}
