import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, startApp, startControlPlane, tempFolder } from '@trimtab/testbed';
import { done, KubeClient, kinds, Manager, toCrd, toRbac } from '../src/index.ts';
import { serveProbes, Metrics } from '../src/probes.ts';
import { appOf, reconcileWidget, untilReady, Widget } from './widgets.ts';

const audit = tempFolder('audit');
let cluster, client;
const closers = [];

beforeAll(async () => {
  const rules = [{ level: 'Metadata', userGroups: ['system:serviceaccounts'] }];
  audit.write({ policy: JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules }) });
  const apiServerFlags = [
    `--audit-policy-file=${join(audit.path, 'policy')}`,
    `--audit-log-path=${join(audit.path, 'log')}`,
    // As OpenShift has it. It asks for more rights of those who set owner references.
    '--enable-admission-plugins=OwnerReferencesPermissionEnforcement',
  ];
  cluster = await startControlPlane({ crds: [toCrd(Widget)], apiServerFlags });
  client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
});

afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

afterAll(async () => {
  await client?.close();
  await cluster?.stop();
  audit.remove();
});

function setUp({ manager }) {
  const { namespace } = manager;
  manager.informer(kinds.Secret, { namespace, fieldSelector: 'metadata.name=settings' });
  manager.control({
    kind: Widget,
    namespace,
    owns: [kinds.ConfigMap],
    finalizer: { name: 'test.example/parts', cleanUp: () => done() },
    async reconcile(widget, run) {
      if (widget.spec.text === 'pry') await run.client.get(kinds.Service, { name: 'undeclared', namespace });
      await run.checkpoint('Start');
      run.event({ type: 'Normal', reason: 'Seen', message: 'again' });
      await run.remove(kinds.ConfigMap, { name: 'legacy' });
      return reconcileWidget(widget, run);
    },
  });
}

function offlineManager(namespace, register = setUp) {
  const manager = new Manager({ name: 'widgets', namespace, offline: true });
  register({ manager });
  return manager;
}

const wordsOf = ({ verb, resource, subresource }) => `${verb} ${resource}${subresource ? `/${subresource}` : ''}`;

/** Grants the derived rights but the one named, as in `update widgets/status`. */
async function grant(namespace, without = '') {
  const rights = offlineManager(namespace).rights.filter((right) => wordsOf(right) !== without);
  await client.apply(kinds.Namespace, { metadata: { name: namespace } });
  for (const manifest of toRbac({ name: 'widgets', namespace, rights })) {
    await client.apply(kinds[manifest.kind], manifest);
  }
  // The API server takes a moment to notice a new binding.
  const resourceAttributes = { verb: 'list', group: Widget.group, resource: 'widgets', namespace };
  const spec = { user: `system:serviceaccount:${namespace}:widgets`, resourceAttributes };
  await eventually(async () => {
    const { status } = await client.create(kinds.SubjectAccessReview, { metadata: { name: '' }, spec });
    expect(status.allowed).toBe(true);
  });
}

async function start(namespace, env = {}) {
  const kubeconfig = await cluster.kubeconfigFor(namespace, 'widgets');
  const replica = await startApp(appOf(setUp), { kubeconfig, env: { POD_NAMESPACE: namespace, ...env } });
  closers.push(replica.stop);
  return replica;
}

/** What the API server itself logged of this namespace's service account. */
function callsOf(namespace) {
  const lines = readFileSync(join(audit.path, 'log'), 'utf8').split('\n').slice(0, -1);
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ user }) => user.username === `system:serviceaccount:${namespace}:widgets`)
    .filter(({ objectRef, responseStatus }) => responseStatus && !objectRef.resource.startsWith('selfsubject'))
    .map(({ verb, objectRef, responseStatus }) => ({ call: wordsOf({ verb, ...objectRef }), ...responseStatus }));
}

const lack = (verb, resource, namespace) =>
  expect.stringMatching(`missing: cannot ${verb} resource "${resource}" .* in the namespace "${namespace}"$`);
const expectProblems = ({ manager }, problems) => eventually(() => expect(manager.problems).toEqual(problems));

it('the derived rights are enough, and the API server sees each of them used', async () => {
  const namespace = 'exact';
  const ref = { name: 'a', namespace };
  await grant(namespace);
  const leader = await start(namespace);
  await client.create(Widget, { metadata: ref, spec: { parts: ['one', 'two'] } });
  await untilReady(client, ref);
  await client.patch(Widget, ref, { spec: { parts: ['two'] } });
  await untilReady(client, ref);

  // A rollout to shards, which brings out the rarer calls on Leases. The unseen label makes the leader's last write conflict.
  await leader.idle();
  leader.proxy.intercept = ({ isWatch }) => (isWatch ? { status: 503 } : undefined);
  leader.proxy.silenceWatches();
  await client.patch(kinds.Lease, { name: 'widgets', namespace }, { metadata: { labels: { touched: 'yes' } } });
  await leader.stop();
  const shard = await start(namespace, { SCALING: 'shard' });
  await client.delete(Widget, ref);
  await eventually(async () => expect(await client.find(Widget, ref)).toBeUndefined());
  await eventually(() => expect(callsOf(namespace).map(({ call }) => call)).toContain('patch leases'));
  expect(shard.manager.problems).toEqual([]);
  await shard.stop();

  await eventually(() => {
    const calls = callsOf(namespace);
    expect(calls.filter(({ code }) => code === 403)).toEqual([]);
    // An apply that creates is logged as a patch, and only its 201 shows that `create` was asked for too.
    const created = calls.filter(({ code }) => code === 201).map(({ call }) => call.replace('patch', 'create'));
    const used = new Set([...calls.map(({ call }) => call), ...created]);
    expect([...used].sort()).toEqual(shard.manager.rights.map(wordsOf).sort());
  });
});

it('grants nothing outside the namespaces and names that it watches', async () => {
  await grant('narrow');
  const narrow = KubeClient.connect({ name: 'test', kubeconfig: await cluster.kubeconfigFor('narrow', 'widgets') });
  closers.push(() => narrow.close());
  await eventually(() => narrow.list(kinds.Secret, { namespace: 'narrow', fieldSelector: 'metadata.name=settings' }));
  await expect(narrow.list(kinds.Secret, { namespace: 'narrow' })).rejects.toMatchObject({ code: 403 });
  await expect(narrow.list(Widget, { namespace: 'default' })).rejects.toMatchObject({ code: 403 });
});

describe('a missing right', () => {
  it.each([
    ['update', 'widgets/status'],
    ['patch', 'widgets'],
    ['create', 'configmaps'],
    ['patch', 'configmaps'],
  ])('to %s %s is a problem before any object exists, and until it is granted', async (verb, resource) => {
    const namespace = `${verb}-${resource.replace('/', '-')}`;
    await grant(namespace, `${verb} ${resource}`);
    const replica = await start(namespace);
    await expectProblems(replica, [lack(verb, resource, namespace)]);
    expect(replica.logs.map(({ msg }) => msg)).toContainEqual(lack(verb, resource, namespace));

    await grant(namespace);
    replica.clock.skip(5000);
    await expectProblems(replica, []);
  });

  it('that is seldom used is a problem only once it was refused', async () => {
    const ref = { name: 'a', namespace: 'seldom' };
    await grant('seldom', 'delete configmaps');
    const replica = await start('seldom');
    await client.create(Widget, { metadata: ref, spec: { parts: ['one'] } });
    await untilReady(client, ref);
    await replica.idle();

    await client.patch(Widget, ref, { spec: { parts: [] } });
    await expectProblems(replica, [lack('delete', 'configmaps', 'seldom')]);
  });

  it('that is taken away later is a problem at its next use', async () => {
    await grant('revoked');
    const replica = await start('revoked');
    await replica.idle();
    await grant('revoked', 'update widgets/status');
    await client.create(Widget, { metadata: { name: 'a', namespace: 'revoked' }, spec: {} });
    await eventually(async () => {
      // The API server takes a moment to notice a changed role, so the first status may still get through.
      await client.patch(Widget, { name: 'a', namespace: 'revoked' }, { spec: { text: String(Math.random()) } });
      expect(replica.manager.problems).toEqual([lack('update', 'widgets/status', 'revoked')]);
    });
  });

  it("that was never declared, and a quota's refusal, concern only their object", async () => {
    const namespace = 'tenant';
    await grant(namespace);
    const quota = await cluster.request('POST', `/api/v1/namespaces/${namespace}/resourcequotas`, {
      metadata: { name: 'none' },
      spec: { hard: { configmaps: '0' } },
    });
    const status = { hard: { configmaps: '0' }, used: { configmaps: '0' } };
    await cluster.request('PUT', `/api/v1/namespaces/${namespace}/resourcequotas/none/status`, { ...quota, status });
    const replica = await start(namespace);
    for (const [text, words] of [
      ['pry', 'cannot get resource \\"services\\"'],
      ['full', 'exceeded quota'],
    ]) {
      const { metadata } = await client.create(Widget, { metadata: { name: text, namespace }, spec: { text } });
      await eventually(async () => expect(JSON.stringify(await client.get(Widget, metadata))).toContain(words));
    }
    await replica.idle();
    expect(replica.manager.problems).toEqual([]);
  });
});

it('a cluster-wide manager gets a ClusterRole, is told of its gaps, and answers probes without Nest', async () => {
  const register = ({ manager }) => {
    manager.control({ kind: Widget, labelSelector: { matchLabels: { wide: 'yes' } }, reconcile: () => done() });
    manager.needs(kinds.Pod, ['get'], { subresource: 'log' });
  };
  await client.create(kinds.Namespace, { metadata: { name: 'wide' } });
  await cluster.apply(...toRbac(offlineManager('wide', register)));
  const [metrics, kubeconfig] = [new Metrics('widgets'), await cluster.kubeconfigFor('wide', 'widgets')];
  const log = { debug() {}, info() {}, warn() {}, error() {}, child: () => log };
  const manager = new Manager({ name: 'widgets', namespace: 'wide', kubeconfig, meter: metrics.meter, log });
  register({ manager });
  manager.needs(kinds.Node, ['get'], { namespace: 'ignored' });
  const server = await serveProbes(manager, { metrics, port: 0, host: '127.0.0.1' });
  closers.push(() => manager.stop(), server.close);
  const ask = async (path, method = 'GET') => {
    const answer = await fetch(`http://127.0.0.1:${server.port}${path}`, { method, headers: { connection: 'close' } });
    return [answer.status, await answer.text()];
  };
  manager.start();

  const problems = ['an RBAC permission is missing: cannot get resource "nodes" in API group "" at the cluster scope'];
  await eventually(async () =>
    expect(await ask('/readyz')).toEqual([503, expect.stringContaining(JSON.stringify(problems))]),
  );
  expect((await ask('/healthz?verbose'))[0]).toBe(200);
  await cluster.apply(...toRbac(manager));
  await eventually(async () => expect(await ask('/readyz')).toEqual([200, expect.stringContaining('"leading":true')]));
  expect(await ask('/metrics')).toEqual([200, expect.stringContaining('status{name="widgets"} 1')]);
  expect([(await ask('/other'))[0], (await ask('/readyz', 'POST'))[0]]).toEqual([404, 404]);
  await expect(serveProbes(manager, { port: server.port, host: '127.0.0.1' })).rejects.toThrow('EADDRINUSE');

  await manager.stop();
  expect([(await ask('/readyz'))[0], (await ask('/healthz'))[0]]).toEqual([503, 200]);
});

it('a cluster-wide manager that may write children in only some namespaces, and no Events, is ready', async () => {
  const register = ({ manager }) => {
    const labelSelector = { matchLabels: { partial: 'yes' } };
    manager.control({ kind: Widget, labelSelector, owns: [kinds.ConfigMap], reconcile: () => done() });
    manager.needs(kinds.Node, ['get']);
  };
  await client.create(kinds.Namespace, { metadata: { name: 'partial' } });
  const narrowed = (rule) =>
    ['configmaps', 'events', 'nodes'].includes(rule.resources[0]) ? { ...rule, verbs: ['list', 'watch'] } : rule;
  const manifests = toRbac(offlineManager('partial', register));
  await cluster.apply(...manifests.map(({ rules, ...rest }) => ({ ...rest, rules: rules?.map(narrowed) })));
  const kubeconfig = await cluster.kubeconfigFor('partial', 'widgets');
  const log = { debug() {}, info() {}, warn() {}, error() {}, child: () => log };
  const manager = new Manager({ name: 'widgets', namespace: 'partial', kubeconfig, log });
  register({ manager });
  closers.push(() => manager.stop());
  manager.start();

  // The right to nodes is there to show that the review has been made.
  await eventually(() => expect(manager.problems).toEqual([expect.stringContaining('cannot get resource "nodes"')]));
});

it('an offline manager cannot be started', () => {
  expect(() => offlineManager('none').start()).toThrow('offline');
});
