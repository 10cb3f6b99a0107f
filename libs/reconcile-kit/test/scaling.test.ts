import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, Fleet, startApp, startControlPlane } from '@trimtab/testbed';
import { execa } from 'execa';
import { done, KubeClient, kinds, pause } from '../src/index.ts';
import { appOf } from './widgets.ts';

let cluster, client;
let tests = 0;
const closers = [];
const shortLease = { durationMs: 8000, renewDeadlineMs: 6000, renewEveryMs: 1000 };
/** Longer than any test waits, so a take-over under it proves a hand-over. */
const endlessLease = { durationMs: 3_600_000, renewDeadlineMs: 3_000_000, renewEveryMs: 600_000 };

beforeAll(async () => {
  cluster = await startControlPlane();
  client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
});

afterAll(async () => {
  await Promise.all(closers.map((close) => close()));
  await client?.close();
  await cluster?.stop();
});

/** A namespace of Secrets, and replicas that note which of them runs each. */
async function stage({ scaling, lease, objects = 1, work = (_run, _replica) => {}, shardKey = undefined }) {
  const namespace = `test-${(tests += 1)}`;
  const names = Array.from({ length: objects }, (_, index) => `object-${index}`);
  await client.create(kinds.Namespace, { metadata: { name: namespace } });
  await Promise.all(names.map((name) => client.create(kinds.Secret, { metadata: { name, namespace } })));
  const lastRunBy = new Map();
  const duties = new Set();
  const app = appOf(({ manager }) => {
    const reconcile = async ({ metadata }, run) => {
      lastRunBy.set(metadata.name, manager.replica);
      await work(run, manager.replica);
      return done();
    };
    manager.control({ kind: kinds.Secret, namespace, shardKey, reconcile });
    manager.whileLeading('duty', async (signal) => {
      duties.add(manager.replica);
      await once(signal, 'abort');
      duties.delete(manager.replica);
    });
  });
  const env = { POD_NAMESPACE: namespace, SCALING: scaling };
  const next = {};
  const fleet = new Fleet(app, () => ({ kubeconfig: cluster.kubeconfig, lease, env, ...next }));
  closers.push(() => fleet.stop());
  const expectRunners = (...replicas) =>
    eventually(() => {
      expect(lastRunBy.size).toBe(objects);
      expect([...new Set(lastRunBy.values())].sort()).toEqual(replicas.map(({ manager }) => manager.replica));
    });
  const expectShares = (...shares) =>
    eventually(() => expect([...fleet.live].map(({ manager }) => manager.share)).toEqual(shares));
  return { namespace, env, next, fleet, lastRunBy, duties, expectRunners, expectShares };
}

describe.each(['leader', 'shard'])('under %s scaling', (scaling) => {
  it.concurrent('a clean exit hands over without waiting for the lease, once its run has ended', async () => {
    const { promise: finished, resolve: finish } = Promise.withResolvers();
    const { fleet, expectRunners } = await stage({ scaling, lease: endlessLease, work: () => finished });
    const first = await fleet.add();
    await expectRunners(first);
    const leaving = fleet.remove(first);
    const second = await fleet.add();
    await pause(1000);
    await expectRunners(first);
    finish(undefined);
    await leaving;
    await expectRunners(second);
    expect(fleet.overlaps).toEqual([]);
  });

  it.concurrent(
    'a replica that cannot renew aborts its work before another begins, and later works again',
    async () => {
      const story = [];
      const work = async ({ signal }, replica) => {
        story.push(`${replica} begins`);
        if (story.length > 1) return;
        await once(signal, 'abort');
        story.push(`${replica} aborts`);
      };
      const { fleet, expectRunners, duties } = await stage({ scaling, lease: shortLease, work });
      const first = await fleet.add();
      await expectRunners(first);
      first.proxy.freeze();
      const second = await fleet.add();
      await expectRunners(second);
      expect(story.slice(0, 3)).toEqual(['replica-1 begins', 'replica-1 aborts', 'replica-2 begins']);
      expect([...duties]).toEqual(['replica-2']);
      first.proxy.thaw();
      await fleet.remove(second);
      await expectRunners(first);
    },
  );

  it.concurrent('a process that was stopped past its lease cannot write when it goes on', async () => {
    const { namespace, env, fleet, expectRunners } = await stage({ scaling, lease: shortLease });
    const frozen = execa('node', [fileURLToPath(new URL('freezing-replica.ts', import.meta.url))], {
      env: { ...env, KUBECONFIG: cluster.kubeconfig, LEASE: JSON.stringify(shortLease) },
      reject: false,
    });
    closers.push(() => frozen.kill('SIGKILL'));
    const lines = frozen.iterable()[Symbol.asyncIterator]();
    expect((await lines.next()).value).toBe('freezing');
    await expectRunners(await fleet.add());
    frozen.kill('SIGCONT');
    expect((await lines.next()).value).toBe('Error: this replica lost its lease (aborted: true)');
    expect(await client.find(kinds.ConfigMap, { name: 'stale', namespace })).toBeUndefined();
  });
});

describe('a leader', () => {
  it.concurrent('works alone while a standby is ready, and its Lease names it', async () => {
    const { namespace, fleet, duties, expectRunners } = await stage({
      scaling: 'leader',
      lease: undefined,
      objects: 5,
    });
    const leader = await fleet.add();
    await expectRunners(leader);
    const standby = await fleet.add();
    await standby.idle();
    await expectRunners(leader);
    expect([...duties]).toEqual(['replica-1']);
    expect(await Promise.all([leader, standby].map((each) => each.metric('leader_election_master_status')))).toEqual([
      1, 0,
    ]);
    expect((await client.get(kinds.Lease, { name: 'widgets', namespace })).spec.holderIdentity).toMatch(/^replica-1_/);
  });

  it.concurrent("that dies is replaced when its Lease has expired on the standby's clock, and no sooner", async () => {
    const { fleet, expectRunners } = await stage({ scaling: 'leader', lease: endlessLease });
    const leader = await fleet.add();
    await expectRunners(leader);
    const standby = await fleet.add();
    await standby.idle();
    await fleet.crash(leader);
    standby.clock.skip(endlessLease.renewDeadlineMs);
    await standby.idle();
    expect(standby.manager.leading).toBe(false);
    standby.clock.skip(endlessLease.renewEveryMs);
    await expectRunners(standby);
  });

  it.concurrent('is not displaced by shards during a rollout, and they take over when it ends', async () => {
    const { env, fleet, expectShares } = await stage({ scaling: 'leader', lease: undefined, objects: 20 });
    const leader = await fleet.add();
    await expectShares(1);
    env.SCALING = 'shard';
    await Promise.all([fleet.add(), fleet.add()]);
    await pause(3000);
    await expectShares(1, 0, 0);
    await fleet.remove(leader);
    await expectShares(0.5, 0.5);
    expect(fleet.overlaps).toEqual([]);
  });

  it.concurrent("never takes another program's Lease of its name, and says so", async () => {
    const namespace = 'foreign-lease';
    await client.create(kinds.Namespace, { metadata: { name: namespace } });
    await client.create(kinds.Lease, { metadata: { name: 'widgets', namespace }, spec: { holderIdentity: 'other' } });
    const replica = await startApp(
      appOf(() => undefined),
      { kubeconfig: cluster.kubeconfig, env: { POD_NAMESPACE: namespace } },
    );
    closers.push(replica.stop);
    await eventually(() => expect(replica.manager.problems.join()).toContain('belongs to another program'));
    expect(replica.manager.leading).toBe(false);
  });
});

describe('shards', () => {
  it.concurrent('share keys evenly, have one leader, and take up the keys of one that dies', async () => {
    const { fleet, duties, expectShares, expectRunners } = await stage({
      scaling: 'shard',
      lease: shortLease,
      objects: 60,
      work: () => pause(50),
    });
    const replicas = [await fleet.add(), await fleet.add(), await fleet.add()];
    await expectShares(1 / 3, 1 / 3, 1 / 3);
    await expectRunners(...replicas);
    expect(duties.size).toBe(1);
    await fleet.crash(replicas[0]);
    await expectShares(0.5, 0.5);
    await expectRunners(...replicas.slice(1));
    expect([duties.size, fleet.overlaps]).toEqual([1, []]);
  });

  it.concurrent('keep objects with one shard key together', async () => {
    const { fleet, lastRunBy, expectShares } = await stage({
      scaling: 'shard',
      lease: undefined,
      objects: 20,
      shardKey: () => 'one',
    });
    await Promise.all([fleet.add(), fleet.add()]);
    await expectShares(0.5, 0.5);
    await fleet.settle();
    expect([lastRunBy.size, new Set(lastRunBy.values()).size]).toEqual([20, 1]);
  });
});

describe('a replica whose watch on Leases is blind', () => {
  it.concurrent.each(['shard', 'leader'])(
    'as a %s, takes nothing from a shard that it has not seen',
    async (scaling) => {
      const { env, next, fleet } = await stage({ scaling, lease: endlessLease, objects: 20 });
      const { promise: released, resolve: release } = Promise.withResolvers();
      const claims = ({ body }) => body.includes('"name":"widgets"');
      next.prepare = (proxy) => {
        proxy.intercept = (request) =>
          request.isLease && request.isWatch ? new Promise(() => {}) : claims(request) ? released : undefined;
      };
      const blind = await fleet.add();
      await eventually(() => expect(blind.proxy.requests.some(claims)).toBe(true));
      next.prepare = undefined;
      env.SCALING = 'shard';
      const other = await fleet.add();
      await eventually(() => expect(other.manager.share).toBeGreaterThan(0));
      release(undefined);
      await eventually(() =>
        expect(
          blind.proxy.requests.filter(({ path }) => /leases\/widgets-/.test(path)).map(({ method }) => method),
        ).toContain('GET'),
      );
      await fleet.settle();
      expect([blind.manager.share, other.manager.share]).toEqual(scaling === 'shard' ? [0.5, 0.5] : [0, 1]);
    },
  );
});

describe('keys', () => {
  it.concurrent('are taken at once by a shard that sees its own Lease before it hears the answer', async () => {
    const { next, fleet, expectRunners } = await stage({ scaling: 'shard', lease: endlessLease });
    next.prepare = (proxy) => {
      proxy.intercept = async ({ method, path, body }) => {
        if (method !== 'POST' || !body.includes('holderIdentity')) return undefined;
        const created = await cluster.request(method, path, JSON.parse(body));
        await pause(1000);
        return { status: 201, body: JSON.stringify(created) };
      };
    };
    await expectRunners(await fleet.add());
  });

  it.concurrent('are all run, though the shard key of one throws', async () => {
    const shardKey = ({ metadata }) => (metadata.name === 'object-0' ? metadata.labels.team : 'one');
    const { fleet, expectRunners } = await stage({ scaling: 'shard', lease: undefined, objects: 5, shardKey });
    await expectRunners(await fleet.add());
  });

  it.concurrent('that run in two replicas which share no Lease are noticed by the fleet', async () => {
    const { promise: finished, resolve: finish } = Promise.withResolvers();
    const { env, fleet, expectRunners } = await stage({ scaling: 'leader', lease: undefined, work: () => finished });
    await expectRunners(await fleet.add());
    env.POD_NAMESPACE = 'elsewhere';
    await expectRunners(await fleet.add());
    finish(undefined);
    expect(fleet.overlaps).toEqual([expect.stringContaining('object-0 ran in replica-1 and replica-2')]);
  });
});
