import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { eventually, isFullRun, pick } from '@trimtab/testbed';
import { SupabaseDatabase } from '../../src/api/supabase-database.ts';
import { startWriter } from '../support/writer.ts';
import { crash } from './members.ts';
import { cluster, holds, patiently, sql } from './shared-node.ts';

type Victim = 'primary' | 'replica' | 'job';

async function livePods(project: string) {
  const pods = await cluster.client.list(kinds.Pod, {
    labelSelector: { matchLabels: { 'supacontrol.io/instance': project } },
  });
  return pods.flatMap(({ metadata, status }) => {
    if (metadata.deletionTimestamp || !['Pending', 'Running'].includes(status!.phase!)) return [];
    const { 'supacontrol.io/member': member, 'supacontrol.io/role': role } = metadata.labels!;
    if (member === undefined && metadata.ownerReferences?.[0]?.kind !== 'Job') return [];
    const victim: Victim = member === undefined ? 'job' : role === 'replica' ? role : 'primary';
    return { metadata, victim, isRunning: status!.phase === 'Running' };
  });
}

const killProcesses = ({ namespace = '', name }) =>
  cluster.node.kubectl(['exec', '-n', namespace, name, '--', 'sh', '-c', 'kill -KILL -1']).catch(() => undefined);

async function kill({
  metadata: { namespace, name, uid },
  victim,
  isRunning,
}: Awaited<ReturnType<typeof livePods>>[0]) {
  if (victim !== 'job' && isRunning) await crash(namespace!, name);
  // A new pod spares the kubelet's back-off. The pod may be gone by now.
  const eviction = {
    apiVersion: 'policy/v1',
    kind: 'Eviction',
    metadata: { name },
    // A container that has only just started misses its stop signal.
    deleteOptions: { preconditions: { uid }, gracePeriodSeconds: 2 },
  };
  await cluster.node
    .request('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, eviction)
    .catch((error) => {
      if (![404, 409].includes(error.status)) throw error;
    });
}

/**
 * Waits until a step has begun and the victims that it names are running. Then kills the operator and every pod that the
 * project has: the primary, each replica and each Job. One recovery per step is what keeps these tests short.
 */
export async function killAllAt(project: string, hasBegun: (status) => unknown, ...awaited: Victim[]) {
  const pods = await eventually(
    async () => {
      const { status } = await cluster.get(project);
      if (!hasBegun(status)) throw new Error(`${hasBegun} never held: ${JSON.stringify(status)}`);
      const found = await livePods(project);
      expect(found.flatMap(({ victim, isRunning }) => (isRunning ? victim : []))).toEqual(
        expect.arrayContaining(awaited),
      );
      return found;
    },
    { ...patiently, intervalMs: 400 },
  );
  // A Job that is held at its work loses its processes, as when memory runs out. Any other is evicted.
  const strike = (pod: (typeof pods)[0]) =>
    pod.victim === 'job' && awaited.includes('job') ? killProcesses(pod.metadata) : kill(pod);
  await Promise.all([...pods.map(strike), cluster.killOperator()]);
}

/**
 * Kills the operator as the database enters some of these phases, until `end` resolves: all of them under `--full`,
 * and otherwise one that the seed picks.
 */
export async function killingOperatorThrough(project: string, phases: string[], end: () => Promise<unknown>) {
  const fatal = isFullRun ? phases : phases.slice(phases.indexOf(pick(project, phases)));
  let [isOver, last, kills] = [false, '', 0];
  const ended = end().finally(() => (isOver = true));
  const killing = async () => {
    // If the picked phase passes between two looks, a later one stands in for it.
    while (!isOver && (isFullRun || kills === 0)) {
      const phase = (await cluster.client.get(SupabaseDatabase, { name: project })).status?.phase?.name ?? '';
      if (phase !== last && fatal.includes(phase)) kills += await cluster.killOperator().then(() => 1);
      last = phase;
      await sleep(100);
    }
  };
  await Promise.all([ended, killing()]);
  expect(kills).toBeGreaterThan(0);
}

/** Has the dump that `begin` starts stop halfway, at a locked table, until the primary ends. */
export async function holdingDump(project: string, begin: () => Promise<unknown>) {
  const locks = (granted: boolean) =>
    cluster.sql(project, `select count(*) from pg_locks where relation = 'gate'::regclass and granted = ${granted}`);
  await sql(project, 'create table if not exists gate ()');
  void cluster.sql(project, 'begin; lock gate; select pg_sleep(3600)').catch(() => undefined);
  await holds(() => locks(true), '1');
  await begin();
  await holds(async () => Number(await locks(false)) > 0, true);
}

/** Has a client write throughout `work`, and checks that the primary then has every row that was acknowledged. */
export async function losingNoRow(project: string, work: (acknowledged: () => number[]) => Promise<void>) {
  await sql(project, 'create table if not exists written (number int primary key)');
  const writer = startWriter(cluster.node, (await cluster.keys(project))['database-url']!);
  const acknowledged = () => writer.acknowledged.map(({ number }) => number);
  const writesGoOn = (after: number) =>
    eventually(() => expect(acknowledged().length).toBeGreaterThan(after), patiently);
  try {
    await writesGoOn(0);
    await work(acknowledged);
    await writesGoOn(acknowledged().length);
  } finally {
    await writer.stop();
  }
  expect(await missingRows(project, acknowledged())).toBe('');
}

export const missingRows = (project: string, numbers: number[]) =>
  sql(project, `select unnest('{${numbers}}'::int[]) except table written`);
