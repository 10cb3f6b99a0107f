import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { systemClock } from '@trimtab/reconcile-kit';
import * as fc from 'fast-check';
import { RateLimiter, RateLimiters } from './rate-limiter.ts';
import { StoreError } from './store.ts';

const clock = { now: () => Date.now(), after: (ms, callback) => systemClock.after(Math.ceil(ms), callback) };
const { signal } = new AbortController();

beforeEach(() => void jest.useFakeTimers({ now: 0 }));
afterEach(() => void jest.useRealTimers());

it('never lets more through in any span than its rate and one second of burst', () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 20 }),
      fc.array(fc.nat(3000), { maxLength: 40 }),
      async (write, arrivals) => {
        const limiter = new RateLimiter({ read: 1, write }, clock);
        const sent = [];
        for (const ms of arrivals)
          setTimeout(() => void limiter.run('write', signal, async () => sent.push(Date.now())), ms);
        await jest.runAllTimersAsync();
        expect(sent).toHaveLength(arrivals.length);
        const excess = sent.flatMap((from, first) =>
          sent.slice(first).map((to, count) => count - ((to - from + 1001) * write) / 1000),
        );
        expect(Math.max(0, ...excess)).toBe(0);
      },
    ),
    { seed: 6, numRuns: 30 },
  ));

it('pauses everyone for as long as a throttled request was told to', async () => {
  const limiter = new RateLimiter({ read: Infinity, write: Infinity }, clock);
  const throttled = jest
    .fn(async () => Date.now())
    .mockRejectedValueOnce(new StoreError('throttled', 'slow down', 5000));
  const first = limiter.run('write', signal, throttled);
  await jest.advanceTimersByTimeAsync(10);
  const other = limiter.run('read', signal, async () => Date.now());
  await jest.runAllTimersAsync();
  expect([await first, await other]).toEqual([5000, 5000]);
});

it('makes nobody sit out a long pause, and sends nothing during it', async () => {
  const limiter = new RateLimiter({ read: Infinity, write: Infinity }, clock);
  const send = jest.fn(async () => 'sent').mockRejectedValueOnce(new StoreError('throttled', 'slow down', 20_000));
  await expect(limiter.run('write', signal, send)).rejects.toThrow('slow down');
  await expect(limiter.run('read', signal, send)).rejects.toThrow('requests are paused');
  expect(send).toHaveBeenCalledTimes(1);

  await jest.advanceTimersByTimeAsync(20_000);
  expect(await limiter.run('write', signal, send)).toBe('sent');
});

it('doubles its pause, and gives up in the end', async () => {
  const attempts = [];
  const send = () => (attempts.push(Date.now()), Promise.reject(new StoreError('throttled', 'slow down')));
  const failure = new RateLimiter({ read: Infinity, write: Infinity }, clock)
    .run('write', signal, send)
    .catch((error) => error.failure);
  await jest.runAllTimersAsync();
  expect([await failure, attempts]).toEqual(['throttled', [0, 250, 750, 1750, 3750, 7750]]);
});

it('sends nothing for a caller that gives up while it waits for its turn', async () => {
  const [limiter, caller, send] = [new RateLimiter({ read: 0.1, write: 0.1 }, clock), new AbortController(), jest.fn()];
  await limiter.run('write', signal, async () => undefined);
  const waiting = limiter.run('write', caller.signal, send);
  caller.abort(new Error('stopping'));
  await expect(waiting).rejects.toThrow('stopping');
  expect(send).not.toHaveBeenCalled();
});

it('is one for each account of a store', () => {
  const limiters = new RateLimiters(clock);
  expect(limiters.of('aws-parameter-store', 'a')).toBe(limiters.of('aws-parameter-store', 'a'));
  expect(limiters.of('aws-parameter-store', 'a')).not.toBe(limiters.of('aws-parameter-store', 'b'));
});
