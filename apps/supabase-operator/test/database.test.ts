// What the operator does to members, on a simulated node. database.cluster.test.ts has the real programs.
import { describe, expect, test } from '@jest/globals';
import { findCondition, kinds, marks, type Kind } from '@trimtab/reconcile-kit';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseDatabase } from '../src/api/supabase-database.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { prunedKinds } from '../src/database/reconcile-database.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';
import { leaveReleasedProject } from './support/released-project.ts';
import { SimulatedNode } from './support/simulated-node.ts';

const { fleet, start, stopAll, settled } = useOperators();

const pair = ['db-0 primary Ready', 'db-1 replica Streaming'];
const swapped = ['db-0 replica Streaming', 'db-1 primary Ready'];
const conditionOf = async (name: string, type: string) => findCondition(await fleet.get(name), type);
const claimsOf = ({ namespace }: SimulatedNode) => fleet.names(kinds.PersistentVolumeClaim, namespace);
const annotate = (name: string) =>
  fleet.client.patch(
    SupabaseInstance,
    { name },
    { metadata: { annotations: { 'supacontrol.io/apply-update': 'now' } } },
  );
const holds = (node: SimulatedNode, read: () => Promise<unknown>, expected: unknown) =>
  node.until(async () => expect(await read()).toEqual(expected));

async function running(name: string, replicas = 2) {
  const node = new SimulatedNode(fleet, name);
  await fleet.create(name, { ...fewComponents, backup: { suspend: true }, database: { replicas } });
  await node.inPhase('Running', ...[...pair, 'db-2 replica Streaming'].slice(0, replicas));
  await node.write('first');
  return node;
}

test('going from 3 members to 2 removes the broken one, with its volume', async () => {
  await start();
  const node = await running('trio', 3);
  expect(await fleet.names(kinds.PodDisruptionBudget, node.namespace)).toEqual(['db']);
  node.dead.add('db-1-0');
  await node.inPhase('Provisioning', pair[0]!, 'db-1 replica Starting', 'db-2 replica Streaming');
  await fleet.change('trio', { database: { replicas: 2 } });
  await node.inPhase('Running', pair[0]!, 'db-2 replica Streaming');
  await holds(node, () => claimsOf(node), ['db-0', 'db-2']);
});

test('a replica that is ahead keeps its volume, also once it is too broken to say so', async () => {
  await start();
  const node = await running('forked');
  node.ahead.add('db-1-0');
  await node.inPhase('Provisioning', pair[0]!, 'db-1 replica Ahead');
  await fleet.change('forked', { database: { replicas: 1 } });
  await node.inPhase('Provisioning', pair[0]!, 'db-1 replica Ahead');
  node.ahead.clear();
  node.dead.add('db-1-0');
  await fleet.client.delete(kinds.Pod, { namespace: node.namespace, name: 'db-1-0' });
  await node.inPhase('Running', pair[0]!);
  expect((await conditionOf('forked', 'FieldsIgnored'))!.message).toContain('db-1 of a former member is kept');
  expect(await claimsOf(node)).toEqual(['db-0', 'db-1']);
});

test("a promotion stops nothing while the keys' Secret is missing, and status still follows a failover", async () => {
  await start();
  const node = await running('keyless');
  await fleet.loseKeys('keyless');
  await fleet.change('keyless', { database: { promote: { member: 1 } } });
  await node.inPhase('Failed', ...pair);
  await fleet.change('keyless', { database: { promote: null } });
  await node.inPhase('Failed', ...pair);
  await node.write('second');
  node.dead.add('db-0-0');
  await node.inPhase('Failed', 'db-0 replica Starting', 'db-1 primary Ready');
  expect(node.started).toEqual(['db-0-0', 'db-1-0']);
});

test('reports that outlive the lock do not look healthy', async () => {
  const operator = await start();
  const node = await running('silent');
  const annotations = { renewTime: new Date(Date.now() - 30_000).toISOString() };
  await fleet.client.patch(
    kinds.ConfigMap,
    { namespace: node.namespace, name: 'db-leader' },
    { metadata: { annotations } },
  );
  await operator.idle();
  operator.clock.skip(31_000);
  const instance = await fleet.inPhase('silent', 'Provisioning');
  expect(instance.status!.conditions!.filter(({ status }) => status === 'False').map(({ reason }) => reason)).toEqual(
    expect.arrayContaining(['NoPrimary', 'ReplicaBehind', 'NoSynchronousReplica']),
  );
  expect(instance.status!.database!.members!.map(({ state }) => state)).toEqual(['Starting', 'CatchingUp']);
});

test('writes, and the renewals of the lock, wake neither reconciler', async () => {
  const operator = await start();
  const { namespace } = await running('busy');
  await operator.idle();
  const runs = () => operator.logs.filter((line) => 'reason' in line).length;
  const before = runs();
  await fleet.client.patch(
    kinds.ConfigMap,
    { namespace, name: 'db-leader' },
    { metadata: { annotations: { optime: '99' } } },
  );
  await fleet.client.patch(
    kinds.Pod,
    { namespace, name: 'db-0-0' },
    { metadata: { annotations: { status: '{"xlog_location":99}' } } },
  );
  await operator.idle();
  expect(runs()).toBe(before);
});

test('a change to the pods reaches the primary last, after a switchover, and a drain is met with another', async () => {
  await start();
  const node = await running('rolling');
  await fleet.change('rolling', { database: { env: [{ name: 'TZ', value: 'UTC' }] } });
  await node.inPhase('Running', ...swapped);
  expect(node.started).toEqual(['db-0-0', 'db-1-0', 'db-1-0', 'db-0-0']);

  await fleet.client.create(kinds.Node, { metadata: { name: 'supa-rolling-db-1-0' }, spec: { unschedulable: true } });
  await node.inPhase('Running', ...pair);
  expect(await node.rows()).toEqual({ 'db-0-0': 'first', 'db-1-0': 'first' });
});

test('a pod template that only a newer operator would change waits for the annotation', async () => {
  await start();
  const node = await running('held');
  await stopAll();
  const template = { metadata: { annotations: { 'supacontrol.io/revision': 'earlier' } } };
  for (const name of ['db-0', 'db-1'])
    await fleet.client.patch(kinds.StatefulSet, { namespace: node.namespace, name }, { spec: { template } });
  await node.rows();
  node.started.length = 0;

  await start();
  await node.inPhase('Running', ...swapped);
  await holds(
    node,
    async () => (await conditionOf('held', 'UpdatePending'))?.message,
    expect.stringContaining('db-0, db-1'),
  );
  await fleet.change('held', { database: { synchronous: false } });
  await holds(node, async () => (await conditionOf('held', 'WritesProtected'))?.reason, 'Asynchronous');
  expect(node.started).toEqual([]);
  await annotate('held');
  await holds(node, async () => [node.started, (await conditionOf('held', 'UpdatePending'))?.status], [
    ['db-0-0', 'db-1-0'],
    'False',
  ]);
});

test('an operator that dies between recording a step and taking it leaves no member on the old image', async () => {
  const operator = await start();
  const node = await running('cut', 1);
  await operator.idle();
  await stopAll();
  const versions = {
    chartVersion: (await fleet.get('cut')).status!.chartVersion,
    image: 'supabase/postgres:17.7.1.001',
  };
  await fleet.change('cut', { database: { image: versions.image } });
  await fleet.client.patch(SupabaseDatabase, { name: 'cut' }, { spec: versions });
  const state = { update: { ...versions, backup: 'made', members: [0] } };
  await fleet.client.patch(SupabaseDatabase, { name: 'cut' }, { status: { state } }, 'status');
  await start();
  await holds(node, async () => (await fleet.get('cut')).status!.database!.image, versions.image);
  const pod = await fleet.client.get(kinds.Pod, { namespace: node.namespace, name: 'db-0-0' });
  expect(pod.spec!.containers[0]!.image).toBe(versions.image);
});

test('a pause and a new SupabaseDatabase both start the member that was the primary last', async () => {
  await start();
  const node = await running('again');
  await fleet.change('again', { database: { promote: { member: 1 } } });
  await node.inPhase('Running', ...swapped);
  await fleet.change('again', { paused: true });
  await node.inPhase('Paused', 'db-0 replica Stopped', 'db-1 primary Stopped');
  await stopAll();
  await fleet.client.delete(SupabaseDatabase, { name: 'again' });
  // As the garbage collector would.
  const selection = {
    namespace: node.namespace,
    labelSelector: { matchLabels: { [marks.ownerKind]: 'SupabaseDatabase' } },
  };
  for (const kind of [kinds.StatefulSet, ...prunedKinds] as Kind[])
    for (const { metadata } of await fleet.client.list(kind, selection)) await fleet.client.delete(kind, metadata);
  await fleet.change('again', { paused: false });
  await start();
  await node.inPhase('Running', ...swapped);
  expect(node.started.slice(2)).toEqual(['db-1-0', 'db-0-0']);
});

test('a lost claim is reported, and not replaced by an empty one', async () => {
  await start();
  const node = await running('emptied', 1);
  await fleet.client.delete(kinds.PersistentVolumeClaim, { namespace: node.namespace, name: 'db-0' });
  const instance = await node.inPhase('Failed', 'db-0 primary DataLost');
  expect(findCondition(instance, 'DatabaseReady')!.reason).toBe('DataLost');
  expect(await claimsOf(node)).toEqual([]);
});

describe('a project of version 0.1.0', () => {
  const unmoved = ['db-0 replica Unknown', 'db-1 primary Ready'];
  const workloadsOf = ({ namespace }: SimulatedNode) => fleet.client.list(kinds.StatefulSet, { namespace });

  async function released(name: string, state = {}) {
    const node = new SimulatedNode(fleet, name);
    await leaveReleasedProject(fleet, name, { state });
    await node.write('first');
    await node.rows();
    node.started.length = 0;
    return node;
  }

  test('is left alone and backed up, says that it has not moved, and can be paused', async () => {
    const node = await released('old');
    const before = await workloadsOf(node);
    const operator = await start();
    await node.inPhase('Running', ...unmoved);
    await fleet.change('old', { database: { allowFrom: ['apps'] }, rest: { enabled: true } });
    await fleet.client.create(SupabaseBackup, {
      metadata: { name: 'nightly' },
      spec: { instanceRef: { name: 'old' } },
    });
    await holds(node, async () => node.dumps.get('nightly'), ['first']);
    await node.inPhase('Running', ...unmoved);
    await settled(operator, 'old');
    expect((await workloadsOf(node)).map(({ spec }) => spec)).toEqual(before.map(({ spec }) => spec));
    expect(await conditionOf('old', 'DatabaseMoved')).toMatchObject({ status: 'False', reason: 'NotMoved' });

    await fleet.change('old', { paused: true });
    await node.inPhase('Paused', 'db-0 replica Stopped', 'db-1 primary Stopped');
    await fleet.change('old', { paused: false });
    await node.inPhase('Running', ...unmoved);
    expect(await fleet.client.find(SupabaseDatabase, { name: 'old' })).toBeUndefined();
  });

  test.each<[string, string, object, (name: string) => Promise<unknown>]>([
    ['the annotation', 'asked', {}, annotate],
    [
      'a change to the database',
      'changed',
      {},
      (name) => fleet.change(name, { database: { env: [{ name: 'TZ', value: 'UTC' }] } }),
    ],
    ['a new password', 'rotated', {}, (name) => fleet.change(name, { keys: { rotate: { databasePassword: 1 } } })],
    ['the fleet setting', 'rolled', { WORKLOAD_UPDATES: 'rolling' }, async () => undefined],
  ])('moves on %s, after a backup and on its own data', async (_, name, env, trigger) => {
    const node = await released(name);
    node.heldJobs.add('backup-');
    await start(env);
    await holds(node, async () => (await conditionOf(name, 'DatabaseMoved'))?.reason, 'NotMoved');
    await trigger(name);
    await holds(node, async () => (await fleet.client.list(SupabaseBackup)).map(({ status }) => status?.phase), [
      'Running',
    ]);
    // The old members set a new password only as they start, and the backup logs in with it.
    expect(node.started).toEqual(name === 'rotated' ? ['db-0-0', 'db-1-0'] : []);
    expect(await fleet.client.find(SupabaseDatabase, { name })).toBeUndefined();

    node.heldJobs.clear();
    await node.inPhase('Running', ...swapped);
    expect(node.started.slice(-2)).toEqual(['db-1-0', 'db-0-0']);
    expect(await node.rows()).toEqual({ 'db-0-0': 'first', 'db-1-0': 'first' });
    expect(await conditionOf(name, 'DatabaseMoved')).toBeUndefined();
    await holds(
      node,
      () => fleet.names(kinds.ConfigMap, node.namespace),
      expect.not.arrayContaining(['database-files']),
    );
  });

  test('moves at once if it was left in the middle of a promotion, which is then finished', async () => {
    const node = await released('halfway', { promoting: 0 });
    await fleet.change('halfway', { database: { promote: { member: 0 } } });
    await start();
    await node.inPhase('Running', ...pair);
    expect(await node.rows()).toEqual({ 'db-0-0': 'first', 'db-1-0': 'first' });
  });

  test('gets its last backup with its clients shut out, and without a move', async () => {
    const node = await released('leaving');
    await start();
    await node.inPhase('Running', ...unmoved);
    node.heldJobs.add('backup-');
    await fleet.client.delete(SupabaseInstance, { name: 'leaving' });
    await holds(node, async () => (await fleet.client.list(SupabaseBackup)).map(({ status }) => status?.phase), [
      'Running',
    ]);
    const [service, ...others] = await fleet.client.list(kinds.Service, { namespace: node.namespace });
    const selected = await fleet.client.list(kinds.Pod, {
      namespace: node.namespace,
      labelSelector: { matchLabels: service!.spec!.selector! },
    });
    expect([service!.metadata.name, others, selected.map(({ metadata }) => metadata.name)]).toEqual([
      'db-private',
      [],
      ['db-1-0'],
    ]);
    expect(await node.rows()).toEqual({ 'db-1-0': 'first' });
    expect(node.started).toEqual(['db-1-0']);
  });
});

test('a LoadBalancer that a quota refuses holds up nothing else', async () => {
  await start();
  const node = await running('capped');
  const [quotas, none] = [`/api/v1/namespaces/${node.namespace}/resourcequotas`, { 'services.loadbalancers': '0' }];
  const quota = await fleet.plane.request('POST', quotas, { metadata: { name: 'none' }, spec: { hard: none } });
  await fleet.plane.request('PUT', `${quotas}/none/status`, { ...quota, status: { hard: none, used: none } });
  const service = { metadata: { name: 'probe' }, spec: { type: 'LoadBalancer', ports: [{ port: 1 }] } };
  const probe = () => fleet.plane.request('POST', `/api/v1/namespaces/${node.namespace}/services?dryRun=All`, service);
  await holds(
    node,
    () =>
      probe().then(
        () => 'admitted',
        () => 'refused',
      ),
    'refused',
  );

  await fleet.change('capped', { database: { replicas: 3, expose: { sourceRanges: ['203.0.113.0/24'] } } });
  await node.inPhase('Running', ...pair, 'db-2 replica Streaming');
  expect((await conditionOf('capped', 'DatabaseExposed'))!.message).toContain('exceeded quota');
});
