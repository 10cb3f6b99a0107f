import { describe, expect, it } from '@jest/globals';
import {
  deferred,
  done,
  findCondition,
  kinds,
  marks,
  pause,
  reconcileNowAnnotation,
  retry,
  stalled,
  traceAnnotations,
  wait,
} from '../src/index.ts';
import { eventually } from '@trimtab/testbed';
import { useWidgetCluster } from './widget-cluster.ts';
import { reconcileWidget, untilReady, Widget } from './widgets.ts';

let client, namespace, ref;
const { start, create, expectReason } = useWidgetCluster((test) => ({ client, namespace, ref } = test));

const child = (name = 'w-main') => client.find(kinds.ConfigMap, { name, namespace });
const expectText = (text) => eventually(async () => expect((await child())?.data.text).toBe(text));

describe('a converging object', () => {
  it('takes one run, with one write for its child and one for its status', async () => {
    const replica = await start({ reconcile: reconcileWidget });
    await create();
    await expectReason('Succeeded');
    await replica.idle();

    expect(replica.proxy.writes).toEqual([
      `PATCH /api/v1/namespaces/${namespace}/configmaps/w-main`,
      `PUT /apis/test.example/v1/namespaces/${namespace}/widgets/w/status`,
    ]);
    expect(await replica.metric('controller_runtime_reconcile_total', { controller: 'widget' })).toBe(1);
  });

  it('causes no write after a restart, though the server has defaulted and rewritten its children', async () => {
    const labels = { app: 'w' };
    const container = {
      name: 'c',
      image: 'none',
      env: [],
      ports: [{ containerPort: 80 }],
      resources: { limits: { cpu: '0.5', memory: '1024Mi' } },
    };
    const options = {
      owns: [kinds.Deployment, kinds.Secret],
      timestamps: ['updatedAt'],
      async reconcile(_widget, run) {
        const template = { metadata: { labels }, spec: { containers: [container] } };
        await run.apply(kinds.Deployment, {
          metadata: { name: 'd' },
          spec: { selector: { matchLabels: labels }, template },
        });
        await run.apply(kinds.Secret, { metadata: { name: 's' }, stringData: { key: 'välue' } });
        return done();
      },
    };
    const first = await start(options);
    await create();
    expect(Date.parse((await untilReady(client, ref)).status.updatedAt)).toBeGreaterThan(0);
    await first.stop();

    const second = await start(options);
    await second.idle();
    expect(await second.metric('controller_runtime_reconcile_total', { result: 'success' })).toBe(1);
    expect(second.proxy.writes).toEqual([]);
  });

  it('has its status restored when someone clears it', async () => {
    await start({ reconcile: reconcileWidget });
    await create();
    await untilReady(client, ref);
    await client.patch(Widget, ref, { status: null }, 'status');

    expect((await untilReady(client, ref)).status.parts).toBe(1);
  });
});

describe('children', () => {
  it.each([
    ['edited', (at) => client.patch(kinds.ConfigMap, at, { data: { text: 'tampered' } })],
    ['deleted', (at) => client.delete(kinds.ConfigMap, at)],
    [
      'stripped of its marks',
      (at) => client.patch(kinds.ConfigMap, at, { metadata: { labels: null, annotations: null }, data: { text: 'x' } }),
    ],
  ])('one that is %s is repaired', async (_how, damage) => {
    await start({ reconcile: reconcileWidget });
    await create();
    await untilReady(client, ref);
    await damage({ name: 'w-main', namespace });

    await expectText('hello');
    expect((await child()).metadata.labels).toEqual({ [marks.ownerKind]: 'Widget' });
  });

  it("lose a field that leaves the manifest, and keep another manager's", async () => {
    await start({
      async reconcile({ spec }, run) {
        const data = Object.fromEntries(spec.parts.map((part) => [part, 'ours']));
        await run.apply(kinds.ConfigMap, { metadata: { name: 'w-main' }, data });
        return done();
      },
    });
    await create({ parts: ['a', 'b'] });
    await untilReady(client, ref);
    await client.patch(kinds.ConfigMap, { name: 'w-main', namespace }, { data: { c: 'theirs' } });
    await client.patch(Widget, ref, { spec: { parts: ['a'] } });
    await untilReady(client, ref);

    expect((await child()).data).toEqual({ a: 'ours', c: 'theirs' });
  });

  it("never replace another's object, unless adoption is explicit", async () => {
    await client.create(kinds.ConfigMap, { metadata: { name: 'w-main', namespace }, data: { text: 'theirs' } });
    await start({
      async reconcile({ spec }, run) {
        const manifest = { metadata: { name: 'w-main' }, data: { text: spec.text } };
        await run.apply(kinds.ConfigMap, manifest, { adopt: () => spec.text === 'adopt' });
        return done();
      },
    });
    await create();
    expect(findCondition(await expectReason('NameTaken'), 'Ready').message).toContain(`ConfigMap ${namespace}/w-main`);
    expect((await child()).data.text).toBe('theirs');

    await client.patch(Widget, ref, { spec: { text: 'adopt' } });
    await expectText('adopt');
  });

  it('that are retained have no owner reference, and survive pruning', async () => {
    await start({
      async reconcile({ spec }, run) {
        for (const name of spec.parts)
          await run.apply(kinds.ConfigMap, { metadata: { name } }, { retain: name === 'data' });
        await run.prune(kinds.ConfigMap);
        return done();
      },
    });
    await create({ parts: ['data', 'scratch'] });
    await untilReady(client, ref);
    await client.patch(Widget, ref, { spec: { parts: [] } });
    await untilReady(client, ref);

    const left = await client.list(kinds.ConfigMap, { namespace });
    expect(left.map(({ metadata }) => [metadata.name, metadata.ownerReferences])).toEqual([['data', undefined]]);
  });

  it('applied once keep their first content, even when the answer was lost and the cache is blind', async () => {
    let generated = 0;
    const replica = await start({
      async reconcile(_widget, run) {
        await run.applyOnce(kinds.ConfigMap, {
          metadata: { name: 'w-main' },
          data: { text: `key ${(generated += 1)}` },
        });
        return done();
      },
    });
    replica.proxy.intercept = ({ isWatch }) => (isWatch ? { status: 500 } : undefined);
    replica.proxy.afterWrite = () => {
      replica.proxy.afterWrite = undefined;
      replica.proxy.cut();
    };
    await create();
    await untilReady(client, ref);

    expect(generated).toBeGreaterThan(1);
    expect((await child()).data.text).toBe('key 1');
  });
});

describe('outcomes', () => {
  it('wait counts no error, and the dependency wakes it', async () => {
    const replica = await start((manager) => {
      const secrets = manager.informer(kinds.Secret, { namespace, metadataOnly: true });
      return {
        reconcile: (_widget, run) =>
          run.read(secrets, { name: 'key', namespace }) ? done() : wait('NoKey', 'create the key'),
      };
    });
    await create();
    expect(findCondition(await expectReason('NoKey'), 'Reconciling').reason).toBe('Progressing');
    await client.create(kinds.Secret, { metadata: { name: 'key', namespace } });
    await untilReady(client, ref);
    // Once done, the object has no timer, so only the watch can bring this about.
    await client.delete(kinds.Secret, { name: 'key', namespace });
    await expectReason('NoKey');

    expect(await replica.metric('controller_runtime_reconcile_errors_total')).toBe(0);
    expect(replica.logs).toContainEqual(expect.objectContaining({ level: 40, reason: 'NoKey' }));
  });

  it('retry runs again by itself, and records the failure and the recovery once each', async () => {
    let failures = 3;
    const replica = await start({ reconcile: () => ((failures -= 1) >= 0 ? retry('StoreDown', 'no answer') : done()) });
    await create();
    await expectReason('Succeeded');
    await replica.idle();

    const events = await client.list(kinds.Event, { namespace });
    expect(events.map(({ type, reason, count }) => [type, reason, count]).sort()).toEqual([
      ['Normal', 'Succeeded', 1],
      ['Warning', 'StoreDown', 1],
    ]);
    expect(await replica.metric('controller_runtime_reconcile_errors_total')).toBe(3);
  });

  it('stalled is left alone by resyncs, until the spec changes', async () => {
    const runs = { w: 0, other: 0 };
    await start({
      resyncMs: 50,
      reconcile({ metadata, spec }) {
        runs[metadata.name] += 1;
        return spec.text === 'bad' ? stalled('BadText', 'change the text') : done();
      },
    });
    await create({ text: 'bad' });
    expect(findCondition(await expectReason('BadText'), 'Stalled').status).toBe('True');
    await create({}, { name: 'other' });
    await eventually(() => expect(runs.other).toBeGreaterThan(2));
    const runsWhenStalled = runs.w;
    await eventually(() => expect(runs.other).toBeGreaterThan(12));
    expect(runs.w).toBe(runsWhenStalled);

    await client.patch(Widget, ref, { spec: { text: 'good' } });
    expect(findCondition(await expectReason('Succeeded'), 'Stalled')).toBeUndefined();
  });

  it('a condition is dropped while the spec stays the same, and the others are kept', async () => {
    let isWorn = true;
    await start({
      reconcile(_widget, run) {
        if (isWorn) for (const type of ['Worn', 'Old']) run.condition({ type, status: true, reason: 'Age' });
        else run.dropConditions('Worn', 'NeverSet');
        return done({ recheckAfterMs: 50 });
      },
    });
    await create();
    const types = async () => (await expectReason('Succeeded')).status.conditions.map(({ type }) => type);
    expect(await types()).toEqual(['Worn', 'Old', 'Ready']);
    isWorn = false;
    await eventually(async () => expect(await types()).toEqual(['Old', 'Ready']));
  });

  it('deferred writes nothing, and a wake from outside goes on', async () => {
    let controller;
    let published = false;
    const replica = await start({ reconcile: () => (published ? done() : deferred()) }, (made) => (controller = made));
    await create();
    await eventually(async () => expect(await replica.metric('controller_runtime_reconcile_total')).toBe(1));
    expect(replica.proxy.writes).toEqual([]);

    published = true;
    controller.wake(ref);
    await expectReason('Succeeded');
  });

  it('a spec that breaks a rule the CRD cannot hold is stalled, by field', async () => {
    await start({ reconcile: reconcileWidget, summarize: (status, { type }) => (status.phase = type) });
    await create({ text: 'forbidden' });

    const widget = await expectReason('InvalidSpec');
    expect(findCondition(widget, 'Ready').message).toBe('spec.text: is a forbidden word');
    expect(widget.status.phase).toBe('stalled');
    expect(await child()).toBeUndefined();
  });

  it('a throw and a hang are reported, hurt no other object, and leave the hung run unable to write', async () => {
    const hung = [];
    const replica = await start({
      concurrency: 1,
      timeoutMs: 1500,
      reconcile({ metadata }, run) {
        if (metadata.name === 'thrower') return undefined.boom;
        if (metadata.name === 'fine') return done();
        hung.push(run);
        return new Promise(() => undefined);
      },
    });
    for (const name of ['w', 'thrower', 'fine']) await create({}, { name });

    await expectReason('TimedOut');
    await untilReady(client, { name: 'fine', namespace });
    await expect(hung[0].apply(kinds.ConfigMap, { metadata: { name: 'late' } })).rejects.toThrow('took over 1.5 s');
    expect(findCondition(await client.get(Widget, { name: 'thrower', namespace }), 'Ready').message).toContain('boom');
    expect(await replica.metric('controller_runtime_reconcile_panics_total')).toBeGreaterThan(0);
    expect(await replica.metric('controller_runtime_reconcile_timeouts_total')).toBeGreaterThan(0);
  });
});

describe('a run that has ended', () => {
  it('leaves nothing behind that can write, however long its deadline', async () => {
    let leftOver;
    await start({
      timeoutMs: Infinity,
      resyncMs: Infinity,
      reconcile: (_, run) =>
        pause(20)
          .then(() => (leftOver = run))
          .then(() => done()),
    });
    await create();
    await untilReady(client, ref);
    await expect(leftOver.client.create(kinds.ConfigMap, { metadata: ref })).rejects.toThrow('the run has ended');
  });
});

describe('a stale view', () => {
  it('does not pass a child that was just removed for a present one', async () => {
    const replica = await start({
      async reconcile(widget, run) {
        if (run.requested) await run.remove(kinds.ConfigMap, { name: 'w-main' });
        return reconcileWidget(widget, run);
      },
    });
    replica.proxy.watchLagMs = 1000;
    await create();
    await untilReady(client, ref);
    const before = await child();
    await client.patch(Widget, ref, { metadata: { annotations: { [reconcileNowAnnotation]: 'now' } } });
    await eventually(async () => expect((await client.get(Widget, ref)).status.lastHandledReconcileAt).toBe('now'));
    expect((await child()).metadata.uid).not.toBe(before.metadata.uid);
  });

  it('is made current by a refresh, and is watched again afterwards', async () => {
    let informer;
    const replica = await start({ reconcile: () => done() }, (controller) => ({ informer } = controller));
    await replica.idle();
    replica.proxy.silenceWatches();
    await client.create(Widget, { metadata: ref, spec: {} });
    expect(informer.get(ref)).toBeUndefined();

    await informer.refresh();
    expect(informer.get(ref)).toBeDefined();
    await client.delete(Widget, ref);
    await eventually(() => expect(informer.get(ref)).toBeUndefined());
  });

  it.each([
    ['the status write conflicts', () => undefined],
    ['the reconciler asks', (run) => run.confirmCurrent()],
  ])('is replaced from the API server when %s, with no help from the watch', async (_when, check) => {
    const written = [];
    const replica = await start({
      async reconcile({ spec }, run) {
        if (spec.text === 'old') {
          replica.proxy.dropsEvents = true;
          await client.patch(Widget, ref, { spec: { text: 'new' } });
        }
        await check(run);
        run.status.phase = spec.text;
        return done();
      },
      onStatusWritten: ({ status }) => written.push(status.phase),
    });
    await create({ text: 'old' });
    await untilReady(client, ref);
    await replica.idle();

    expect(written).toEqual(['new']);
    expect(await replica.metric('controller_runtime_reconcile_errors_total')).toBe(0);
  });

  it('stops a run at saveStatus, before the step that it guards', async () => {
    const steps = [];
    await start({
      async reconcile({ spec }, run) {
        if (spec.text === 'old') await client.patch(Widget, ref, { spec: { text: 'new' } });
        run.status.phase = spec.text;
        await run.saveStatus();
        steps.push(spec.text);
        return done();
      },
    });
    await create({ text: 'old' });
    await untilReady(client, ref);

    expect([...new Set(steps)]).toEqual(['new']);
  });
});

describe('user controls', () => {
  it('suspend stops repairs until it is lifted', async () => {
    await start({ reconcile: reconcileWidget });
    await create({ suspend: true });
    await expectReason('Suspended');
    expect(await child()).toBeUndefined();

    await client.patch(Widget, ref, { spec: { suspend: false } });
    await expectText('hello');
  });

  it('reconcile-now is passed on once, and echoed', async () => {
    const requested = [];
    const replica = await start({ reconcile: (_widget, run) => (requested.push(run.requested), done()) });
    await create();
    await untilReady(client, ref);
    await client.patch(Widget, ref, { metadata: { annotations: { [reconcileNowAnnotation]: 'noon' } } });
    await eventually(async () => expect((await client.get(Widget, ref)).status.lastHandledReconcileAt).toBe('noon'));
    await client.patch(Widget, ref, { spec: { text: 'later' } });
    await untilReady(client, ref);
    await replica.idle();

    expect(requested).toEqual([false, true, false]);
  });
});

it('a stalled object is run again after the time that it asks for', async () => {
  let isFixed = false;
  await start({ reconcile: () => (isFixed ? done() : stalled('Broken', 'fix it', { recheckAfterMs: 50 })) });
  await create();
  await expectReason('Broken');
  isFixed = true;
  await expectReason('Succeeded');
});

describe('finalizers', () => {
  const name = 'test.example/ours';
  const finalizers = async () => (await client.get(Widget, ref)).metadata.finalizers;

  it('ours comes before any effect, stays until clean-up is done, and never takes another along', async () => {
    let present;
    let mayFinish = false;
    await start({
      obsoleteFinalizers: ['old.example/predecessor'],
      reconcile: async () => ((present ??= await finalizers()), done()),
      finalizer: {
        name,
        async cleanUp() {
          if (!mayFinish) return wait('Draining', 'not yet', { recheckAfterMs: 20 });
          // Behind the run's back, so that its own list of finalizers is outdated.
          await client.patch(Widget, ref, {
            metadata: { finalizers: (await finalizers()).filter((each) => each !== 'a.example/first') },
          });
          return done();
        },
      },
    });
    await create({}, { finalizers: ['a.example/first', 'old.example/predecessor', 'b.example/second'] });
    await untilReady(client, ref);
    expect(present).toEqual(['a.example/first', 'b.example/second', name]);

    await client.patch(Widget, ref, { spec: { suspend: true } });
    await client.delete(Widget, ref);
    await expectReason('Draining');
    mayFinish = true;
    await eventually(async () => expect(await finalizers()).toEqual(['b.example/second']));
  });

  async function deleteInvalid(finalizer, spec = {}) {
    await start({ reconcile: () => done(), finalizer: { name, ...finalizer } });
    await create();
    await untilReady(client, ref);
    await client.patch(Widget, ref, { spec: { text: 'forbidden', ...spec } });
    await client.delete(Widget, ref);
  }
  const untilDeletionStalls = () =>
    eventually(async () => {
      const { message } = findCondition(await expectReason('InvalidSpec'), 'Stalled');
      expect(message).toMatch(/^spec.text: is a forbidden word. The deletion waits until .* test.example\/ours/);
    });

  it.each([false, true])('clean-up waits for a spec that parses, and says so (suspended: %s)', async (suspend) => {
    const cleaned = [];
    await deleteInvalid({ cleanUp: ({ spec }) => (cleaned.push(spec.text), done()) }, { suspend });
    await untilDeletionStalls();
    await client.patch(Widget, ref, { spec: { text: 'corrected' } });
    await eventually(async () => expect(await client.find(Widget, ref)).toBeUndefined());
    expect(new Set(cleaned)).toEqual(new Set(['corrected']));
  });

  it('a clean-up that can do without the spec lets an invalid object go', async () => {
    await deleteInvalid({
      cleanUp: () => retry('Unexpected', 'the spec does not parse'),
      cleanUpInvalid: ({ spec }) => (spec.parts.length === 0 ? done() : undefined),
    });
    await untilDeletionStalls();
    await client.patch(Widget, ref, { spec: { parts: [] } });
    await eventually(async () => expect(await client.find(Widget, ref)).toBeUndefined());
  });

  it('is there only while the object needs it', async () => {
    const isNeeded = ({ spec }) => spec.text === 'precious';
    await start({ reconcile: () => done(), finalizer: { name, isNeeded, cleanUp: () => done() } });
    await create({ text: 'precious' });
    await untilReady(client, ref);
    expect(await finalizers()).toEqual([name]);

    await client.patch(Widget, ref, { spec: { text: 'plain' } });
    await untilReady(client, ref);
    expect(await finalizers()).toBeUndefined();
  });
});

describe('observability', () => {
  it('Events are limited to a burst per object, and repeats are counted on one', async () => {
    const replica = await start({
      reconcile(_widget, run) {
        for (let repeat = 0; repeat < 100; repeat += 1)
          run.event({ type: 'Warning', reason: 'Noisy', message: 'again' });
        return done();
      },
    });
    await create();
    await untilReady(client, ref);
    await replica.idle();

    await eventually(async () =>
      expect((await client.list(kinds.Event, { namespace })).map(({ count }) => count)).toEqual([25]),
    );
  });

  it('each run has a span and a log id, and joins the trace of the write that woke it', async () => {
    const replica = await start({ reconcile: (_widget, run) => (run.log.info('working'), done()) });
    const traceId = await replica.manager.tracer.startActiveSpan('request', async (span) => {
      await create({}, { annotations: traceAnnotations() });
      return span.spanContext().traceId;
    });
    await untilReady(client, ref);
    await client.patch(Widget, ref, { spec: { text: 'later' } });
    await eventually(() => expect(replica.spans).toHaveLength(2));

    const lines = replica.logs.filter(({ msg }) => msg === 'working');
    expect(lines.map((line) => [line.object, line.reconcileID, line.trace_id])).toEqual(
      replica.spans.map((span) => [`${namespace}/w`, span.attributes['reconcile.id'], span.spanContext().traceId]),
    );
    expect(lines.map((line) => line.trace_id === traceId)).toEqual([true, false]);
  });

  it('an object stays in a trace until it has settled', async () => {
    const outcomes = [wait('Soon', '', { recheckAfterMs: 1 }), retry('Again', ''), done({ recheckAfterMs: 1 })];
    const replica = await start({ reconcile: () => outcomes.shift() ?? done() });
    const traceId = await replica.manager.tracer.startActiveSpan('request', async (span) => {
      await create({}, { annotations: traceAnnotations() });
      return span.spanContext().traceId;
    });
    await eventually(() => expect(replica.spans).toHaveLength(4));
    expect(replica.spans.map((span) => span.spanContext().traceId === traceId)).toEqual([true, true, true, false]);
  });

  it('metrics count objects by state, and name at most 100 that are not ready, for as long as that holds', async () => {
    const outcomes = { w: stalled('Broken', 'Mend it'), fine: done(), paused: { ...done(), type: 'suspended' } };
    const replica = await start({ reconcile: ({ metadata }) => outcomes[metadata.name] ?? wait('Soon', '') });
    const named = async () => (await replica.metrics()).match(/(?<=^reconcile_kit_not_ready_since_\w+)\{.*/gm) ?? [];
    const expectStates = (states) =>
      eventually(async () => {
        for (const [state, count] of Object.entries(states))
          expect([state, await replica.metric('reconcile_kit_objects', { kind: 'Widget', state })]).toEqual([
            state,
            count,
          ]);
      });
    for (const name of Object.keys(outcomes)) await create({}, { name });
    await expectStates({ ready: 1, failing: 1, suspended: 1, progressing: 0 });
    const since = Date.parse(findCondition(await expectReason('Broken'), 'Ready').lastTransitionTime) / 1000;
    expect(await named()).toEqual([
      `{kind="Widget",object_namespace="${namespace}",object_name="w",reason="Broken"} ${since}`,
    ]);

    await client.delete(Widget, ref);
    await eventually(async () => expect(await named()).toEqual([]));

    await Promise.all(Array.from({ length: 101 }, (_, index) => create({}, { name: `waiting-${index}` })));
    await expectStates({ failing: 0, progressing: 101 });
    expect(await named()).toHaveLength(100);
  });

  it('a watched object wakes what it named before a change, as well as what it names now', async () => {
    const runs = [];
    const replica = await start(
      { reconcile: ({ metadata }) => (runs.push(metadata.name), done()) },
      (controller, manager) =>
        controller.watch(manager.informer(kinds.Secret, { namespace }), ({ metadata }) => [
          { name: metadata.labels.for, namespace },
        ]),
    );
    await client.create(kinds.Secret, { metadata: { name: 's', namespace, labels: { for: 'a' } } });
    for (const name of ['a', 'b', 'c']) await untilReady(client, (await create({}, { name })).metadata);
    await replica.idle();
    runs.length = 0;
    await client.patch(kinds.Secret, { name: 's', namespace }, { metadata: { labels: { for: 'b' } } });

    await eventually(() => expect(runs).toEqual(['a', 'b']));
  });
});

it('a shutdown lets a run finish and write its status', async () => {
  const started = Promise.withResolvers();
  const replica = await start({
    async reconcile(_widget, run) {
      started.resolve();
      await pause(500, run.signal);
      return done();
    },
  });
  await create();
  await started.promise;
  await replica.stop();

  expect(findCondition(await client.get(Widget, ref), 'Ready').status).toBe('True');
});
