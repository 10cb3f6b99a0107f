import dns from 'node:dns';
import { join } from 'node:path';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { defineResource, kinds, pause, toCrd } from '@trimtab/reconcile-kit';
import {
  eventually,
  loopbackCertificate,
  onFreePort,
  reservePort,
  startApp,
  startControlPlane,
  startRedis,
  startServerProcess,
  tempFolder,
} from '@trimtab/testbed';
import { Queue } from 'bullmq';
import { z } from 'zod';
import { sharedPassword, startEndpoint, startReplicatedPair, startSentinel } from './support/redis-servers.ts';

const receiverName = 'dns-zone-controller';
const event = 'endpoints.changed';
const Site = defineResource({
  ...{ group: 'example.com', version: 'v1', kind: 'Site', plural: 'sites' },
  categories: ['endpoint-sources'],
  spec: z.object({}),
});
const site = { apiVersion: Site.apiVersion, kind: Site.kind };
const [tls, trusted] = [loopbackCertificate('DNS:localhost,IP:::1'), getCACertificates()];
const servers = [];
let cluster, redis;
let closers = [];
let tests = 0;

beforeAll(async () => {
  setDefaultCACertificates([tls.cert]);
  cluster = await startControlPlane({ crds: [toCrd(Site)] });
});
afterAll(async () => {
  setDefaultCACertificates(trusted);
  await cluster?.stop();
});

beforeEach(async () => {
  tests += 1;
  redis = await startRedis();
});

afterEach(async () => {
  await Promise.all(closers.map((close) => close()));
  closers = [];
  await Promise.all([redis, ...servers.splice(0)].map((server) => server.stop()));
  jest.restoreAllMocks();
});

const kept = async (starting) => servers[servers.push(await starting) - 1];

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
    async handle(_kind, { name }, signal) {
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
  // As a receiver leaves it that has run before, and is stopped now.
  if (!receiving) await redis.command('sadd', `trimtab:subscribers:${event}`, receiverName);
  const sender = await start('sender', ({ events }) => (bus = events), { env });
  return {
    ...{ sender, startReceiver, source, copied, handled, receiver: receiving ? await startReceiver() : undefined },
    change(name, value = 1) {
      source.set(name, value);
      bus.publish(event, {
        ...site,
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
const acl = (...rules) => ['acl', 'setuser', 'default', ...rules];

/** Waits until the log has, for each of these causes, one warning and then the news that it is over. */
const expectOutages = ({ logs }, causes) =>
  eventually(() =>
    expect(logs.filter(({ level, msg }) => level >= 30 && msg.includes('Redis'))).toMatchObject(
      causes.flatMap((cause) => [
        { level: 40, cause: expect.stringMatching(cause) },
        { level: 30, msg: 'Redis is back' },
      ]),
    ),
  );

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

  it('reaches every app that subscribes to it, and waits for the first', async () => {
    let bus;
    await start('sender', ({ events }) => (bus = events));
    const publish = (name) => bus.publish(event, { ...site, metadata: { namespace: 'n', name, uid: 'u' } });
    const heard = new Set();
    const subscribe = (app) =>
      start(app, ({ events }) =>
        events.subscribe({ event, handle: async (_, { name }) => heard.add(`${app} ${name}`), sweep: async () => {} }),
      );

    publish('early');
    await subscribe('first');
    await eventually(() => expect([...heard]).toEqual(['first early']));
    await subscribe('second');
    await eventually(async () => expect(await redis.command('scard', `trimtab:subscribers:${event}`)).toMatch(/^2/));
    publish('late');
    await eventually(() => expect(heard).toEqual(new Set(['first early', 'first late', 'second late'])));
  });

  it('names its object and holds nothing of it, and merges with those waiting for that object', async () => {
    const { change, expectPublished } = await pair({ receiving: false });
    for (let round = 1; round <= 5; round += 1) {
      for (const name of ['a', 'b']) change(name, 'private');
      await expectPublished('sent', round * 2);
    }
    const waiting = await openQueue().getWaiting(0, -1);
    expect(waiting.map(({ data }) => data).sort((left, right) => left.name.localeCompare(right.name))).toEqual(
      ['a', 'b'].map((name) => ({ ...site, namespace: 'n', name, uid: 'u' })),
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
    const queue = openQueue();
    await eventually(async () => {
      // This spares the waits between attempts. It fails for a job that has become due by itself meanwhile.
      await queue.promoteJobs().catch(() => undefined);
      expect(await received(receiver, 'set_aside')).toBe(1);
    });
    expect([await received(receiver, 'retried'), [...copied.keys()]]).toEqual([4, ['healthy']]);
    const failed = await queue.getFailed(0, -1);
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
      { name: event, data: { ...forged, apiVersion: 'other.example.com/v1', kind: Site.kind } },
      { name: event, data: 'text' },
      { name: 'unknown.event', data: { ...forged, ...site } },
    ]);
    await eventually(async () => expect(await received(receiver, 'set_aside')).toBe(4));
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
    const { sender, change, expectPublished } = await pair({ receiving: false });
    const queue = openQueue();
    for (let index = 0; index < 10_050; index += 1) change(`object-${index}`);
    await expectPublished('dropped', 50);
    await eventually(async () => expect(await queue.getWaitingCount()).toBe(10_000));
    change('one-more');
    await eventually(() => expect(sender.logs.map(({ msg }) => msg)).toContain('the queue is full'));
    await expectOutages(sender, []);
    expect(await queue.getWaitingCount()).toBe(10_000);
    await queue.drain();
    await eventually(async () =>
      expect((await queue.getWaiting(0, -1)).map(({ data }) => data.name)).toContain('one-more'),
    );
  });
});

describe('with no sweep to help, what is published arrives', () => {
  const warningOf = ({ logs }) => eventually(() => expect(logs.map(({ level }) => level)).toContain(40));

  it.each([
    ['killed', () => redis.kill(), () => redis.restart()],
    ['frozen', () => redis.freeze(), (sender) => warningOf(sender).then(redis.thaw)],
    ['emptied', () => redis.command('flushall'), () => redis.command('script', 'flush')],
  ])('after Redis was %s', async (_, harm, heal) => {
    const { sender, receiver, change, expectConverged } = await pair();
    change('before');
    await expectConverged();
    await harm();
    change('during');
    await heal(sender);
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

  it('while Redis is frozen, which holds up no shutdown and leaves no timer running', async () => {
    const [timers, { setTimeout }] = [[], globalThis];
    jest.spyOn(globalThis, 'setTimeout').mockImplementation((...args) => {
      const [timer, { stack }] = [setTimeout(...args), new Error()];
      if (/ioredis|bullmq/.test(stack)) timers.push({ timer, stack });
      return timer;
    });
    const { sender, receiver, change, expectConverged } = await pair({ sweepEveryMs: 200 });
    redis.freeze();
    change('a');
    await expectConverged();
    await Promise.all([sender.stop(), receiver.stop()]);
    // Sockets take a few turns of the event loop to close.
    for (let turn = 0; turn < 10; turn += 1) await pause(1);
    expect(timers).not.toEqual([]);
    expect(timers.filter(({ timer }) => !timer._destroyed && timer.hasRef()).map(({ stack }) => stack)).toEqual([]);
  });
});

describe('the address of Redis', () => {
  it.each([
    ['a name, which TLS sends', 'localhost', '127.0.0.1', 'localhost'],
    ['an IPv6 address, which TLS must not send', '[::1]', '::1', false],
  ])('may be %s', async (_, name, host, serverName) => {
    const endpoint = await kept(startEndpoint(redis, { tls, host }));
    const REDIS_URL = `rediss://:${new URL(redis.url).password}@${name}:${endpoint.port}`;
    const { change, expectConverged } = await pair({ env: { REDIS_URL } });
    change('a');
    await expectConverged();
    expect([...endpoint.serverNames]).toEqual([serverName]);
  });

  it('may be a name with only an AAAA record', async () => {
    const { lookup } = dns;
    jest.spyOn(dns, 'lookup').mockImplementation((name, options, answer) => {
      if (name !== 'redis.test') lookup(name, options, answer);
      else if (options.family === 4) answer(new Error('ENOTFOUND'));
      else lookup('::1', options, answer);
    });
    await redis.command('config', 'set', 'bind', '127.0.0.1 ::1');
    const { change, expectConverged } = await pair({
      env: { REDIS_URL: redis.url.replace('127.0.0.1', 'redis.test') },
    });
    change('a');
    await expectConverged();
  });
});

describe('an outage of Redis is logged once, and so is its end', () => {
  const failuresOf = ({ logs }) => logs.filter(({ cause }) => cause).length;

  it.each([
    ['out of memory', 'OOM', ['config', 'set', 'maxmemory', '1'], ['config', 'set', 'maxmemory', '0']],
    ['closed to scripts and writes', 'NOPERM', acl('-@scripting', '-@write'), acl('+@all')],
  ])('when it is %s', async (_, cause, harm, heal) => {
    const { sender, change, expectConverged } = await pair();
    for (const outage of [1, 2]) {
      const before = failuresOf(sender);
      await redis.command(...harm);
      change('a', outage);
      await eventually(() => expect(failuresOf(sender)).toBeGreaterThan(before + 2));
      await redis.command(...heal);
      await expectConverged();
      await expectOutages(sender, Array(outage).fill(cause));
    }
  });

  it('when it refuses the password, which no line shows', async () => {
    const { sender, change, expectPublished } = await pair({ env: { REDIS_PASSWORD: 'hunter2' }, receiving: false });
    change('a');
    await eventually(() => expect(failuresOf(sender)).toBeGreaterThan(1));
    await redis.command(...acl('>hunter2'));
    await expectPublished('sent', 1);
    await expectOutages(sender, ['WRONGPASS']);
    expect(JSON.stringify(sender.logs)).not.toContain('hunter2');
  });

  it('when a server that knows no login quotes the password back', async () => {
    const renamed = ['HELLO', 'AUTH'].flatMap((command) => ['--rename-command', command, '']);
    const port = await onFreePort(async ({ port }) => {
      const folder = tempFolder('no-auth');
      const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...renamed];
      const log = join(folder.path, 'log');
      const server = await startServerProcess({ program: 'redis-server', args, log, ready: 'Ready to accept' });
      servers.push({ stop: () => server.stop().finally(folder.remove) });
      return port;
    });
    const { sender } = await pair({ env: { REDIS_URL: `redis://:hunter2@127.0.0.1:${port}` }, receiving: false });
    await eventually(() => expect(JSON.stringify(sender.logs)).toContain('unknown command'));
    expect(JSON.stringify(sender.logs)).not.toContain('hunter2');
  });
});

describe('a failover is followed', () => {
  async function expectEventsAcross(env, failOver) {
    const apps = await pair({ env: { REDIS_PASSWORD: sharedPassword, ...env } });
    apps.change('before');
    await eventually(async () => expect(await received(apps.receiver, 'handled')).toBe(1));
    await failOver();
    apps.change('after');
    await apps.expectConverged();
    return apps;
  }
  const promotionOf = (replica) =>
    eventually(async () => expect(await replica.command('info', 'replication')).toContain('role:master'));

  it('behind a managed endpoint, which leaves connections on the former primary', async () => {
    const { primary, replica } = await kept(startReplicatedPair());
    const endpoint = await kept(startEndpoint(primary));
    const { sender, receiver } = await expectEventsAcross(
      { REDIS_URL: `redis://127.0.0.1:${endpoint.port}` },
      async () => {
        await replica.command('replicaof', 'no', 'one');
        await primary.command('replicaof', '127.0.0.1', String(replica.port));
        endpoint.target = replica;
      },
    );
    await expectOutages(sender, ['READONLY']);
    await expectOutages(receiver, ['UNBLOCKED|READONLY']);
  });

  it('through a Sentinel with no password, past one that is away, when the primary freezes', async () => {
    const group = await kept(startReplicatedPair());
    const [sentinel, away] = [await kept(startSentinel(group)), await reservePort()];
    const env = {
      REDIS_URL: `redis://127.0.0.1:${away.port}/3`,
      REDIS_SENTINEL_MASTER: 'shop',
      REDIS_SENTINEL_ADDRESSES: `[::1]:${sentinel.port}`,
    };
    await expectEventsAcross(env, async () => {
      group.primary.freeze();
      await promotionOf(group.replica);
    });
    expect(await group.replica.command('info', 'keyspace')).toMatch(/^db3:/m);
  });

  it('through a Sentinel with a user of its own, all over TLS, when the primary dies', async () => {
    const group = await kept(startReplicatedPair(tls));
    const users = ['user default off', 'user watcher on >secret allchannels +@all'];
    const sentinel = await kept(startSentinel(group, users));
    const env = {
      REDIS_URL: `rediss://localhost:${sentinel.port}`,
      REDIS_SENTINEL_MASTER: 'shop',
      REDIS_SENTINEL_USERNAME: 'watcher',
      REDIS_SENTINEL_PASSWORD: 'secret',
    };
    await expectEventsAcross(env, group.primary.kill);
  });

  it('only for a master that Sentinel knows, and the log says if it does not', async () => {
    const sentinel = await kept(startSentinel(await kept(startReplicatedPair())));
    const env = { REDIS_URL: `redis://127.0.0.1:${sentinel.port}`, REDIS_SENTINEL_MASTER: 'typo' };
    const { logs } = await start('sender', () => undefined, { env });
    await eventually(() =>
      expect(logs.filter(({ level }) => level === 40)).toMatchObject([
        { cause: expect.stringContaining('No such master') },
      ]),
    );
  });

  it.each([
    [{ REDIS_URL: '', REDIS_SENTINEL_MASTER: 'shop' }, 'REDIS_SENTINEL_MASTER: needs'],
    [{ REDIS_SENTINEL_ADDRESSES: 'localhost:26379' }, 'REDIS_SENTINEL_ADDRESSES: needs'],
  ])('only with whole settings, not with %j', async (env, message) => {
    await expect(start('sender', () => undefined, { env })).rejects.toThrow(message);
  });
});
