import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { EventBus } from '@trimtab/event-bus';
import { kinds } from '@trimtab/reconcile-kit';
import { eventually, seriesIn, startApp, startRedis } from '@trimtab/testbed';
import { z } from 'zod';
import { SecretManagerConfig } from '../src/api/config.ts';
import { encrypt, profile } from './fixtures/sops.ts';
import { Broker, containing, openCrd, startWorld, SupabaseSource } from './fixtures/world.ts';

/** Every value in this file holds it, and nothing else does. */
const marker = 'canary';
let world, redis, app, bus: EventBus;

beforeAll(async () => {
  world = await startWorld([openCrd(Broker)]);
  redis = world.own(await startRedis());
  app = await world.startApp({ REDIS_URL: redis.url }, { events: { sweepEveryMs: 3_600_000 } });
  const operator = { name: 'supabase-operator', settings: z.object({}), setUp: ({ events }) => (bus = events) };
  world.own(await startApp(operator, { kubeconfig: world.cluster.kubeconfig, env: { REDIS_URL: redis.url } }));
});

afterAll(() => world?.stop());

/** Does what the operator does, in a namespace that the config may not otherwise read. */
async function publishInstance(name, exportCredentialsTo, version) {
  const credentialsSecretRef = { namespace: 'default', name };
  const stringData = { 'anon-key': `${marker}-anon-${version}`, 'jwt-secret': `${marker}-jwt` };
  await world.client.apply(kinds.Secret, { metadata: credentialsSecretRef, stringData });
  await world.client.apply(SupabaseSource, { metadata: { name }, spec: { exportCredentialsTo } });
  const status = { credentialsSecretRef, exportedKeys: ['anon-key'], credentialsVersion: version };
  return world.client.patch(SupabaseSource, { name }, { status }, 'status');
}

it("an event brings an instance's exported keys to the namespaces that it lists, and to no other", async () => {
  const [team, other] = await Promise.all([world.team(), world.team()]);
  for (const each of [team, other]) {
    await each.configure({ sourceRef: { kind: 'SupabaseInstance', name: 'shop' }, reconcileInterval: '1d' });
    await each.expectStatus({ phase: 'Pending', description: 'the SupabaseInstance shop does not exist' });
  }
  bus.publish('credentials.changed', await publishInstance('shop', [team.namespace], '1'));
  await team.expectStatus({ phase: 'Ready' });
  await eventually(async () => expect(await app.metric('trimtab_events_received_total')).toBe(1));
  await other.reconcileNow({ reason: 'Forbidden', description: containing('exportCredentialsTo') });
  expect([await team.stored(), await other.stored()]).toEqual([{ 'shop-anon-key': `${marker}-anon-1` }, {}]);

  bus.publish('credentials.changed', await publishInstance('shop', [team.namespace], '2'));
  await eventually(async () => expect(await team.stored()).toEqual({ 'shop-anon-key': `${marker}-anon-2` }));
  bus.publish('credentials.changed', await publishInstance('shop', [], '2'));
  await team.expectStatus({ reason: 'Forbidden' });
});

it("any kind of the category is a source, and a namespaced one cannot export another namespace's Secret", async () => {
  const grant = (plural, body) =>
    world.client.json({
      method: 'POST',
      path: `/apis/rbac.authorization.k8s.io/v1/${plural}`,
      body: { metadata: { name: 'brokers' }, ...body },
    });
  await grant('clusterroles', {
    rules: [{ apiGroups: ['example.com'], resources: ['brokers'], verbs: ['get', 'list'] }],
  });
  await grant('clusterrolebindings', {
    roleRef: { kind: 'ClusterRole', name: 'brokers' },
    subjects: [{ kind: 'ServiceAccount', namespace: 'trimtab-system', name: 'trimtab-secret-sync-controller' }],
  });
  const team = await world.team();
  const metadata = { namespace: team.namespace, name: 'queue' };
  await team.configure({ sourceRef: { kind: 'Broker', name: 'queue' }, reconcileInterval: '1d' });
  await team.expectStatus({ phase: 'Pending', description: `the Broker ${team.namespace}/queue does not exist` });

  const foreign = { namespace: 'default', name: 'queue' };
  await world.client.apply(kinds.Secret, { metadata: foreign, stringData: { password: `${marker}-foreign` } });
  await world.client.apply(kinds.Secret, { metadata, stringData: { password: `${marker}-own` } });
  await world.client.apply(Broker, { metadata, spec: {} });
  const status = { credentialsSecretRef: foreign, exportedKeys: ['password'], credentialsVersion: '1' };
  await world.client.patch(Broker, metadata, { status }, 'status');
  await team.reconcileNow({ phase: 'Ready' });
  expect(await team.stored()).toEqual({ 'queue-password': `${marker}-own` });

  const other = await world.team();
  await other.configure({ sourceRef: { kind: 'Broker', ...metadata } });
  await other.expectStatus({ description: `the Broker ${other.namespace}/queue does not exist` });
});

it.each(['GitRepo', 'Secret'])('%s is no kind of source, and status lists those that are', async (kind) => {
  const team = await world.team();
  await team.configure({ sourceRef: { kind, name: 'shop' } });
  const kindsOfSource = /GitRepository, OCIRepository, Bucket, Application, .*SupabaseInstance/;
  await team.expectStatus({ reason: 'SourceNotFound', description: expect.stringMatching(kindsOfSource) });
});

it('no value is in logs, status, events, spans, metrics or Redis, whatever goes wrong', async () => {
  await redis.command('SADD', 'trimtab:subscribers:readiness.changed', 'signal-controller');
  const team = await world.team();
  const sealed = await encrypt(
    'a.env',
    `A=${marker}-a\nQUOTED="${marker}"\n#OFF=${marker}\nECHOED=${marker}-e\nx.y=${marker}1\nx_y=${marker}2\nTHEIRS=${marker}\n`,
    world.key,
  );
  const files = {
    [profile('good')]: sealed,
    [profile('good', 'application.properties')]: `p=${marker}`,
    [profile('tampered')]: `PLAIN=${marker}\n${sealed}`,
    [profile('line')]: marker,
    [profile('twice')]: `A=${marker}1\nA=${marker}2`,
    [profile('yaml', 'application.secrets.yaml')]: `a: "${marker}\nb: *${marker}`,
    [profile('tag', 'application.secrets.yaml')]: `a: !${marker} x`,
    'built/kustomization.yaml': `secretGenerator: [{name: a, literals: [${marker}]}]`,
  };
  team.proxy.intercept = ({ path, body }) =>
    path.endsWith('ECHOED') && body ? { status: 400, body: JSON.stringify({ errors: [body] }) } : undefined;
  await team.put('good-THEIRS', `${marker}-theirs`);
  await team.sync(files, { phase: 'PartialFailure', failureCount: 8 });
  await team.configure({ secrets: { kustomizePath: 'built' } }, 'built');
  await team.expectStatus({ phase: 'Failed' }, 'built');
  await team.put('good-A', `${marker}-drifted`);
  await team.reconcileNow();
  await eventually(async () => expect(await team.events()).toContainEqual(containing('DriftRepaired')));

  const readers = {
    hash: ['HGETALL'],
    string: ['GET'],
    list: ['LRANGE', '0', '-1'],
    zset: ['ZRANGE', '0', '-1'],
    set: ['SMEMBERS'],
    stream: ['XRANGE', '-', '+'],
  };
  async function readKey(key) {
    const [command, ...range] = readers[await redis.command('TYPE', key)] ?? ['EXISTS'];
    return redis.command(command, key, ...range);
  }
  const places = {
    logs: app.logs,
    spans: app.spans.map(({ name, attributes, events, status }) => ({ name, attributes, events, status })),
    metrics: await app.metrics(),
    configs: await world.client.list(SecretManagerConfig),
    events: await world.client.list(kinds.Event),
    requests: app.proxy.requests.map(({ path, body }) => [path, body]),
    redis: await Promise.all((await redis.command('KEYS', '*')).split('\n').map(readKey)),
  };
  expect(places.redis.join()).toContain('SecretManagerConfig');
  const secrets = [marker, btoa(marker), world.vault.token, /AGE-SECRET-KEY-\w+/.exec(world.key.text)[0]];
  const leaks = Object.entries(places).filter(([, content]) =>
    secrets.some((secret) => JSON.stringify(content).includes(secret)),
  );
  expect([leaks.map(([place]) => place), Object.values(places).filter(({ length }) => length === 0)]).toEqual([[], []]);
  await team.remove();
});

it('has no more series of metrics for 200 keys, synced or refused, than for 2', async () => {
  const team = await world.team();
  await team.put('bulk-THEIRS_0', 'theirs');
  const sync = async (pairs) => {
    const lines = Array.from({ length: pairs }, (_, index) => `OURS_${index}=a\nTHEIRS_${index}=b\n`);
    const files = { [profile('bulk')]: await encrypt('a.env', lines.join(''), world.key) };
    await team.sync(files, { phase: 'PartialFailure', secretsSynced: pairs, failureCount: pairs });
  };
  await sync(1);
  await app.idle();
  const before = seriesIn(await app.metrics());
  expect(before).toContain('secret_manager_secrets_updated_total{provider="vault"}');

  for (let index = 1; index < 100; index += 1) await team.put(`bulk-THEIRS_${index}`, 'theirs');
  await sync(100);
  await eventually(async () =>
    expect(seriesIn(await app.metrics()).filter((series) => !before.includes(series))).toEqual([]),
  );
  await team.remove();
});

it('with no Redis, the sweep wakes a config that is behind, and leaves the others alone', async () => {
  await app.stop();
  app = await world.startApp({}, { events: { sweepEveryMs: 200 } });
  const team = await world.team();
  await publishInstance('swept', [team.namespace], '1');
  await team.configure({ sourceRef: { kind: 'SupabaseInstance', name: 'swept' }, reconcileInterval: '1d' });
  await team.expectStatus({ phase: 'Ready' });
  await app.idle();
  const sweeps = () => app.proxy.requests.filter(({ path }) => path.includes('/supabaseinstances?')).length;
  app.proxy.requests.length = 0;
  await eventually(() => expect(sweeps()).toBeGreaterThan(2));
  expect(app.proxy.writes).toEqual([]);

  await world.client.delete(SupabaseSource, { name: 'swept' });
  await team.expectStatus({ phase: 'Pending' });
  expect(await team.stored()).toEqual({ 'swept-anon-key': `${marker}-anon-1` });
});
