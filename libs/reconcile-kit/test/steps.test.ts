import { describe, expect, it } from '@jest/globals';
import {
  deferred,
  done,
  durationMs,
  findCondition,
  isOutcome,
  kinds,
  Reservations,
  SecretReader,
  timestamp,
  wait,
} from '../src/index.ts';
import { eventually } from '@trimtab/testbed';
import { useWidgetCluster } from './widget-cluster.ts';
import { Widget } from './widgets.ts';

let client, namespace, ref;
const { start, create, expectReason } = useWidgetCluster((test) => ({ client, namespace, ref } = test));

const expectMessage = (message, of = ref) =>
  eventually(async () => expect(findCondition(await client.get(Widget, of), 'Ready')?.message).toBe(message));

describe('a checkpoint', () => {
  it('has its fields on record before the next step, and none of the rest of the draft', async () => {
    let stored;
    await start({
      async reconcile(_widget, run) {
        run.status.parts = 7;
        await Promise.all([run.checkpoint('Launch', { phase: 'Launched' }), run.checkpoint('Also')]);
        stored ??= (await client.get(Widget, ref)).status;
        return done();
      },
    });
    await create();

    expect((await expectReason('Succeeded')).status).toMatchObject({ phase: 'Launched', parts: 7 });
    expect(stored).toEqual({ phase: 'Launched' });
  });

  it.each([
    ['records', { phase: 'Launched' }],
    ['has nothing to record', undefined],
  ])('that %s lets no step act on an object that was annotated meanwhile', async (_what, fields) => {
    const actedOn = [];
    await start({
      async reconcile({ metadata }, run) {
        if (!metadata.annotations) await client.patch(Widget, ref, { metadata: { annotations: { keep: 'yes' } } });
        await run.checkpoint('Launch', fields);
        actedOn.push(metadata.annotations?.keep);
        return done();
      },
    });
    await create();
    await expectReason('Succeeded');

    expect(new Set(actedOn)).toEqual(new Set(['yes']));
  });

  it.each([
    ['records', { phase: 'Launched' }],
    ['has nothing to record', undefined],
  ])('that %s notices an annotation that came just before the finalizer', async (_what, fields) => {
    const actedOn = [];
    let isAnnotated = false;
    const replica = await start({
      finalizer: { name: 'example.com/late', isNeeded: () => isAnnotated, cleanUp: () => done() },
      async reconcile({ metadata }, run) {
        if (!isAnnotated) {
          // The next run starts on the cached object, and meets the annotation only as it adds the finalizer.
          replica.proxy.dropsEvents = true;
          await client.patch(Widget, ref, { metadata: { annotations: { keep: 'yes' } } });
          isAnnotated = true;
          return deferred({ recheckAfterMs: 0 });
        }
        await run.checkpoint('Launch', fields);
        actedOn.push(metadata.annotations?.keep);
        return done();
      },
    });
    await create();
    await expectReason('Succeeded');

    expect(new Set(actedOn)).toEqual(new Set(['yes']));
  });

  it('keeps what it could not record out of the final status', async () => {
    await start({ reconcile: (_widget, run) => run.checkpoint('Launch', { parts: 'many' }).then(() => done()) });
    await create();

    expect((await expectReason('Failed')).status.parts).toBeUndefined();
  });

  it('writes nothing once its fields are on record', async () => {
    const options = { reconcile: (_widget, run) => run.checkpoint('Launch', { parts: 1 }).then(() => done()) };
    const first = await start(options);
    await create();
    await expectReason('Succeeded');
    await first.stop();

    const second = await start(options);
    await second.idle();
    expect(second.proxy.writes).toEqual([]);
  });
});

describe('a referenced Secret', () => {
  const token = { name: 'token', key: 'value' };
  const putSecret = (name, stringData) => client.apply(kinds.Secret, { metadata: { name, namespace }, stringData });
  let secrets;
  const startReader = () =>
    start((manager) => {
      secrets = new SecretReader(manager);
      return {
        async reconcile({ spec }, run) {
          const value = await secrets.key(run, namespace, token);
          return isOutcome(value) ? value : done({ message: `${spec.text} ${value}` });
        },
      };
    });

  it('is followed as it arrives, gains its key, changes and goes', async () => {
    await startReader();
    await create();
    await expectMessage(`the Secret ${namespace}/token does not exist`);
    await putSecret('token', { value: '\n' });
    await expectMessage(`the Secret ${namespace}/token has no key value`);
    await putSecret('token', { value: 'öne\n' });
    await expectMessage('hello öne');
    await putSecret('token', { value: 'two' });
    await expectMessage('hello two');
    await client.delete(kinds.Secret, { name: 'token', namespace });
    await expectReason('SecretNotFound');
  });

  it('leaves no value in the watch, not even the copy that kubectl keeps', async () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
    await client.create(kinds.Secret, { metadata: { name: 'other', namespace, annotations }, stringData: { a: 'b' } });
    await startReader();

    const watched = secrets.informer.get({ name: 'other', namespace });
    expect(watched.data).toBeUndefined();
    expect(JSON.stringify(watched)).not.toContain('hunter2');
  });

  it('is fetched once for each version', async () => {
    await putSecret('token', { value: 'one' });
    await startReader();
    let fetches = 0;
    const counting = { find: (...call) => ((fetches += 1), client.find(...call)) };
    const run = { read: (informer, other) => informer.get(other), client: counting };

    expect([await secrets.key(run, namespace, token), await secrets.key(run, namespace, token)]).toEqual([
      'one',
      'one',
    ]);
    expect(await secrets.find(run, namespace, 'optional')).toBeUndefined();
    expect(fetches).toBe(1);
  });
});

describe('a reserved name', () => {
  const startReserving = (scope) =>
    start((manager) => {
      const names = new Reservations(manager, manager.informer(Widget, { namespace: scope }));
      return {
        namespace: scope,
        async reconcile(widget, run) {
          await names.release(run, widget, (name) => name !== widget.spec.text);
          const holder = await names.reserve(run, widget, widget.spec.text);
          // So long a wait leaves it to a watch to wake the object.
          return holder ? { ...wait('Taken', holder.metadata.name), recheckAfterMs: 3_600_000 } : done();
        },
      };
    });
  const oneHolder = (scope) =>
    eventually(async () => {
      const widgets = await client.list(Widget, { namespace: scope });
      const holders = widgets.filter((widget) => findCondition(widget, 'Ready')?.status === 'True');
      expect(holders).toHaveLength(1);
      const others = widgets.filter((widget) => widget !== holders[0]);
      expect(others.map((other) => findCondition(other, 'Ready')?.message)).toEqual(
        others.map(() => holders[0].metadata.name),
      );
      return holders[0].metadata;
    });

  it('goes to one of many who ask at once, and on to the next when its holder vanishes', async () => {
    const tenant = `${namespace}-tenant`;
    await client.create(kinds.Namespace, { metadata: { name: tenant } });
    await Promise.all([...'abcdef'].map((name) => create({ text: '*.Example.com/ü' }, { name, namespace: tenant })));
    await startReserving(tenant);

    await client.delete(Widget, await oneHolder(tenant));
    await oneHolder(tenant);
    const leases = await client.list(kinds.Lease, { namespace });
    expect(leases.flatMap(({ metadata }) => metadata.ownerReferences ?? [])).toEqual([]);
  });

  it('passes to one who waits when it is released', async () => {
    await startReserving(namespace);
    await create();
    await expectReason('Succeeded');
    const { metadata: heir } = await create({}, { name: 'heir' });
    await expectReason('Taken', heir);

    await client.patch(Widget, ref, { spec: { text: 'another' } });
    await expectReason('Succeeded', heir);
  });
});

it("tells the time, and stamps status, by the manager's clock", async () => {
  const replica = await start({
    timestamps: ['updatedAt'],
    reconcile({ metadata }, run) {
      const leftMs = Date.parse(metadata.creationTimestamp) + durationMs('3d') - run.now().getTime();
      return leftMs > 0 ? done({ recheckAfterMs: leftMs }) : wait('Expired', 'It has expired.');
    },
  });
  await create();
  await expectReason('Succeeded');
  const expiry = timestamp(Date.now() + durationMs('71h'));

  replica.clock.skip(durationMs('72h'));
  const widget = await expectReason('Expired');
  expect(widget.status.updatedAt > expiry).toBe(true);
  expect(findCondition(widget, 'Ready').lastTransitionTime > expiry).toBe(true);
});

it("runs one namespace's object while another's, which came first, all hang", async () => {
  const hog = `${namespace}-hog`;
  await client.create(kinds.Namespace, { metadata: { name: hog } });
  await Promise.all([...'abcdef'].map((name) => create({}, { name, namespace: hog })));
  const release = Promise.withResolvers();
  let hanging = 0;
  await start({
    namespace: undefined,
    concurrency: 4,
    tenantOf: ({ metadata }) => metadata.namespace,
    async reconcile({ metadata }) {
      if (metadata.namespace !== hog) return done();
      hanging += 1;
      await release.promise;
      return done();
    },
  });
  try {
    await eventually(() => expect(hanging).toBe(2));
    await create();
    await expectReason('Succeeded');
    expect(hanging).toBe(2);
  } finally {
    release.resolve();
  }
});
