import { expect, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { runExample } from './support/examples.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';
import { useReceivers } from './support/receivers.ts';

const operators = useOperators({ controllerManager: true });
const { fleet, start, stopAll, settled } = operators;
const startWithReceiver = useReceivers(operators);

test('a new instance goes Pending, Provisioning and Running, and then causes no write, even after a restart', async () => {
  const namespace = 'supa-shop';
  const { operator, expectHeard } = await startWithReceiver('credentials.changed');
  const phases = new Set();
  operator.manager.informer(SupabaseInstance).onChange(({ object }) => phases.add(object.status?.phase));
  await fleet.create('shop', { pooler: { enabled: true } });
  const waiting = await fleet.inPhase('shop', 'Provisioning');
  expect(findCondition(waiting, 'DatabaseReady')).toMatchObject({ status: 'False', reason: 'ClaimUnbound' });

  const { status } = await fleet.inPhase('shop', 'Running');
  expect([...phases]).toEqual([undefined, 'Pending', 'Provisioning', 'Running']);
  expect(status).toMatchObject({
    namespace,
    apiUrl: 'https://shop-api.supabase.test',
    studioUrl: 'https://shop-studio.supabase.test',
    credentialsSecretRef: { namespace, name: 'shop-secrets' },
  });
  expect(status!.exportedKeys).not.toContain('jwt-secret');
  await expectHeard('shop');

  await stopAll();
  const restarted = await start();
  await eventually(() =>
    expect(restarted.logs).toContainEqual(expect.objectContaining({ object: 'shop', outcome: 'done' })),
  );
  await restarted.idle();
  expect(restarted.proxy.writes).toEqual([]);
});

test('creation leaves one Event, however often the instance becomes ready', async () => {
  await start();
  await fleet.running('born', fewComponents);
  await fleet.change('born', { gateway: { replicas: 2 } });
  await fleet.inPhase('born', 'Provisioning');
  await fleet.inPhase('born', 'Running');
  await stopAll();
  await settled(await start(), 'born');
  expect(await fleet.events('born', 'Created')).toEqual(['The project is running at https://born-api.supabase.test']);
});

test('its Ingresses lead to the gateway, and their address is published', async () => {
  const namespace = 'supa-routed';
  const { expectHeard } = await startWithReceiver('endpoints.changed');
  await fleet.running('routed', fewComponents);
  for (const { metadata, spec } of await fleet.client.list(kinds.Ingress, { namespace })) {
    const backend = spec!.rules![0]!.http!.paths[0]!.backend.service!;
    const service = await fleet.client.get(kinds.Service, { namespace, name: backend.name });
    expect(service.spec!.ports![0]).toMatchObject({ port: backend.port!.number, targetPort: 8000 });
    expect(service.spec!.selector!['app.kubernetes.io/component']).toBe('gateway');
    const status = { loadBalancer: { ingress: [{ ip: '127.0.0.9' }] } };
    await fleet.client.patch(kinds.Ingress, metadata, { status }, 'status');
  }
  await eventually(async () =>
    expect((await fleet.get('routed')).status!.endpoints).toEqual([
      { hostname: 'routed-api.supabase.test', targets: ['127.0.0.9'] },
      { hostname: 'routed-studio.supabase.test', targets: ['127.0.0.9'] },
    ]),
  );
  await expectHeard('routed');
});

test('a deleted or edited child is put back', async () => {
  const namespace = 'supa-drifting';
  await start();
  await fleet.running('drifting', { ...fewComponents, auth: {} });
  await fleet.client.delete(kinds.Service, { namespace, name: 'db' });
  await fleet.client.patch(kinds.Deployment, { namespace, name: 'auth' }, { spec: { replicas: 7 } });
  await eventually(async () => {
    expect(await fleet.names(kinds.Service, namespace)).toContain('db');
    expect((await fleet.client.get(kinds.Deployment, { namespace, name: 'auth' })).spec!.replicas).toBe(1);
  });
});

test.each([
  [{ waiting: { reason: 'ImagePullBackOff' } }, 'ImagePullFailed', 'image gotrue:none cannot be pulled'],
  [{ waiting: { reason: 'CrashLoopBackOff' } }, 'CrashLoop', 'container auth keeps ending (OOMKilled, exit code 137)'],
])('an instance leaves Running with the cause %j, and comes back by itself', async (state, reason, message) => {
  const name = reason.toLowerCase();
  const namespace = `supa-${name}`;
  await start();
  await fleet.running(name, { ...fewComponents, auth: {} });
  const auth = { namespace, name: 'auth' };
  const { labels } = (await fleet.client.get(kinds.Deployment, auth)).spec!.template.metadata!;
  const container = { name: 'auth', image: 'gotrue:none' };
  await fleet.client.create(kinds.Pod, { metadata: { ...auth, labels }, spec: { containers: [container] } });
  const lastState = { terminated: { reason: 'OOMKilled', exitCode: 137 } };
  const containerStatuses = [{ ...container, imageID: '', ready: false, restartCount: 3, state, lastState }];
  await fleet.client.patch(kinds.Pod, auth, { status: { containerStatuses } }, 'status');
  await fleet.client.patch(kinds.Deployment, auth, { status: { readyReplicas: 0, availableReplicas: 0 } }, 'status');

  const failed = await fleet.inPhase(name, 'Failed');
  expect(findCondition(failed, 'AuthReady')).toMatchObject({ status: 'False', reason });
  expect(failed.status!.errorMessage).toContain(`auth: ${message}`);

  await fleet.client.delete(kinds.Pod, auth);
  await fleet.client.patch(kinds.Deployment, auth, { status: { readyReplicas: 1, availableReplicas: 1 } }, 'status');
  expect((await fleet.inPhase(name, 'Running')).status!.errorMessage).toBeUndefined();
});

test("a second instance of one project name is refused, and its deletion takes nothing of the first one's", async () => {
  const namespace = 'supa-first';
  await start();
  await fleet.running('first', fewComponents);
  await expect(fleet.change('first', { projectName: 'other' })).rejects.toThrow('projectName is immutable');
  await fleet.create('rival', { projectName: 'first', adopt: { retainedData: true } });
  const { status } = await fleet.inPhase('rival', 'Failed', 'ProjectNameTaken');
  expect(status!.credentialsSecretRef).toBeUndefined();
  await fleet.client.delete(SupabaseInstance, { name: 'rival' });
  await fleet.gone(SupabaseInstance, 'rival');
  expect((await fleet.client.get(kinds.Namespace, { name: namespace })).metadata.deletionTimestamp).toBeUndefined();
});

test('a component that is switched off loses its objects, but not its volume', async () => {
  const namespace = 'supa-trimmed';
  await start();
  await fleet.running('trimmed', {});
  await fleet.change('trimmed', { storage: { enabled: false } });
  expect(findCondition(await fleet.inPhase('trimmed', 'Running'), 'StorageReady')).toBeUndefined();
  await fleet.gone(kinds.Deployment, 'storage', namespace);
  expect(await fleet.names(kinds.PersistentVolumeClaim, namespace)).toEqual(['db-0', 'storage', 'studio']);
});

test('an instance scales to zero when paused, and can then be deleted with all that it has', async () => {
  const namespace = 'supa-resting';
  const { operator, expectHeard } = await startWithReceiver('endpoints.changed');
  await fleet.running('resting', {});
  await fleet.change('resting', { paused: true });
  await fleet.inPhase('resting', 'Paused');
  const workloads = [
    ...(await fleet.client.list(kinds.StatefulSet, { namespace })),
    ...(await fleet.client.list(kinds.Deployment, { namespace })),
  ];
  expect(new Set(workloads.map(({ spec }) => spec!.replicas))).toEqual(new Set([0]));
  expect(await fleet.names(kinds.PersistentVolumeClaim, namespace)).toHaveLength(3);

  await operator.idle();
  await fleet.client.delete(SupabaseInstance, { name: 'resting' });
  await fleet.gone(SupabaseInstance, 'resting');
  expect(await fleet.client.find(kinds.Namespace, { name: namespace })).toBeUndefined();
  await expectHeard('resting');
});

test('retained data outlives a foreground deletion, and is taken up only on request', async () => {
  await start();
  await fleet.running('kept', { ...fewComponents, deletionPolicy: 'Retain', chartVersion: '0.7.2' });
  const keys = await fleet.keys('kept');
  const claim = await fleet.client.get(kinds.PersistentVolumeClaim, { namespace: 'supa-kept', name: 'db-0' });
  await fleet.client.delete(SupabaseInstance, { name: 'kept' }, { propagation: 'Foreground' });
  await fleet.gone(SupabaseInstance, 'kept');
  await fleet.gone(kinds.StatefulSet, 'db-0', 'supa-kept');

  await fleet.create('kept', fewComponents);
  await fleet.inPhase('kept', 'Failed', 'RetainedDataExists');
  await fleet.change('kept', { adopt: { retainedData: true } });
  expect((await fleet.inPhase('kept', 'Running')).status!.chartVersion).toBe('0.7.2');
  expect(await fleet.keys('kept')).toEqual(keys);
  expect((await fleet.client.get(kinds.PersistentVolumeClaim, claim.metadata)).metadata.uid).toBe(claim.metadata.uid);
});

test("someone else's namespace is neither taken nor deleted", async () => {
  await start();
  const theirs = await fleet.client.create(kinds.Namespace, { metadata: { name: 'supa-taken' } });
  await fleet.create('taken', { adopt: { retainedData: true } });
  await fleet.inPhase('taken', 'Failed', 'NamespaceNotOurs');
  await fleet.client.delete(SupabaseInstance, { name: 'taken' });
  await fleet.gone(SupabaseInstance, 'taken');
  expect(await fleet.client.get(kinds.Namespace, theirs.metadata)).toEqual(theirs);
});

test('the longest name works, also if it starts with a digit', async () => {
  await start();
  const name = `1${'a'.repeat(55)}`;
  expect((await fleet.running(name)).status!.namespace).toBe(`supa-${name}`);
  await expect(fleet.create(`${name}a`)).rejects.toThrow('56');
});

test("the page's example of components is accepted, and runs once it has what it names", async () => {
  const operator = await start();
  await runExample(fleet.plane, 'docs/supabase/instance.md', 'Components', 'yaml');
  await runExample(fleet.plane, 'docs/supabase/instance.md', 'Components', 'sh');
  expect(findCondition(await fleet.inPhase('blog', 'Running'), 'FieldsIgnored')).toBeUndefined();
  expect(await operator.metric('supacontrol_instance_status', { project_name: 'blog', phase: 'Running' })).toBe(1);
  expect(await operator.metric('supacontrol_instances_total')).toBe((await fleet.client.list(SupabaseInstance)).length);
  expect(await operator.metric('supacontrol_instance_creation_duration_seconds_count')).toBeGreaterThan(0);
});

test('an instance keeps its first image set under an operator that would start with another', async () => {
  const first = await start();
  await fleet.running('sooner', fewComponents);
  await first.idle();
  await stopAll();
  const operator = await start({ SUPABASE_CHART_VERSION: '0.7.2' });
  const later = await fleet.running('later', fewComponents);
  expect(later.status!.chartVersion).toBe('0.7.2');
  expect(findCondition(later, 'UpToDate')).toMatchObject({
    status: 'False',
    message: 'chartVersion 2026.09.0 is newer.',
  });
  await settled(operator, 'sooner');
  expect((await fleet.get('sooner')).status!.chartVersion).toBe('2026.09.0');
  expect(operator.proxy.writes.filter((write) => write.includes('sooner'))).toEqual([]);
});

test('an unknown image set is refused by name', async () => {
  await start();
  await fleet.create('future', { chartVersion: '9.9.9' });
  const { status } = await fleet.inPhase('future', 'Failed', 'UnknownChartVersion');
  expect(status!.errorMessage).toBe('chartVersion 9.9.9 is not known. There are: 0.7.2, 2026.09.0.');
});

test('a backup that is named later is not restored over existing data', async () => {
  await start();
  await fleet.running('filled', fewComponents);
  await fleet.change('filled', { database: { restoreFrom: { backup: 'any' } } });
  const instance = await fleet.inPhase('filled', 'Running');
  expect(findCondition(instance, 'FieldsIgnored')!.message).toContain('a restore never writes over existing data');
  expect(await fleet.generations('supa-filled')).toEqual({ 'db-0': 1, gateway: 1 });
});

test('a restore refuses a database claim that it finds, rather than start empty', async () => {
  await start();
  await fleet.create('crowded', { database: { restoreFrom: { volume: { claim: 'old', path: 'backup' } } } });
  await fleet.inPhase('crowded', 'Pending', 'Restoring');
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await fleet.client.create(kinds.PersistentVolumeClaim, {
    metadata: { namespace: 'supa-crowded', name: 'db-0' },
    spec,
  });
  await fleet.change('crowded', { ingressDomain: 'crowded.test' });
  await fleet.inPhase('crowded', 'Failed', 'RestoreFailed');
  expect(await fleet.generations('supa-crowded')).toEqual({});
});

test('an external database gets a Job instead of a server, and is ready when that has succeeded', async () => {
  await start();
  const namespace = 'supa-outside';
  const external = { host: '127.0.0.1', username: 'postgres', passwordSecretRef: { name: 'admin', key: 'password' } };
  await fleet.create('outside', { ...fewComponents, database: { external, volume: { size: '1Gi' } } });
  await fleet.inPhase('outside', 'Provisioning');
  await fleet.client.create(kinds.Secret, {
    metadata: { namespace, name: 'admin' },
    stringData: { password: 'theirs' },
  });
  const instance = await eventually(async () => {
    const current = await fleet.get('outside');
    expect(findCondition(current, 'DatabaseReady')!.reason).toBe('Bootstrapping');
    expect(await fleet.names(kinds.Job, namespace)).toEqual([current.status!.provisioningJobName]);
    return current;
  });
  expect(findCondition(instance, 'FieldsIgnored')!.message).toContain('database.volume has no effect');
  expect(await fleet.names(kinds.PersistentVolumeClaim, namespace)).toEqual([]);
  await fleet.client.patch(
    kinds.Job,
    { namespace, name: instance.status!.provisioningJobName! },
    { status: { succeeded: 1 } },
    'status',
  );
  await fleet.inPhase('outside', 'Running');
  await expect(fleet.change('outside', { database: { external: null } })).rejects.toThrow('cannot be added or removed');
});
