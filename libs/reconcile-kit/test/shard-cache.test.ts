import { crc32 } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, FaultHarness, faults, Fleet, startControlPlane } from '@trimtab/testbed';
import { inPool } from '@trimtab/testbed/bench';
import { done, isReady, KubeClient, kinds, Manager, pause, toCrd, wait } from '../src/index.ts';
import { appOf, reconcileWidget, untilReady, Widget } from './widgets.ts';

const label = 'partition.reconcile-kit/widgets.widget';
const partitionOf = (key) => String(crc32(key) % 240);
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).sort();
let cluster, client;
let tests = 0;
const fleets = [];

beforeAll(async () => {
  // A frozen replica's create can land after the owner is gone, and only the garbage collector removes that child.
  cluster = await startControlPlane({ crds: [toCrd(Widget)], controllerManager: ['--controllers=garbagecollector'] });
  client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
});

afterEach(() => Promise.all(fleets.splice(0).map((fleet) => fleet.stop())));

afterAll(async () => {
  await client?.close();
  await cluster?.stop();
});

/**
 * A namespace of Widgets, each with two children, of which one is retained. A run records in `partial` if it is shown
 * fewer children than an earlier run made, on any replica. `next` sets the options of the next replica's controller.
 */
async function stage(objects, options = {}) {
  const namespace = `test-${(tests += 1)}`;
  const ref = (name) => ({ name, namespace });
  const create = (name, labels) => client.create(Widget, { metadata: { ...ref(name), labels }, spec: {} });
  await client.create(kinds.Namespace, { metadata: { name: namespace } });
  await inPool(objects, 8, (index) => create(`w${index}`));

  const [caches, made, partial, runs] = [new Map(), new Set(), [], []];
  const next = { shardCache: true, ...options };
  const app = appOf(({ manager }) => {
    async function reconcile({ metadata: { name, uid }, spec }, run) {
      const seen = run.children(kinds.ConfigMap).length;
      if (made.has(uid) && (seen < 2 || !run.child(kinds.ConfigMap, { name }))) partial.push(name);
      runs.push(name);
      await run.apply(kinds.ConfigMap, { metadata: { name }, data: { text: spec.text } });
      await run.applyOnce(kinds.ConfigMap, { metadata: { name: `${name}-data` } }, { retain: true });
      made.add(uid);
      return done();
    }
    const { informer } = manager.control({ kind: Widget, namespace, owns: [kinds.ConfigMap], reconcile, ...next });
    caches.set(manager.replica, informer);
  });
  const env = { POD_NAMESPACE: namespace, SCALING: 'shard' };
  const fleet = new Fleet(app, () => ({ kubeconfig: cluster.kubeconfig, env }));
  fleets.push(fleet);

  const list = (kind) => client.list(kind, { namespace });
  const keyOfWidget = (name) => options.shardKey?.({ metadata: ref(name) }) ?? `${namespace}/${name}`;
  const rightLabel = (name) => partitionOf(keyOfWidget(name.replace(/-data$/, '')));
  const cachedBy = (replica) => namesOf(caches.get(replica.manager.replica).list());
  const untilEven = () =>
    eventually(() => [...fleet.live].forEach(({ manager }) => expect(manager.share).toBe(1 / fleet.live.size)));
  return {
    ...{ namespace, ref, create, list, fleet, next, env, partial, runs, rightLabel, cachedBy, untilEven },
    relabel: (kind, name, value) => client.patch(kind, ref(name), { metadata: { labels: { [label]: value } } }),
    writes: () => [...fleet.live].flatMap(({ proxy }) => proxy.writes),
    /** Every object is ready, labelled, and cached by exactly one replica. */
    async converge() {
      await untilEven();
      await eventually(async () => {
        const [widgets, children] = await Promise.all([list(Widget), list(kinds.ConfigMap)]);
        expect(namesOf(widgets.filter((widget) => !isReady(widget) && !widget.spec.suspend))).toEqual([]);
        const mislabelled = ({ metadata }) => metadata.labels?.[label] !== rightLabel(metadata.name);
        expect(namesOf([...widgets, ...children].filter(mislabelled))).toEqual([]);
        expect([...fleet.live].flatMap(cachedBy).sort()).toEqual(namesOf(widgets));
      });
      await fleet.settle();
      expect([partial, fleet.overlaps]).toEqual([[], []]);
    },
  };
}

/** What the replica's current watch of a resource would list. */
async function watchedBy({ proxy }, plural) {
  const { path } = proxy.requests.findLast((request) => request.isWatch && request.path.includes(`/${plural}?`));
  const { pathname, searchParams } = new URL(path, 'http://server');
  const query = new URLSearchParams({ labelSelector: searchParams.get('labelSelector') });
  return namesOf((await cluster.request('GET', `${pathname}?${query}`)).items);
}

/** A partition that another replica holds than the one with this Widget, as the label of some other Widget. */
function foreignLabel({ fleet, cachedBy, rightLabel }, name) {
  return rightLabel([...fleet.live].map(cachedBy).find((names) => !names.includes(name))[0]);
}

describe('shards with `shardCache`', () => {
  it('each watch and count only their share, run a new object once, and move shares without a write', async () => {
    const { fleet, create, converge, untilEven, cachedBy, runs, writes } = await stage(0);
    const replicas = [await fleet.add(), await fleet.add()];
    await untilEven();
    await inPool(24, 8, (index) => create(`w${index}`));
    await converge();
    // The label, two children and the status.
    expect([runs.length, writes().length]).toEqual([24, 24 * 4]);

    replicas.push(await fleet.add());
    await converge();
    expect(writes()).toHaveLength(24 * 4);
    for (const replica of replicas) {
      const share = cachedBy(replica);
      expect(await watchedBy(replica, 'widgets')).toEqual(share);
      expect(await watchedBy(replica, 'configmaps')).toEqual(share.flatMap((name) => [name, `${name}-data`]).sort());
      const series = { state: 'ready', shard: replica.manager.replica };
      expect(await replica.metric('reconcile_kit_objects', series)).toBe(share.length);
    }
  });

  it('keep every object current while replicas join, leave and are killed under load', async () => {
    const { fleet, ref, create, list, converge } = await stage(20);
    const [first, second] = [await fleet.add(), await fleet.add()];
    const loading = new AbortController();
    const load = (async () => {
      for (let step = 0; !loading.signal.aborted; step += 1) {
        await client.patch(Widget, ref(`w${step % 20}`), { spec: { text: `step ${step}` } });
        if (step % 5 === 0 && step < 100) await create(`new${step}`);
        await pause(40);
      }
    })();
    try {
      const third = await fleet.add();
      await eventually(() => expect(third.manager.share).toBe(1 / 3));
      await fleet.crash(first);
      await Promise.all([fleet.remove(second), fleet.add()]);
      // The dead replica's Lease runs out on the others' clocks, in steps that leave them time to renew their own.
      await eventually(() => {
        for (const { clock } of fleet.live) clock.skip(1000);
        expect([...fleet.live].map(({ manager }) => manager.share)).toEqual([0.5, 0.5]);
      });
    } finally {
      loading.abort();
      await load;
    }
    await converge();
    const texts = new Map((await list(kinds.ConfigMap)).map(({ metadata, data }) => [metadata.name, data?.text]));
    for (const { metadata, spec } of await list(Widget)) expect(texts.get(metadata.name)).toBe(spec.text);
  });

  it('start no run on a new share until its children are listed, and go on with the old share meanwhile', async () => {
    const { fleet, ref, converge, cachedBy, runs } = await stage(16);
    const [staying, leaving] = [await fleet.add(), await fleet.add()];
    await converge();
    const [[kept], gained] = [cachedBy(staying), cachedBy(leaving)];
    const { promise: released, resolve: release } = Promise.withResolvers();
    staying.proxy.intercept = ({ path, isWatch }) => (path.includes('/configmaps?') && !isWatch ? released : undefined);
    await fleet.remove(leaving);
    await eventually(() => expect(cachedBy(staying)).toHaveLength(16));
    runs.length = 0;
    for (const name of [gained[0], kept]) await client.patch(Widget, ref(name), { spec: { text: 'changed' } });
    await untilReady(client, ref(kept));
    expect([runs, staying.manager.share]).toEqual([[kept], 0.5]);
    release(undefined);
    await converge();
  });

  it('correct a label that was removed, mistyped or copied, and hide no child from a run meanwhile', async () => {
    const scene = await stage(12);
    const { fleet, ref, create, relabel, converge } = scene;
    await Promise.all([fleet.add(), fleet.add()]);
    await converge();
    const foreign = Object.fromEntries(['w2', 'w3', 'w4'].map((name) => [name, foreignLabel(scene, name)]));
    for (const kind of [Widget, kinds.ConfigMap]) {
      await relabel(kind, 'w0', null);
      await relabel(kind, 'w1', '007');
      await relabel(kind, 'w2', foreign.w2);
    }
    await relabel(kinds.ConfigMap, 'w3', foreign.w3);
    await relabel(kinds.ConfigMap, 'w4-data', foreign.w4);
    await create('copy', { [label]: String((Number(scene.rightLabel('copy')) + 120) % 240) });
    await client.patch(Widget, ref('w1'), { spec: { text: 'changed' } });
    await eventually(async () => expect((await client.get(kinds.ConfigMap, ref('w1'))).data.text).toBe('changed'));
    await converge();
    const warnings = [...fleet.live].flatMap(({ logs }) => logs).filter(({ msg }) => /^corrected/.test(msg));
    expect(warnings.map(({ object }) => object)).toContain(`${scene.namespace}/copy`);
  });

  it('show a vanished child until the API server says that it is gone, and then make it again', async () => {
    const { fleet, ref, converge, partial } = await stage(1);
    const replica = await fleet.add();
    await converge();
    replica.proxy.intercept = ({ method, path }) =>
      method === 'GET' && path.endsWith('/configmaps/w0') ? { status: 500 } : undefined;
    await client.delete(kinds.ConfigMap, ref('w0'));
    await eventually(() => client.get(kinds.ConfigMap, ref('w0')));
    expect(partial).toEqual([]);
    replica.proxy.intercept = undefined;
    await converge();
    await client.delete(kinds.ConfigMap, ref('w0'));
    await eventually(() => client.get(kinds.ConfigMap, ref('w0')));
    expect(partial).toEqual(['w0']);
  });

  it('run objects that they may not label, say so, and label them once they may', async () => {
    const { fleet, ref, create, converge, untilEven } = await stage(0);
    const replica = await fleet.add();
    await untilEven();
    replica.proxy.intercept = ({ method, path }) =>
      method === 'PATCH' && path.includes('/widgets/') ? { status: 403, body: 'denied' } : undefined;
    await create('w0');
    await untilReady(client, ref('w0'));
    await eventually(() => expect(replica.logs.map(({ cause }) => cause).join()).toContain('denied'));
    replica.proxy.intercept = undefined;
    await converge();
  });

  it('are switched on and off in rolling updates, with a shard key, a suspended owner and an orphan', async () => {
    const shardKey = ({ metadata }) => `team-${metadata.name.at(-1)}`;
    const scene = await stage(14, { shardCache: false, shardKey });
    const { namespace, fleet, next, ref, list, untilEven, partial, writes } = scene;
    const roll = async (between) => {
      for (const old of [...fleet.live]) {
        await Promise.all([fleet.add(), fleet.remove(old)]);
        await untilEven();
        await between?.();
      }
    };
    await Promise.all([fleet.add(), fleet.add()]);
    await Promise.all(Array.from({ length: 14 }, (_, index) => untilReady(client, ref(`w${index}`))));
    await client.patch(Widget, ref('w1'), { spec: { suspend: true } });
    await client.delete(Widget, ref('w2'));
    await client.delete(kinds.ConfigMap, ref('w2'));
    expect((await list(Widget)).filter(({ metadata }) => metadata.labels)).toEqual([]);

    next.shardCache = true;
    let step = 0;
    await roll(async () => {
      const text = `step ${(step += 1)}`;
      for (const name of ['w3', 'w4', 'w5', 'w6']) {
        await client.patch(Widget, ref(name), { spec: { text } });
        await untilReady(client, ref(name));
      }
    });
    await eventually(async () => {
      const orphan = await client.get(kinds.ConfigMap, ref('w2-data'));
      expect(orphan.metadata.labels[label]).toBe(partitionOf(`${namespace}/w2`));
    });
    await client.delete(kinds.ConfigMap, ref('w2-data'));
    await scene.converge();

    next.shardCache = false;
    await roll();
    await fleet.settle();
    expect([writes(), partial, fleet.overlaps]).toEqual([[], [], []]);
    for (const replica of fleet.live) expect(scene.cachedBy(replica)).toHaveLength(13);
  });

  it("leave the children of an owner that they do not select, which may be another operator's", async () => {
    const { fleet, next, ref, create, writes } = await stage(1, { shardCache: false });
    const earlier = await fleet.add();
    await untilReady(client, ref('w0'));
    await fleet.remove(earlier);
    Object.assign(next, { shardCache: true, labelSelector: { matchLabels: { team: 'a' } } });
    await fleet.add();
    await create('selected', { team: 'a' });
    await untilReady(client, ref('selected'));
    await fleet.settle();
    expect(writes().filter((write) => !write.includes('/selected'))).toEqual([]);
  });

  it('label nothing under `leader`, where a standby caches everything', async () => {
    const { fleet, env, ref, cachedBy } = await stage(1);
    env.SCALING = 'leader';
    const replicas = [await fleet.add(), await fleet.add()];
    expect((await untilReady(client, ref('w0'))).metadata.labels).toBeUndefined();
    await eventually(() => expect(replicas.map(cachedBy)).toEqual([['w0'], ['w0']]));
  });

  it('refuse names that make no label', async () => {
    const manager = new Manager({ name: 'widgets', kubeconfig: cluster.kubeconfig, scaling: 'shard' });
    expect(() => manager.control({ kind: Widget, name: 'my widgets', shardCache: true, reconcile: done })).toThrow(
      /"widgets.my widgets" is not up to 63/,
    );
    await manager.stop();
  });
});

describe('a controller with `shardCache`, whose clean-up relies on seeing all its children', () => {
  let harness;

  async function cleanUp(_widget, run) {
    const children = run.children(kinds.ConfigMap);
    const gone = await Promise.all(children.map(({ metadata }) => run.remove(kinds.ConfigMap, metadata)));
    return gone.every(Boolean) ? done() : wait('Deleting', 'parts remain');
  }

  beforeAll(() => {
    const labels = { faults: 'true' };
    const controller = {
      ...{ kind: Widget, labelSelector: { matchLabels: labels }, owns: [kinds.ConfigMap], shardCache: true },
      ...{ name: 'faults', reconcile: reconcileWidget, finalizer: { name: 'test.example/parts', cleanUp } },
    };
    harness = new FaultHarness({
      cluster,
      app: appOf(({ manager }) => manager.control(controller)),
      env: { SCALING: 'shard' },
      async play({ id }) {
        const ref = (name) => ({ name, namespace: id });
        await client.create(kinds.Namespace, { metadata: { name: id } });
        for (const name of ['kept', 'gone']) {
          await client.create(Widget, { metadata: { ...ref(name), labels }, spec: { parts: ['a', 'b'] } });
        }
        await Promise.all([untilReady(client, ref('kept')), untilReady(client, ref('gone'))]);
        await client.patch(Widget, ref('kept'), { spec: { text: 'second', parts: ['b'] } });
        await client.delete(Widget, ref('gone'));
        await untilReady(client, ref('kept'));
        await eventually(async () => expect(await client.find(Widget, ref('gone'))).toBeUndefined());
      },
      async endState({ id }) {
        const [widgets, maps] = await Promise.all(
          [Widget, kinds.ConfigMap].map((kind) => client.list(kind, { namespace: id })),
        );
        return {
          ready: namesOf(widgets.filter(isReady)),
          texts: maps.map(({ metadata, data }) => [metadata.name, data.text]),
        };
      },
    });
  });

  it.each(Object.keys(faults))('ends as it should after %s', async (fault) => {
    expect((await harness.run(fault)).endState).toEqual({ ready: ['kept'], texts: [['kept-b', 'second']] });
  });
});
