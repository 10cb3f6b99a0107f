import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, installCrds, startApp, startControlPlane } from '@trimtab/testbed';
import { KubeClient, kinds, toCrd } from '../src/index.ts';
import { appOf, Widget } from './widgets.ts';

let cluster, client;
const replicas = [];

beforeAll(async () => {
  cluster = await startControlPlane();
  client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
});

afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.stop()));
  await client?.close();
  await cluster?.stop();
});

let tests = 0;

/** A cache of the ConfigMaps in a new namespace. */
async function watching({
  before = async (_put) => {},
  prepare = (_proxy) => {},
  kind = kinds.ConfigMap,
  ...options
} = {}) {
  const namespace = `test-${(tests += 1)}`;
  const put = (name, text = '', labels = {}) =>
    client.apply(kinds.ConfigMap, { metadata: { name, namespace, labels }, data: { text } });
  const remove = (name) => client.delete(kinds.ConfigMap, { name, namespace });
  await client.create(kinds.Namespace, { metadata: { name: namespace } });
  await before(put);

  let informer;
  const changes = [];
  const app = appOf(({ manager }) => {
    informer = manager.informer(kind, { namespace, ...options });
    informer.onChange(({ type, object }) => changes.push(`${type} ${object.metadata.name}`));
  });
  const replica = await startApp(app, { kubeconfig: cluster.kubeconfig, env: { POD_NAMESPACE: namespace }, prepare });
  replicas.push(replica);
  const requests = () => replica.proxy.requests.filter(({ isLease }) => !isLease);
  return {
    ...{
      informer,
      changes,
      put,
      remove,
      namespace,
      requests,
      proxy: replica.proxy,
      clock: replica.clock,
      manager: replica.manager,
      logs: replica.logs,
    },
    untilWatching: () => eventually(() => expect(requests().at(-1).isWatch).toBe(true)),
    expectNames: (...names) =>
      eventually(() => expect(informer.list().map(({ metadata }) => metadata.name)).toEqual(names)),
  };
}

describe('an informer', () => {
  it.concurrent('lists in pages, and shows nothing while a page is missing', async () => {
    let failing = true;
    const { informer, changes, requests } = await watching({
      before: (put) => Promise.all(Array.from({ length: 520 }, (_, index) => put(`map-${index}`))),
      prepare(proxy) {
        proxy.intercept = ({ path }) => (failing && path.includes('continue=') ? { status: 500 } : undefined);
      },
    });
    await eventually(() => expect(informer.problem).toContain('HTTP 500'));
    expect([informer.synced, changes]).toEqual([false, []]);
    expect(() => informer.list()).toThrow('HTTP 500');
    failing = false;
    await informer.whenSynced();
    expect(informer.list()).toHaveLength(520);
    expect(requests()[0].path).toContain('limit=500');
  });

  it.concurrent('keeps indexes, and drops an object that leaves its selector', async () => {
    const { informer, put, expectNames } = await watching({ labelSelector: { matchLabels: { ours: 'yes' } } });
    const byText = informer.index(({ data }) => [data.text]);
    const namesWith = (text) => byText(text).map(({ metadata }) => metadata.name);
    await put('theirs', 'red');
    for (const name of ['a', 'b']) await put(name, 'red', { ours: 'yes' });
    await expectNames('a', 'b');
    expect(namesWith('red')).toEqual(['a', 'b']);
    await put('a', 'blue', { ours: 'yes' });
    await put('b', 'red');
    await expectNames('a');
    expect([namesWith('red'), namesWith('blue')]).toEqual([[], ['a']]);
  });

  it.concurrent.each([
    ['only metadata', { metadataOnly: true }],
    ['what a trim leaves', { trim: ({ data, ...rest }) => rest }],
  ])('can keep %s, of listed and watched objects alike', async (_, options) => {
    const { informer, put, untilWatching, expectNames } = await watching({
      ...options,
      before: (put) => put('listed', 'bulk'),
    });
    await untilWatching();
    await put('watched', 'bulk');
    await expectNames('listed', 'watched');
    expect(informer.list().map(({ kind }) => kind)).toEqual(['ConfigMap', 'ConfigMap']);
    expect(JSON.stringify(informer.list())).not.toMatch(/bulk|managedFields/);
  });

  it.concurrent('after a 410, finds what was deleted or replaced meanwhile', async () => {
    const before = (put) => Promise.all(['gone', 'reborn', 'same'].map((name) => put(name)));
    const { proxy, changes, put, remove, untilWatching } = await watching({ before });
    await untilWatching();
    changes.length = 0;
    proxy.dropsEvents = true;
    await Promise.all([remove('gone'), remove('reborn')]);
    await put('reborn');
    await eventually(() => {
      proxy.expireWatches();
      expect(changes).toEqual(['deleted gone', 'deleted reborn', 'added reborn']);
    });
  });

  it.concurrent.each([401, 403, 429, 500, 503])(
    'resumes after a cut line and %is, with no new list',
    async (status) => {
      const { proxy, clock, put, requests, untilWatching, expectNames } = await watching();
      await untilWatching();
      let refusals = 3;
      proxy.intercept = ({ isLease }) => (!isLease && refusals-- > 0 ? { status } : undefined);
      proxy.cut();
      await put('later');
      await eventually(() => {
        clock.skip(1000);
        expect(refusals).toBeLessThan(0);
      });
      await expectNames('later');
      expect(requests().filter(({ isWatch }) => !isWatch)).toHaveLength(1);
    },
  );

  it.concurrent('notices a link that has gone silent', async () => {
    const { proxy, clock, logs, put, expectNames, untilWatching } = await watching();
    await untilWatching();
    await put('before');
    await expectNames('before');
    proxy.silenceWatches();
    await put('later');
    clock.skip(25_000);
    await expectNames('before', 'later');
    expect(logs.map(({ cause }) => cause)).toContainEqual(expect.stringContaining('configmaps took over 25 s'));
  });

  it.concurrent('goes on when a listener or a trim throws', async () => {
    const { informer, put, expectNames } = await watching({ trim: (object) => object.absent.field });
    informer.onChange(() => {
      throw new Error('a listener is broken');
    });
    for (const name of ['a', 'b']) await put(name);
    await expectNames('a', 'b');
  });

  it.concurrent('names a missing CRD, and syncs once it is installed', async () => {
    const { manager, informer, namespace, expectNames } = await watching({ kind: Widget });
    const missing = 'the CRD widgets.test.example (test.example/v1) is not installed';
    await informer.whenTried();
    expect(informer.problem).toBe(missing);
    await eventually(() => expect(manager.problems).toEqual([missing]));
    expect(manager.leading).toBe(false);
    await installCrds(cluster, [toCrd(Widget)]);
    await client.create(Widget, { metadata: { name: 'w', namespace }, spec: {} });
    await expectNames('w');
    expect(manager.problems).toEqual([]);
  });
});

describe('when the API server restarts', () => {
  it('an informer keeps its cache meanwhile, and catches up', async () => {
    await Promise.all(replicas.splice(0).map((replica) => replica.stop()));
    const { put, remove, untilWatching, expectNames, manager } = await watching({ before: (put) => put('old') });
    await untilWatching();
    await cluster.stopApiServer();
    await expectNames('old');
    expect(manager.problems).toEqual([]);
    await cluster.startApiServer();
    await eventually(() => remove('old'));
    await put('new');
    await expectNames('new');
  });
});
