import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { isReady, KubeClient, kinds, toCrd } from '@trimtab/reconcile-kit';
import {
  eventually,
  installCrds,
  reservePort,
  startBundle,
  startControlPlane,
  sumMetric,
  tempFolder,
  workspaceRoot,
} from '@trimtab/testbed';
import { execa } from 'execa';
import { Chore } from './sample-app/src/app.ts';

const built = tempFolder('sample-app');
let cluster, client, namespace;
let closers = [];
let tests = 0;

beforeAll(async () => {
  const cwd = join(workspaceRoot, 'libs/controller-host/test/sample-app');
  await Promise.all([
    execa('node', [join(workspaceRoot, 'tools/src/bundle.ts'), built.path], { cwd }),
    startControlPlane().then((started) => (cluster = started)),
  ]);
  client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
});

afterAll(async () => {
  built.remove();
  await client?.close();
  await cluster?.stop();
});

beforeEach(async () => {
  namespace = `test-${(tests += 1)}`;
  await client.create(kinds.Namespace, { metadata: { name: namespace } });
});

afterEach(async () => {
  await Promise.all(closers.map((close) => close()));
  closers = [];
});

function start(settings = {}) {
  const app = startBundle(built.path, { KUBECONFIG: cluster.kubeconfig, POD_NAMESPACE: namespace, ...settings });
  closers.push(app.stop);
  return app;
}

const expectReadiness = (app, status, words) =>
  eventually(async () => expect(await app.get('/readyz')).toEqual({ status, text: expect.stringContaining(words) }));
const addChore = (spec = {}, name = 'chore') => client.create(Chore, { metadata: { name, namespace }, spec });
const isDone = async (name = 'chore') => isReady(await client.get(Chore, { name, namespace }));
const expectDone = (name?) => eventually(async () => expect(await isDone(name)).toBe(true));
const logged = (app, message) =>
  eventually(() => {
    expect(app.logs.map(({ msg }) => msg)).toContain(message);
    return app.logs.find(({ msg }) => msg === message);
  });

describe('before its CRD is installed', () => {
  beforeAll(() => cluster.kubectl(['delete', 'crd', 'chores.test.example', '--ignore-not-found']));

  it("an app is alive, names that CRD and no other project's, and becomes ready with Redis down", async () => {
    const { port, release } = await reservePort();
    closers.push(release);
    const app = start({ REDIS_URL: `redis://127.0.0.1:${port}` });
    await expectReadiness(app, 503, '["the CRD chores.test.example (test.example/v1) is not installed"]');
    expect((await app.get('/healthz')).status).toBe(200);
    await installCrds(cluster, [toCrd(Chore)]);
    await expectReadiness(app, 200, '"leading":true');
    expect(await app.stop()).toEqual({ exitCode: 0, stderr: '' });
  });
});

describe('with its CRD', () => {
  beforeAll(() => installCrds(cluster, [toCrd(Chore)]));

  it('/readyz names each missing RBAC permission, until it is granted', async () => {
    const metadata = { name: 'sample', namespace };
    await client.create(kinds.ServiceAccount, { metadata });
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'sample' };
    await client.create(kinds.RoleBinding, { metadata, roleRef, subjects: [{ kind: 'ServiceAccount', ...metadata }] });
    const resources = ['chores', 'leases'];
    const grant = (...verbs) => client.apply(kinds.Role, { metadata, rules: [{ apiGroups: ['*'], resources, verbs }] });

    const app = start({ KUBECONFIG: await cluster.kubeconfigFor(namespace, 'sample') });
    await expectReadiness(app, 503, 'cannot list resource \\"chores\\"');
    await grant('list');
    await expectReadiness(app, 503, 'cannot watch resource \\"chores\\"');
    await grant('get', 'list', 'watch');
    await expectReadiness(app, 503, 'cannot create resource \\"leases\\"');
    await grant('get', 'list', 'watch', 'create', 'update');
    await expectReadiness(app, 503, 'cannot update resource \\"chores/status\\"');
    resources.push('chores/status');
    await grant('get', 'list', 'watch', 'create', 'update');
    await expectReadiness(app, 200, '"leading":true');
  });

  it('SIGTERM lets a run finish while metrics are still served, and a ready standby takes over', async () => {
    const leader = start({ POD_NAME: 'first' });
    await addChore({ held: true });
    await logged(leader, 'working');
    const standby = start({ POD_NAME: 'second' });
    await expectReadiness(standby, 200, '"leading":false');
    process.kill(standby.pid, 'SIGUSR2');

    const stopping = leader.stop();
    await logged(leader, 'draining');
    expect(sumMetric((await leader.get('/metrics')).text, 'controller_runtime_active_workers')).toBe(1);
    expect([await isDone(), standby.logs.some(({ msg }) => msg === 'working')]).toEqual([false, false]);
    process.kill(leader.pid, 'SIGUSR2');
    expect(await stopping).toEqual({ exitCode: 0, stderr: '' });
    expect(leader.logs.filter(({ level }) => level === 'error')).toEqual([]);
    await expectDone();
    await expectReadiness(standby, 200, '"leading":true');
  });

  it("serves controller-runtime's metrics, parses no request body, and outlives a stray promise", async () => {
    const app = start();
    const malformed = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{' };
    expect((await fetch(`${(await logged(app, 'listening')).address}/healthz`, malformed)).status).toBe(404);
    await addChore({ strays: true });
    await logged(app, 'a promise was left unhandled');
    await addChore({}, 'next');
    await expectDone('next');
    const metrics = await eventually(async () => {
      const { text } = await app.get('/metrics');
      expect(sumMetric(text, 'controller_runtime_reconcile_total', { controller: 'chore', result: 'success' })).toBe(2);
      return text;
    });
    const ofRuns = ['reconcile_errors_total', 'terminal_reconcile_errors_total', 'reconcile_panics_total'];
    const ofWorkers = ['reconcile_timeouts_total', 'reconcile_time_seconds', 'max_concurrent_reconciles'];
    const ofQueue = ['depth', 'adds_total', 'retries_total', 'queue_duration_seconds', 'work_duration_seconds'];
    expect([...metrics.matchAll(/^# TYPE (\S+)/gm)].map(([, name]) => name)).toEqual(
      expect.arrayContaining([
        ...[...ofRuns, ...ofWorkers, 'active_workers'].map((name) => `controller_runtime_${name}`),
        ...[...ofQueue, 'unfinished_work_seconds', 'longest_running_processor_seconds'].map(
          (name) => `workqueue_${name}`,
        ),
        'leader_election_master_status',
      ]),
    );
  });

  it("sends spans and metrics by OTLP before it ends, and logs the span's ids", async () => {
    const posted = new Map();
    const collector = createServer((request, response) => {
      void text(request).then((body) => {
        posted.set(request.url, { body, key: request.headers['x-key'] });
        response.end('{}');
      });
    });
    await once(collector.listen(0, '127.0.0.1'), 'listening');
    closers.push(() => collector.close());
    const app = start({
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
      OTEL_EXPORTER_OTLP_HEADERS: 'x-key=abc',
      OTEL_RESOURCE_ATTRIBUTES: 'team=platform',
    });
    await addChore();
    await expectDone();
    await app.stop();

    const { trace_id: traceId, reconcileID } = await logged(app, 'working');
    const [{ resource, scopeSpans }] = JSON.parse(posted.get('/v1/traces').body).resourceSpans;
    const attribute = (key, stringValue) => ({ key, value: { stringValue } });
    expect(resource.attributes).toEqual(
      expect.arrayContaining([attribute('service.name', 'sample'), attribute('team', 'platform')]),
    );
    expect(scopeSpans[0].spans).toMatchObject([{ name: 'reconcile chore', traceId }]);
    expect(scopeSpans[0].spans[0].attributes).toContainEqual(attribute('reconcile.id', reconcileID));
    expect(posted.get('/v1/metrics')).toEqual({ key: 'abc', body: expect.stringContaining('workqueue_depth') });
  });

  it.each([
    ['KUBECONFIG', () => '/no/such/file'],
    ['PORT', () => new URL(cluster.server).port],
    ['COLOUR', () => 'green'],
  ])('a bad %s ends the process with its name', async (name, value) => {
    const { exitCode, stderr } = await start({ [name]: value() }).ended;
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringMatching(new RegExp(`^sample: Bad setting\\. .*${name}: .*$`)),
    ]);
  });
});
