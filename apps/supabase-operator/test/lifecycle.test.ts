import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { ControllerApp } from '@trimtab/controller-host';
import { findCondition, kinds, timestamp } from '@trimtab/reconcile-kit';
import { eventually, startApp, startRedis, type Redis, type RunningApp } from '@trimtab/testbed';
import { jwtVerify } from 'jose';
import { z } from 'zod';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { app } from '../src/app.ts';
import { lastDue } from '../src/backups/schedule.ts';
import { runExample } from './support/examples.ts';
import { fewComponents, operatorEnv, startFleet, type Fleet } from './support/fleet.ts';

let fleet: Fleet;
let redis: Redis;
let operator: RunningApp;
let receivers: RunningApp[];
const heard: string[] = [];

const logs: unknown[] = [];

async function startOperator(env = {}) {
  const running = await startApp(app, {
    kubeconfig: fleet.plane.kubeconfig,
    env: { ...operatorEnv, REDIS_URL: redis.url, ...env },
  });
  logs.push(running.logs);
  return running;
}

function startReceiver(name: string, event: 'endpoints.changed' | 'credentials.changed') {
  const receiver: ControllerApp = {
    name,
    settings: z.object({}),
    setUp: ({ events }) =>
      events.subscribe({
        event,
        sources: [SupabaseInstance],
        handle: async (source) => void heard.push(`${event} ${source.name}`),
        sweep: async () => {},
      }),
  };
  return startApp(receiver, { kubeconfig: fleet.plane.kubeconfig, env: { REDIS_URL: redis.url } });
}

const expectHeard = (event: string) => eventually(() => expect(heard).toContain(event));
const changedBetween = (before: Record<string, unknown>, after: Record<string, unknown>) =>
  Object.keys(after)
    .filter((name) => after[name] !== before[name])
    .sort();

beforeAll(async () => {
  [fleet, redis] = await Promise.all([startFleet(), startRedis()]);
  operator = await startOperator();
  receivers = await Promise.all([
    startReceiver('dns-zone-controller', 'endpoints.changed'),
    startReceiver('secret-sync-controller', 'credentials.changed'),
  ]);
});

afterAll(async () => {
  await Promise.all([operator, ...receivers].map((running) => running.stop()));
  await Promise.all([fleet.stop(), redis.stop()]);
});

describe('an instance with only a project name', () => {
  const namespace = 'supa-shop';

  test('goes Pending, Provisioning and, once its pods are ready, Running', async () => {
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
    await expectHeard('credentials.changed shop');
  });

  test('has keys that its JWT secret signed, for five years', async () => {
    const keys = await fleet.keys('shop');
    const { payload } = await jwtVerify(keys['service-role-key']!, Buffer.from(keys['jwt-secret']!));
    expect(payload).toMatchObject({ role: 'service_role', iss: 'supabase', exp: payload.iat! + 5 * 365 * 86_400 });
    expect(keys['database-url']).toBe(
      `postgres://postgres:${keys['postgres-password']}@db.supa-shop.svc:5432/postgres?sslmode=disable`,
    );
  });

  test('has Ingresses that lead to the gateway, and publishes their address', async () => {
    for (const { metadata, spec } of await fleet.client.list(kinds.Ingress, { namespace })) {
      const backend = spec!.rules![0]!.http!.paths[0]!.backend.service!;
      const service = await fleet.client.get(kinds.Service, { namespace, name: backend.name });
      expect(service.spec!.ports![0]).toMatchObject({ port: backend.port!.number, targetPort: 8000 });
      expect(service.spec!.selector!['app.kubernetes.io/component']).toBe('gateway');
      const status = { loadBalancer: { ingress: [{ ip: '127.0.0.9' }] } };
      await fleet.client.patch(kinds.Ingress, metadata, { status }, 'status');
    }
    await eventually(async () =>
      expect((await fleet.get('shop')).status!.endpoints).toEqual([
        { hostname: 'shop-api.supabase.test', targets: ['127.0.0.9'] },
        { hostname: 'shop-studio.supabase.test', targets: ['127.0.0.9'] },
      ]),
    );
    await expectHeard('endpoints.changed shop');
  });

  test('causes no write when converged, even after a restart', async () => {
    await operator.idle();
    await operator.stop();
    operator = await startOperator();
    await eventually(() =>
      expect(operator.logs).toContainEqual(expect.objectContaining({ object: 'shop', outcome: 'done' })),
    );
    await operator.idle();
    expect(operator.proxy.writes).toEqual([]);
  });

  test('gets a deleted or edited child back', async () => {
    await fleet.client.delete(kinds.Service, { namespace, name: 'db' });
    await fleet.client.patch(kinds.Deployment, { namespace, name: 'auth' }, { spec: { replicas: 7 } });
    await eventually(async () => {
      expect(await fleet.names(kinds.Service, namespace)).toContain('db');
      expect((await fleet.client.get(kinds.Deployment, { namespace, name: 'auth' })).spec!.replicas).toBe(1);
    });
  });

  test.each([
    {
      request: 'jwtSecret',
      keys: [
        'anon-key',
        'anon-key-es256',
        'jwt-jwks',
        'jwt-keys',
        'jwt-secret',
        'service-role-key',
        'service-role-key-es256',
        'signing-key',
      ],
      rolled: ['auth', 'functions', 'gateway', 'realtime', 'rest', 'storage', 'studio'],
    },
    {
      request: 'databasePassword',
      keys: ['database-url', 'postgres-password', 'postgres-password-encoded'],
      rolled: ['auth', 'db-0', 'functions', 'meta', 'pooler', 'realtime', 'rest', 'storage', 'studio'],
    },
    { request: 'apiKeys', keys: ['publishable-key', 'secret-key'], rolled: ['functions', 'gateway', 'studio'] },
  ])('rotates $request on request, and rolls exactly the pods that use it', async ({ request, keys, rolled }) => {
    await fleet.inPhase('shop', 'Running');
    const [keysBefore, podsBefore] = [await fleet.keys('shop'), await fleet.generations(namespace)];
    const { credentialsVersion } = (await fleet.get('shop')).status!;
    heard.length = 0;
    await fleet.change('shop', { keys: { rotate: { [request]: 1 } } });
    const { status } = await fleet.inPhase('shop', 'Running');
    expect(changedBetween(keysBefore, await fleet.keys('shop'))).toEqual([...keys, 'instance-record'].sort());
    expect(changedBetween(podsBefore, await fleet.generations(namespace))).toEqual(rolled);
    expect(status!.credentialsVersion).not.toBe(credentialsVersion);
    await expectHeard('credentials.changed shop');
  });

  test.each([
    [{ waiting: { reason: 'ImagePullBackOff' } }, 'ImagePullFailed', 'image gotrue:none cannot be pulled'],
    [
      { waiting: { reason: 'CrashLoopBackOff' } },
      'CrashLoop',
      'container auth keeps ending (OOMKilled, exit code 137)',
    ],
  ])('leaves Running with the cause %j, and comes back by itself', async (state, reason, message) => {
    const auth = { namespace, name: 'auth' };
    const { labels } = (await fleet.client.get(kinds.Deployment, auth)).spec!.template.metadata!;
    const container = { name: 'auth', image: 'gotrue:none' };
    await fleet.client.create(kinds.Pod, { metadata: { ...auth, labels }, spec: { containers: [container] } });
    const lastState = { terminated: { reason: 'OOMKilled', exitCode: 137 } };
    const containerStatuses = [{ ...container, imageID: '', ready: false, restartCount: 3, state, lastState }];
    await fleet.client.patch(kinds.Pod, auth, { status: { containerStatuses } }, 'status');
    await fleet.client.patch(kinds.Deployment, auth, { status: { readyReplicas: 0, availableReplicas: 0 } }, 'status');

    const failed = await fleet.inPhase('shop', 'Failed');
    expect(findCondition(failed, 'AuthReady')).toMatchObject({ status: 'False', reason });
    expect(failed.status!.errorMessage).toContain(`auth: ${message}`);

    await fleet.client.delete(kinds.Pod, auth);
    await fleet.client.patch(kinds.Deployment, auth, { status: { readyReplicas: 1, availableReplicas: 1 } }, 'status');
    expect((await fleet.inPhase('shop', 'Running')).status!.errorMessage).toBeUndefined();
  });

  test('stops when its Secret is lost, and goes on when the Secret is put back', async () => {
    const keys = await fleet.keys('shop');
    const pods = await fleet.generations(namespace);
    const metadata = { namespace, name: 'shop-secrets' };
    await fleet.client.delete(kinds.Secret, metadata);
    await fleet.inPhase('shop', 'Failed', 'KeysLost');
    expect(await fleet.client.find(kinds.Secret, metadata)).toBeUndefined();

    const { 'instance-record': _, ...stringData } = keys;
    await fleet.client.create(kinds.Secret, { metadata, stringData });
    await fleet.inPhase('shop', 'Running');
    expect(await fleet.keys('shop')).toEqual(keys);
    expect(await fleet.generations(namespace)).toEqual(pods);
  });

  test("refuses another claim to its name, whose deletion takes nothing of the first one's", async () => {
    await expect(fleet.change('shop', { projectName: 'other' })).rejects.toThrow('projectName is immutable');
    await fleet.create('rival', { projectName: 'shop', adopt: { retainedData: true } });
    const { status } = await fleet.inPhase('rival', 'Failed', 'ProjectNameTaken');
    expect(status!.credentialsSecretRef).toBeUndefined();
    await fleet.client.delete(SupabaseInstance, { name: 'rival' });
    await fleet.gone(SupabaseInstance, 'rival');
    expect((await fleet.client.get(kinds.Namespace, { name: namespace })).metadata.deletionTimestamp).toBeUndefined();
  });

  test('loses the objects of a component that is switched off, but not its volume', async () => {
    await fleet.change('shop', { storage: { enabled: false } });
    expect(findCondition(await fleet.inPhase('shop', 'Running'), 'StorageReady')).toBeUndefined();
    await fleet.gone(kinds.Deployment, 'storage', namespace);
    expect(await fleet.names(kinds.PersistentVolumeClaim, namespace)).toEqual(['db-0', 'storage', 'studio']);
  });

  test('scales to zero when paused, and can then be deleted with all that it has', async () => {
    await fleet.change('shop', { paused: true });
    await fleet.inPhase('shop', 'Paused');
    const workloads = [
      ...(await fleet.client.list(kinds.StatefulSet, { namespace })),
      ...(await fleet.client.list(kinds.Deployment, { namespace })),
    ];
    expect(new Set(workloads.map(({ spec }) => spec!.replicas))).toEqual(new Set([0]));
    expect(await fleet.names(kinds.PersistentVolumeClaim, namespace)).toHaveLength(3);

    heard.length = 0;
    await fleet.client.delete(SupabaseInstance, { name: 'shop' });
    await fleet.gone(SupabaseInstance, 'shop');
    expect(await fleet.client.find(kinds.Namespace, { name: namespace })).toBeUndefined();
    await expectHeard('endpoints.changed shop');
  });
});

test('retained data outlives a foreground deletion, and is taken up only on request', async () => {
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
  const theirs = await fleet.client.create(kinds.Namespace, { metadata: { name: 'supa-taken' } });
  await fleet.create('taken', { adopt: { retainedData: true } });
  await fleet.inPhase('taken', 'Failed', 'NamespaceNotOurs');
  await fleet.client.delete(SupabaseInstance, { name: 'taken' });
  await fleet.gone(SupabaseInstance, 'taken');
  expect(await fleet.client.get(kinds.Namespace, theirs.metadata)).toEqual(theirs);
});

test('the longest name works, also if it starts with a digit', async () => {
  const name = `1${'a'.repeat(55)}`;
  expect((await fleet.running(name)).status!.namespace).toBe(`supa-${name}`);
  await expect(fleet.create(`${name}a`)).rejects.toThrow('56');
});

test("the page's example of components is accepted, and runs once it has what it names", async () => {
  await runExample(fleet.plane, 'docs/supabase/instance.md', 'Components', 'yaml');
  await runExample(fleet.plane, 'docs/supabase/instance.md', 'Components', 'sh');
  expect(findCondition(await fleet.inPhase('blog', 'Running'), 'FieldsIgnored')).toBeUndefined();
  expect(await operator.metric('supacontrol_instance_status', { project_name: 'blog', phase: 'Running' })).toBe(1);
  expect(await operator.metric('supacontrol_instances_total')).toBe((await fleet.client.list(SupabaseInstance)).length);
  expect(await operator.metric('supacontrol_instance_creation_duration_seconds_count')).toBeGreaterThan(0);
});

test('an instance keeps its first image set under an operator that would start with another', async () => {
  await operator.stop();
  operator = await startOperator({ SUPABASE_CHART_VERSION: '0.7.2' });
  const later = await fleet.running('later', fewComponents);
  expect(later.status!.chartVersion).toBe('0.7.2');
  expect(findCondition(later, 'UpToDate')).toMatchObject({
    status: 'False',
    message: 'chartVersion 2026.09.0 is newer.',
  });
  await operator.idle();
  expect((await fleet.get('blog')).status!.chartVersion).toBe('2026.09.0');
  expect(operator.proxy.writes.filter((write) => write.includes('blog'))).toEqual([]);
});

test('a volume grows where its class allows, and never shrinks', async () => {
  const claim = { namespace: 'supa-growing', name: 'db-0' };
  const storageClass = { metadata: { name: 'elastic' }, provisioner: 'test.example/none' };
  await fleet.client.create(kinds.StorageClass, storageClass);
  await fleet.running('growing', {
    ...fewComponents,
    database: { volume: { size: '1Gi', storageClassName: 'elastic' } },
  });
  await fleet.client.patch(kinds.PersistentVolumeClaim, claim, { status: { phase: 'Bound' } }, 'status');
  await fleet.change('growing', { database: { volume: { size: '2Gi' } } });
  expect(findCondition(await fleet.inPhase('growing', 'Running'), 'FieldsIgnored')!.message).toContain(
    'allows expansion',
  );

  await fleet.client.patch(kinds.StorageClass, storageClass.metadata, { allowVolumeExpansion: true });
  await eventually(async () =>
    expect((await fleet.client.get(kinds.PersistentVolumeClaim, claim)).spec!.resources!.requests).toEqual({
      storage: '2Gi',
    }),
  );
  await expect(fleet.change('growing', { database: { volume: { size: '1500Mi' } } })).rejects.toThrow('cannot shrink');
});

test("another instance's host is refused", async () => {
  await fleet.create('squatter', { ingress: { studioHost: 'blog-api.supabase.test' } });
  await fleet.inPhase('squatter', 'Failed', 'HostTaken');
  expect(await fleet.names(kinds.Ingress, 'supa-squatter')).toEqual([]);
});

test('an instance whose keys are lost can still be paused', async () => {
  await fleet.client.delete(kinds.Secret, { namespace: 'supa-later', name: 'later-secrets' });
  await fleet.change('later', { paused: true });
  await fleet.inPhase('later', 'Failed', 'KeysLost');
  expect((await fleet.client.get(kinds.StatefulSet, { namespace: 'supa-later', name: 'db-0' })).spec!.replicas).toBe(0);
});

test('a lost database claim is reported, and not replaced by an empty one', async () => {
  await fleet.running('emptied', fewComponents);
  await fleet.client.delete(kinds.PersistentVolumeClaim, { namespace: 'supa-emptied', name: 'db-0' });
  await fleet.inPhase('emptied', 'Failed', 'DataLost');
  expect(await fleet.names(kinds.PersistentVolumeClaim, 'supa-emptied')).toEqual([]);
});

test('a backup that is named later is not restored over existing data', async () => {
  await fleet.running('filled', fewComponents);
  await fleet.change('filled', { database: { restoreFrom: { backup: 'any' } } });
  const instance = await fleet.inPhase('filled', 'Running');
  expect(findCondition(instance, 'FieldsIgnored')!.message).toContain('a restore never writes over existing data');
  expect(await fleet.generations('supa-filled')).toEqual({ 'db-0': 1, gateway: 1 });
});

test('a restore refuses a database claim that it finds, rather than start empty', async () => {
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

test('a late backup shows, is made unless suspended, and again if it fails, even while the spec is refused', async () => {
  const key = { name: 'bucket', key: 'both' };
  const s3 = { bucket: 'backups', accessKeyIdSecretRef: key, secretAccessKeySecretRef: key };
  const { metadata } = await fleet.running('stuck', { ...fewComponents, backup: { suspend: true, s3 } });
  await fleet.client.create(kinds.Secret, {
    metadata: { namespace: 'supa-stuck', name: 'bucket' },
    stringData: { both: 'x' },
  });
  await fleet.change('stuck', { chartVersion: '9.9.9' });
  await fleet.inPhase('stuck', 'Failed', 'UnknownChartVersion');
  await operator.stop();
  const startTime = '2020-01-01T00:00:00Z';
  await fleet.client.create(SupabaseBackup, { metadata: { name: 'old' }, spec: { instanceRef: { name: 'stuck' } } });
  const completed = { phase: 'Completed', instanceUid: metadata.uid, startTime, completionTime: startTime };
  await fleet.client.patch(SupabaseBackup, { name: 'old' }, { status: completed }, 'status');
  const served = { database: { hasServed: true, systemIdentifier: '7' }, backup: { lastScheduleTime: startTime } };
  await fleet.client.patch(SupabaseInstance, metadata, { status: served }, 'status');
  operator = await startOperator();
  const seen = async () => [
    findCondition(await fleet.get('stuck'), 'BackedUp')?.reason,
    await operator.metric('supabase_backup_overdue', { instance_name: 'stuck' }),
    (await fleet.client.list(SupabaseBackup)).map(({ status }) => status?.phase),
  ];
  await eventually(async () => expect(await seen()).toEqual(['BackupCompleted', 0, ['Completed']]));

  const halfADayAgo = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;
  await fleet.change('stuck', { backup: { suspend: false, schedule: halfADayAgo } });
  await eventually(async () => expect(await seen()).toEqual(['BackupOverdue', 1, ['Completed', 'Running']]));
  // The dump runs an image of the instance's choice, so it must not get the bucket's credentials.
  const job = await fleet.client.get(kinds.Job, { namespace: 'supabase-backups', name: `backup-${metadata.uid}` });
  const { initContainers, containers } = job.spec!.template.spec!;
  expect([...initContainers!, ...containers].flatMap(({ name, envFrom }) => (envFrom ? name : []))).toEqual(['upload']);

  const [, firstTry] = await fleet.client.list(SupabaseBackup);
  const due = timestamp(lastDue({ schedule: halfADayAgo }, Date.now()));
  const failed = { phase: 'Failed', startTime: due, completionTime: due };
  await fleet.client.patch(SupabaseBackup, firstTry!.metadata, { status: failed }, 'status');
  await eventually(async () => expect(await seen()).toEqual(['BackupFailed', 1, ['Completed', 'Failed', 'Running']]));
});

test('the removal of a stored copy is tried again, an hour after it failed', async () => {
  const { metadata } = (await fleet.client.list(SupabaseBackup)).find(({ status }) => status?.phase === 'Failed')!;
  await fleet.client.delete(SupabaseBackup, metadata);
  const job = { namespace: 'supabase-backups', name: `remove-${metadata.uid}` };
  const uidOfJob = async () => (await fleet.client.get(kinds.Job, job)).metadata.uid;
  async function failMinutesAgo(minutes: number) {
    const lastTransitionTime = timestamp(Date.now() - minutes * 60_000);
    const conditions = ['FailureTarget', 'Failed'].map((type) => ({ type, status: 'True', lastTransitionTime }));
    await fleet.client.patch(kinds.Job, job, { status: { startTime: '2020-01-01T00:00:00Z', conditions } }, 'status');
  }
  const first = await eventually(uidOfJob);
  await failMinutesAgo(1);
  await eventually(async () =>
    expect(findCondition(await fleet.client.get(SupabaseBackup, metadata), 'Ready')!.reason).toBe('DeletionFailed'),
  );
  expect(await uidOfJob()).toBe(first);
  await failMinutesAgo(61);
  await eventually(async () => expect(await uidOfJob()).not.toBe(first));
});

test('an unknown image set is refused by name', async () => {
  await fleet.create('future', { chartVersion: '9.9.9' });
  const { status } = await fleet.inPhase('future', 'Failed', 'UnknownChartVersion');
  expect(status!.errorMessage).toBe('chartVersion 9.9.9 is not known. There are: 0.7.2, 2026.09.0.');
});

test("the user's own keys and Secrets are waited for, used and followed", async () => {
  const namespace = 'supa-own';
  const env = [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'extra', key: 'token' } } }];
  await fleet.create('own', { ...fewComponents, keys: { secretRef: { name: 'mine' } }, gateway: { env } });
  await fleet.inPhase('own', 'Pending', 'KeysNotSupplied');
  const put = (name: string, stringData: Record<string, string>) =>
    fleet.client.apply(kinds.Secret, { metadata: { namespace, name }, stringData });

  await put('mine', { 'postgres-password': "a@b%c$d'\n", 'jwt-secret': 'short' });
  expect((await fleet.inPhase('own', 'Failed', 'InvalidKeys')).status!.errorMessage).toContain('jwt-secret must be');
  await put('mine', { 'postgres-password': "a@b%c$d'\n", 'jwt-secret': 'x'.repeat(32) });
  const waiting = await fleet.inPhase('own', 'Provisioning');
  expect(findCondition(waiting, 'GatewayReady')!.message).toBe('it needs Secret supa-own/extra with the key token');
  expect(await fleet.keys('own')).toMatchObject({
    'postgres-password': "a@b%c$d'",
    'postgres-password-encoded': 'a%40b%25c%24d%27',
  });

  await put('extra', { token: 'one' });
  await fleet.inPhase('own', 'Running');
  const before = await fleet.generations(namespace);
  await put('extra', { token: 'two' });
  await eventually(async () => expect(changedBetween(before, await fleet.generations(namespace))).toEqual(['gateway']));
});

test('an external database gets a Job instead of a server, and is ready when that has succeeded', async () => {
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

test('no key reaches a log, a status, an event, a ConfigMap or a workload', async () => {
  const keys = await fleet.keys('kept');
  const lists = [SupabaseInstance, kinds.Event, kinds.ConfigMap, kinds.Deployment, kinds.StatefulSet];
  const everything = JSON.stringify([
    logs,
    await Promise.all(lists.map((kind) => fleet.client.list<never>(kind as never))),
  ]);
  const secrets = Object.entries(keys).filter(
    ([name]) => !['api-url', 'dashboard-username', 'instance-record'].includes(name),
  );
  expect(secrets.filter(([, value]) => everything.includes(value)).map(([name]) => name)).toEqual([]);
});
