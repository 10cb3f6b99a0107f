import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { findCondition, kinds, type Kind } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { heldKinds } from '../src/updates/plan-update.ts';
import { earlierVersion } from './support/earlier-version.ts';
import { runExample } from './support/examples.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';

const { fleet, start, stopAll, settled } = useOperators();
afterEach(() => void jest.restoreAllMocks());

const token = { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'extra', key: 'token' } } };
const small = { ...fewComponents, rest: { env: [token] } };

const putToken = (name: string, value: string) =>
  fleet.client.apply(kinds.Secret, {
    metadata: { namespace: `supa-${name}`, name: 'extra' },
    stringData: { token: value },
  });

async function forgetAppliedStacks() {
  for (const { metadata } of await fleet.client.list(kinds.Secret, { namespace: 'default' }))
    await fleet.client.delete(kinds.Secret, metadata);
}

/** Leaves running instances as an earlier version made them, and no operator. */
async function madeEarlier(names: string[], { hasRecord = true } = {}) {
  const operator = await start({}, { version: earlierVersion });
  await Promise.all(
    names.map(async (name) => {
      // The instance waits for this Secret, so its first pods already have the token.
      await fleet.create(name, { ...small, keys: { secretRef: { name: 'extra' } } });
      await eventually(() => putToken(name, 'one'));
      await fleet.inPhase(name, 'Running');
    }),
  );
  await operator.idle();
  await stopAll();
  if (!hasRecord) await forgetAppliedStacks();
}

async function heldObjects(name: string) {
  const namespace = `supa-${name}`;
  const lists = await Promise.all(heldKinds.map((kind) => fleet.client.list(kinds[kind] as Kind, { namespace })));
  return lists.flat();
}

/** The objects that still show the earlier version's rendering. */
async function earlierObjects(name: string) {
  const isEarlier = ({ spec, data = {} }) =>
    /EARLIER|"targetPort":1234/.test(JSON.stringify(spec ?? {})) ||
    'earlier.sh' in data ||
    'file' in data ||
    atob(data['nginx.conf'] ?? '').endsWith('# earlier');
  return (await heldObjects(name))
    .filter(isEarlier as never)
    .map(({ kind, metadata }) => `${kind} ${metadata.name}`)
    .sort();
}

const pending = async (name: string) => findCondition(await fleet.get(name), 'UpdatePending');
const expectPending = (name: string, reason: string, message = '') =>
  eventually(async () =>
    expect(await pending(name)).toMatchObject({ reason, message: expect.stringContaining(message) }),
  );

async function expectUpdated(name: string) {
  await expectPending(name, 'WorkloadsCurrent');
  expect(await earlierObjects(name)).toEqual([]);
}

const request = (name: string, value: string) =>
  fleet.client.patch(
    SupabaseInstance,
    { name },
    { metadata: { annotations: { 'supacontrol.io/apply-update': value } } },
  );

describe.each([
  { from: 'a version that stored what it applied', hasRecord: true, id: 'stored' },
  { from: 'version 0.1.0, which stored nothing', hasRecord: false, id: 'bare' },
])('after an upgrade from $from', ({ hasRecord, id }) => {
  test('nothing of a project is written, drift is repaired as it was, and a change of a pod brings the update', async () => {
    const [name, namespace] = [`kept-${id}`, `supa-kept-${id}`];
    await madeEarlier([name], { hasRecord });
    const [before, earlier] = [await heldObjects(name), await earlierObjects(name)];
    expect(earlier).toEqual(
      expect.arrayContaining(['ConfigMap gateway-earlier', 'Secret gateway-config', 'Service rest']),
    );

    let operator = await start();
    await expectPending(name, 'AwaitingOwner', 'an update for gateway, rest,');
    await fleet.inPhase(name, 'Running');
    await operator.idle();
    expect(await heldObjects(name)).toEqual(before);
    expect(await operator.metric('supabase_update_pending', { instance_name: name })).toBe(1);

    await stopAll();
    operator = await start();
    await settled(operator, name);
    expect(operator.proxy.writes).toEqual([]);

    await fleet.change(name, { backup: { schedule: '0 4 * * *' }, exportCredentialsTo: ['team'] });
    await fleet.inPhase(name, 'Running');
    expect(await heldObjects(name)).toEqual(before);

    const contents = async () =>
      (await heldObjects(name)).map(({ metadata, spec, data }) => [
        metadata.name,
        spec?.template,
        spec?.replicas,
        data,
      ]);
    const undisturbed = await contents();
    await fleet.client.delete(kinds.Deployment, { namespace, name: 'gateway' });
    await fleet.client.delete(kinds.ConfigMap, { namespace, name: 'gateway-earlier' });
    await fleet.client.delete(kinds.Service, { namespace, name: 'rest' });
    await fleet.client.patch(kinds.Deployment, { namespace, name: 'rest' }, [
      { op: 'replace', path: '/spec/replicas', value: 7 },
      { op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'by-hand' },
    ]);
    await eventually(async () => expect(await contents()).toEqual(undisturbed));
    expect(await earlierObjects(name)).toEqual(earlier);

    await fleet.change(name, { rest: { maxRows: 5 } });
    await expectUpdated(name);
    expect(await operator.metric('supabase_update_pending', { instance_name: name })).toBe(0);
  });

  test('a spec that was changed while no operator ran brings the update', async () => {
    const name = `changed-${id}`;
    await madeEarlier([name], { hasRecord });
    await fleet.change(name, { keys: { rotate: { dashboardPassword: 1 } } });
    await start();
    await fleet.inPhase(name, 'Running');
    await expectUpdated(name);
  });

  test("an external database's Job is not run again, and comes back as it was", async () => {
    const [name, namespace] = [`outside-${id}`, `supa-outside-${id}`];
    const external = { host: '127.0.0.1', username: 'postgres', passwordSecretRef: token.valueFrom.secretKeyRef };
    const earlier = await start({}, { version: earlierVersion });
    await fleet.create(name, { ...fewComponents, database: { external } });
    await fleet.inPhase(name, 'Provisioning');
    await earlier.idle();
    await stopAll();
    if (!hasRecord) await forgetAppliedStacks();
    const [job] = await fleet.client.list(kinds.Job, { namespace });

    await start();
    await expectPending(name, 'AwaitingOwner', job!.metadata.name);
    expect(await fleet.client.list(kinds.Job, { namespace })).toEqual([job]);
    await fleet.client.delete(kinds.Job, job!.metadata);
    await eventually(async () => expect(await fleet.names(kinds.Job, namespace)).toEqual([job!.metadata.name]));
    await request(name, 'now');
    await expectUpdated(name);
    expect(await fleet.names(kinds.Job, namespace)).toHaveLength(1);
  });
});

test('a project that would be rendered as it is has no update pending', async () => {
  await start();
  await fleet.running('same', { pooler: { enabled: true } });
  await stopAll();
  await forgetAppliedStacks();
  const before = await heldObjects('same');
  await settled(await start(), 'same');
  expect(await pending('same')).toMatchObject({ status: 'False' });
  expect(await heldObjects('same')).toEqual(before);
});

test("a changed Secret or setting updates only the components that it changes, and the page's command all", async () => {
  await madeEarlier(['shop']);
  await putToken('shop', 'changed while no operator ran');
  await start({ BACKUP_S3_IMAGE: 'other' });
  await expectPending('shop', 'AwaitingOwner', 'an update for gateway, which');
  await stopAll();

  await start({ COMPONENT_DEFAULTS: '{"rest": {"replicas": 2}}' });
  await eventually(async () =>
    expect(await fleet.generations('supa-shop')).toEqual({ 'db-0': 1, gateway: 1, rest: 3 }),
  );
  await expectPending('shop', 'AwaitingOwner', 'an update for gateway, which');

  await runExample(fleet.plane, 'docs/supabase/instance.md', 'Updating one project', 'sh');
  await expectUpdated('shop');
});

test('a request is for the update that waits then, and not for the next', async () => {
  await madeEarlier(['once']);
  await request('once', 'first');
  await start();
  await eventually(async () => expect(await earlierObjects('once')).toEqual([]));
  await stopAll();
  await start({}, { version: earlierVersion });
  await expectPending('once', 'AwaitingOwner');
  expect(await fleet.generations('supa-once')).toEqual({ 'db-0': 1, gateway: 2, rest: 2 });
});

test('a paused project keeps its workloads until it is resumed, and one that waits can be deleted', async () => {
  await madeEarlier(['resting', 'leaving']);
  await start({}, { version: earlierVersion });
  await fleet.change('resting', { paused: true });
  await fleet.inPhase('resting', 'Paused');
  await stopAll();
  await forgetAppliedStacks();

  await start();
  await Promise.all(['resting', 'leaving'].map((name) => expectPending(name, 'AwaitingOwner')));
  await fleet.change('resting', { paused: false });
  await expectUpdated('resting');
  await fleet.change('leaving', { deletionPolicy: 'Retain' });
  await fleet.remove('leaving');
  expect(await earlierObjects('leaving')).toEqual([]);
  expect(await fleet.names(kinds.Secret, 'default')).toEqual([expect.stringMatching(/^resting-/)]);
});

test('a crash after each write of an upgrade, and of the update, replaces each pod once and only on request', async () => {
  await madeEarlier(['crashing'], { hasRecord: false });
  const labelSelector = { matchLabels: { 'reconcile-kit/lease-group': 'supabase-operator' } };
  async function crashUntil(reason: string) {
    while ((await pending('crashing'))?.reason !== reason) {
      const written = Promise.withResolvers<unknown>();
      const operator = await start(
        {},
        { prepare: (proxy) => (proxy.afterWrite = () => written.resolve(operator.crash())) },
      );
      await written.promise;
      for (const { metadata } of await fleet.client.list(kinds.Lease, { namespace: 'default', labelSelector }))
        await fleet.client.delete(kinds.Lease, metadata);
    }
  }
  await crashUntil('AwaitingOwner');
  expect(await fleet.generations('supa-crashing')).toEqual({ 'db-0': 1, gateway: 1, rest: 1 });
  await request('crashing', 'now');
  await crashUntil('WorkloadsCurrent');
  expect(await earlierObjects('crashing')).toEqual([]);
  expect(await fleet.generations('supa-crashing')).toEqual({ 'db-0': 1, gateway: 2, rest: 2 });
});

test('the rolling update takes one project at a time across shards and restarts, and stops at a failure', async () => {
  const names = ['ash', 'birch', 'cedar', 'elm'];
  await madeEarlier(names);
  const startShards = () =>
    Promise.all(['a', 'b'].map((POD_NAME) => start({ POD_NAME, SCALING: 'shard', WORKLOAD_UPDATES: 'rolling' })));
  const updated: string[] = [];
  const waiting = () => names.filter((name) => !updated.includes(name));
  /** Once all the others have said that they wait for their turn, exactly one more has been updated. */
  async function nextTurn() {
    const next = await eventually(async () => {
      const reasons = await Promise.all(waiting().map(async (name) => (await pending(name))?.reason));
      const left = await Promise.all(waiting().map(earlierObjects));
      const current = waiting().filter((_, index) => left[index]!.length === 0);
      expect(current).toHaveLength(1);
      expect(reasons.sort()).toEqual([...left.slice(1).map(() => 'AwaitingTurn'), 'WorkloadsCurrent']);
      return current[0]!;
    });
    updated.push(next);
    return next;
  }
  await startShards();
  await fleet.inPhase(await nextTurn(), 'Running');

  const broken = await nextTurn();
  const conditions = [{ type: 'ReplicaFailure', status: 'True', message: 'exceeded quota' }];
  const rest = { namespace: `supa-${broken}`, name: 'rest' };
  await fleet.client.patch(
    kinds.Deployment,
    rest,
    { status: { readyReplicas: 0, availableReplicas: 0, conditions } },
    'status',
  );
  for (const name of waiting()) await expectPending(name, 'RolloutStopped', `SupabaseInstance ${broken}`);

  await stopAll();
  const operator = await start({ WORKLOAD_UPDATES: 'rolling' });
  await settled(operator, ...waiting());
  for (const name of waiting()) expect(await earlierObjects(name)).not.toEqual([]);
  expect(await operator.metric('supabase_update_blocked')).toBe(2);

  const [, namespace, name] = /kubectl delete lease --namespace (\S+) (\S+)`/.exec(
    (await pending(waiting()[0]!))!.message!,
  )!;
  await fleet.client.delete(kinds.Lease, { namespace, name: name! });
  await fleet.change(await nextTurn(), { paused: true });
  await fleet.inPhase(await nextTurn(), 'Running');
});

test('the rolling update says that it has stopped at a project that is not ready in 15 minutes, and goes on once it is', async () => {
  const names = ['fir', 'oak'];
  await madeEarlier(names);
  const lease = { durationMs: 600_000, renewDeadlineMs: 500_000 };
  const operator = await start({ WORKLOAD_UPDATES: 'rolling' }, { lease });
  const [slow, next] = await eventually(async () => {
    const reasons = await Promise.all(names.map(async (name) => (await pending(name))?.reason));
    expect(reasons.toSorted()).toEqual(['AwaitingTurn', 'WorkloadsCurrent']);
    return reasons[0] === 'WorkloadsCurrent' ? names : names.toReversed();
  });
  // A turn's age is read from its Lease, so by the date. The manager's clock only brings the next recheck.
  const now = Date.now.bind(Date);
  async function afterMinutes(minutes: number) {
    await operator.idle();
    jest.spyOn(Date, 'now').mockImplementation(() => now() + minutes * 60_000);
    const runs = () => operator.logs.filter((line) => line.object === next && 'reason' in line).length;
    const before = runs();
    operator.clock.skip(40_000);
    await eventually(() => expect(runs()).toBeGreaterThan(before));
    await operator.idle();
    return pending(next!);
  }
  expect(await afterMinutes(10)).toMatchObject({ reason: 'AwaitingTurn' });
  expect(await afterMinutes(16)).toMatchObject({
    reason: 'RolloutStopped',
    message: expect.stringContaining(`SupabaseInstance ${slow}`),
  });
  expect(await earlierObjects(next!)).not.toEqual([]);

  await fleet.inPhase(slow!, 'Running');
  await eventually(async () => expect(await earlierObjects(next!)).toEqual([]));
});
