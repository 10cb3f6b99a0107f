import { describe, expect, it, jest } from '@jest/globals';
import { RateLimiter } from '../stores/rate-limiter.ts';
import { StoreError } from '../stores/store.ts';
import { Results } from './results.ts';
import { report } from './report.ts';
import { syncPlan } from './sync-plan.ts';

describe("while another config's request has paused the account", () => {
  const wanted = [{ store: 'vault', group: 'secrets', name: 'key', value: 'v' }];
  const plan = { wanted, failures: [], warnings: [] };
  const clock = { now: () => 0 };
  const { signal } = new AbortController();

  async function passAfter(prepare, spec = {}) {
    const config = {
      metadata: { namespace: 'shop', name: 'keys' },
      spec: { reconcileInterval: '1h', sourceRef: { kind: 'GitRepository' }, ...spec },
    };
    const known = new Results(config);
    known.update('r1', wanted);
    prepare(known);

    const limiter = new RateLimiter({ read: Infinity, write: Infinity }, clock);
    const throttled = () => Promise.reject(new StoreError('throttled', 'slow down', 20_000));
    await expect(limiter.run('read', signal, throttled)).rejects.toThrow('slow down');
    const send = jest.fn();
    const request = () => limiter.run('read', signal, send);
    const stores = new Map([['vault', { read: request, readValues: request, listOwned: request }]]);

    const run = { status: {}, checkpoint: async () => undefined, log: { debug: () => undefined } };
    const counter = { add: () => undefined };
    const metrics = { drifted: counter, synced: counter, updated: counter };
    const pass = { config, run, metrics, memory: { results: known }, manager: { clock }, settings: {} };
    const outcome = report(pass, plan, await syncPlan(pass, stores, plan));
    expect(send).not.toHaveBeenCalled();
    return { ...outcome, failures: run.status.failures };
  }

  const synced = (known) => known.record(wanted[0], { state: 'in-sync', wrote: true, changed: true });

  it('a new key waits for the end of the pause, and has not failed', async () => {
    expect(await passAfter(() => undefined)).toMatchObject({
      type: 'wait',
      recheckAfterMs: 20_000,
      failures: undefined,
    });
  });

  it('a config that is due to be checked for drift stays Ready', async () => {
    const outcome = await passAfter((known) => {
      synced(known);
      known.expire();
    });
    expect(outcome).toMatchObject({ type: 'done', recheckAfterMs: 20_000 });
  });

  it('pruning is put off until the end of the pause, and not by a whole interval', async () => {
    expect(await passAfter(synced, { prune: true })).toMatchObject({ type: 'done', recheckAfterMs: 20_000 });
  });
});
