import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { kinds, pause } from '@trimtab/reconcile-kit';
import { eventually, startApp, startControlPlane, startRedis } from '@trimtab/testbed';
import { Queue } from 'bullmq';
import { z } from 'zod';

const receiverName = 'dns-zone-controller';
const event = 'endpoints.changed';
let cluster, redis;
let closers = [];
let tests = 0;

beforeAll(async () => {
  cluster = await startControlPlane();
});
afterAll(() => cluster?.stop());

beforeEach(async () => {
  tests += 1;
  redis = await startRedis();
});

afterEach(async () => {
  await Promise.all(closers.map((close) => close()));
  closers = [];
  await redis.stop();
});

async function start(name, setUp, { env = {}, ...options } = {}) {
  const replica = await startApp(
    { name, settings: z.object({}), setUp },
    {
      kubeconfig: cluster.kubeconfig,
      env: { REDIS_URL: redis.url, POD_NAMESPACE: `test-${tests}`, ...env },
      ...options,
    },
  );
  closers.push(replica.stop);
  return replica;
}

/** `source` stands for Kubernetes, and `copied` for what the receiver writes there. */
async function pair({
  beforeCopy = (_name, _signal) => {},
  sweepEveryMs = 3_600_000,
  env = {},
  receiving = true,
} = {}) {
  const [source, copied, handled] = [new Map(), new Map(), []];
  let bus;
  let sweeps = 0;
  const subscription = {
    event,
    sources: [kinds.ConfigMap],
    async handle({ name }, signal) {
      const value = source.get(name);
      handled.push(name);
      await beforeCopy(name, signal);
      copied.set(name, value);
    },
    sweep() {
      sweeps += 1;
      for (const [name, value] of source) copied.set(name, value);
      return Promise.resolve();
    },
  };
  const startReceiver = async () => {
    const before = sweeps;
    const replica = await start(receiverName, ({ events }) => events.subscribe(subscription), {
      env,
      events: { sweepEveryMs },
    });
    await eventually(() => expect(sweeps).toBeGreaterThan(before));
    return replica;
  };
  const sender = await start('sender', ({ events }) => (bus = events), { env });
  return {
    ...{ sender, startReceiver, source, copied, handled, receiver: receiving ? await startReceiver() : undefined },
    change(name, value = 1) {
      source.set(name, value);
      bus.publish(event, {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { namespace: 'n', name, uid: 'u' },
        data: { value },
      });
    },
    expectConverged: () => eventually(() => expect(copied).toEqual(source)),
    expectPublished: (result, count) =>
      eventually(async () => expect(await sender.metric('trimtab_events_published_total', { result })).toBe(count)),
  };
}

function openQueue() {
  const queue = new Queue(receiverName, { connection: { url: redis.url }, prefix: 'trimtab' });
  closers.push(() => queue.close());
  return queue;
}

const received = (replica, result) => replica.metric('trimtab_events_received_total', { result });

describe('an event', () => {
  it('reaches its receiver, in the trace of its sender', async () => {
    const { sender, receiver, change, expectConverged } = await pair();
    const traceId = sender.manager.tracer.startActiveSpan('cause', (span) => {
      change('a');
      return span.spanContext().traceId;
    });
    await expectConverged();
    await eventually(async () => expect(await received(receiver, 'handled')).toBe(1));
    expect(receiver.spans.map((span) => [span.name, span.spanContext().traceId])).toEqual([
      [`receive ${event}`, traceId],
    ]);
  });

  it('names its object and holds nothing of it, and merges with those waiting for that object', async () => {
    const { change, expectPublished } = await pair({ receiving: false });
    for (let round = 1; round <= 5; round += 1) {
      for (const name of ['a', 'b']) change(name, 'private');
      await expectPublished('sent', round * 2);
    }
    const waiting = await openQueue().getWaiting(0, -1);
    expect(waiting.map(({ data }) => data).sort((left, right) => left.name.localeCompare(right.name))).toEqual(
      ['a', 'b'].map((name) => ({ apiVersion: 'v1', kind: 'ConfigMap', namespace: 'n', name, uid: 'u' })),
    );
  });

  it('that comes while its predecessor is handled is not dropped', async () => {
    const { promise: released, resolve: release } = Promise.withResolvers();
    const { change, handled, expectConverged, expectPublished } = await pair({ beforeCopy: () => released });
    change('a', 1);
    await eventually(() => expect(handled).toEqual(['a']));
    for (const value of [2, 3, 4]) {
      change('a', value);
      await expectPublished('sent', value);
    }
    release(undefined);
    await expectConverged();
    expect(handled).toEqual(['a', 'a']);
  });

  it('that is posted just before a shutdown is still sent', async () => {
    const { sender, change, expectConverged } = await pair();
    change('first');
    await expectConverged();
    change('last');
    await sender.stop();
    await expectConverged();
  });

  it("waits until its receiver's caches are filled", async () => {
    const { change, expectPublished } = await pair({ receiving: false });
    change('early');
    await expectPublished('sent', 1);
    const { promise: listed, resolve: letList } = Promise.withResolvers();
    const setUp = ({ manager, events }) => {
      const cache = manager.informer(kinds.ConfigMap);
      events.subscribe({
        event,
        sources: [kinds.ConfigMap],
        handle: async () => void cache.list(),
        sweep: async () => {},
      });
    };
    const receiver = await start(receiverName, setUp, { prepare: (proxy) => (proxy.intercept = () => listed) });
    await pause(1000);
    letList(undefined);
    await eventually(async () => expect(await received(receiver, 'handled')).toBe(1));
    expect(await received(receiver, 'retried')).toBe(0);
  });

  it('that a receiver held at its shutdown goes to the next replica', async () => {
    let hangs = true;
    const { receiver, startReceiver, change, handled } = await pair({
      beforeCopy: () => hangs && new Promise(() => {}),
    });
    change('a');
    await eventually(() => expect(handled).toEqual(['a']));
    await receiver.stop();
    hangs = false;
    const next = await startReceiver();
    await eventually(async () => expect(await received(next, 'handled')).toBe(1));
  });
});

describe('a poisonous job', () => {
  it('is retried, set aside and counted, holds no other back, and leaves its error out of Redis', async () => {
    let broken = true;
    const beforeCopy = (name) => (broken && name === 'poison' ? Promise.reject(new Error('hunter2')) : undefined);
    const { receiver, change, copied, expectConverged } = await pair({ beforeCopy });
    for (const name of ['poison', 'healthy']) change(name);
    await eventually(async () => expect(await received(receiver, 'set_aside')).toBe(1));
    expect([await received(receiver, 'retried'), [...copied.keys()]]).toEqual([4, ['healthy']]);
    const failed = await openQueue().getFailed(0, -1);
    expect(failed.map(({ data }) => data.name)).toEqual(['poison']);
    expect(JSON.stringify(failed)).not.toContain('hunter2');

    broken = false;
    change('poison', 2);
    await expectConverged();
  });

  it('that is malformed, or names a kind that is no source, reaches no handler', async () => {
    const { receiver, handled } = await pair();
    const forged = { apiVersion: 'v1', kind: 'Secret', namespace: 'kube-system', name: 'a', uid: 'u' };
    await openQueue().addBulk([
      { name: event, data: forged },
      { name: event, data: 'text' },
      { name: 'unknown.event', data: { ...forged, kind: 'ConfigMap' } },
    ]);
    await eventually(async () => expect(await received(receiver, 'set_aside')).toBe(3));
    expect(handled).toEqual([]);
  });
});

describe('retention is bounded', () => {
  it('for jobs that are done, and for those set aside', async () => {
    const { receiver, change, expectConverged } = await pair();
    await openQueue().addBulk(Array.from({ length: 300 }, () => ({ name: event, data: 'malformed' })));
    for (let index = 0; index < 500; index += 1) change(`object-${index}`);
    await expectConverged();
    await eventually(async () => expect(await received(receiver, 'set_aside')).toBe(300));
    await eventually(async () => expect(Number(await redis.command('dbsize'))).toBeLessThan(115));
  });

  it('for an outbox, and for a queue that nobody reads, behind which an event waits for room', async () => {
    const { change, expectPublished } = await pair({ receiving: false });
    const queue = openQueue();
    for (let index = 0; index < 10_050; index += 1) change(`object-${index}`);
    await expectPublished('dropped', 50);
    await eventually(async () => expect(await queue.getWaitingCount()).toBe(10_000));
    change('one-more');
    await pause(500);
    expect(await queue.getWaitingCount()).toBe(10_000);
    await queue.drain();
    await eventually(async () =>
      expect((await queue.getWaiting(0, -1)).map(({ data }) => data.name)).toContain('one-more'),
    );
  });
});

describe('with no sweep to help, what is published arrives', () => {
  it.each([
    ['killed', () => redis.kill(), () => redis.restart()],
    ['frozen', () => redis.freeze(), () => pause(4000).then(redis.thaw)],
    ['emptied', () => redis.command('flushall'), () => redis.command('script', 'flush')],
  ])('after Redis was %s', async (_, harm, heal) => {
    const { sender, receiver, change, expectConverged } = await pair();
    change('before');
    await expectConverged();
    await harm();
    change('during');
    await heal();
    change('before', 2);
    await expectConverged();
    expect([sender.manager.problems, receiver.manager.problems]).toEqual([[], []]);
  });

  it('when Redis starts after the apps', async () => {
    await redis.kill();
    const { change, expectConverged } = await pair();
    change('early');
    await redis.restart();
    await expectConverged();
  });
});

describe('sweeps carry a change', () => {
  it('whose event was lost with Redis, at the next start', async () => {
    const { change, startReceiver, expectConverged, expectPublished, handled } = await pair({ receiving: false });
    change('a');
    await expectPublished('sent', 1);
    await redis.restart();
    await startReceiver();
    await expectConverged();
    expect(handled).toEqual([]);
  });

  it('with no Redis at all', async () => {
    const { change, expectConverged } = await pair({ env: { REDIS_URL: '' }, sweepEveryMs: 200 });
    change('a');
    await expectConverged();
  });

  it('while Redis is frozen, which holds up no shutdown either', async () => {
    const { sender, receiver, change, expectConverged } = await pair({ sweepEveryMs: 200 });
    redis.freeze();
    change('a');
    await expectConverged();
    await Promise.all([sender.stop(), receiver.stop()]);
  });
});
