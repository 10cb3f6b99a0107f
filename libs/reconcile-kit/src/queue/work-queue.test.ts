import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { FifoSet } from './fifo.ts';
import { WorkQueue } from './work-queue.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

const tick = (ms = 1) => jest.advanceTimersByTimeAsync(ms);

/** A queue whose runs end only when the test says so. */
function heldQueue(concurrency, tenantOf) {
  const started = [];
  const running = [];
  const queue = new WorkQueue(
    ({ key }) => {
      started.push(key);
      return new Promise((finish) => running.push({ key, finish }));
    },
    concurrency,
    undefined,
    tenantOf,
  );
  const finish = async (index = 0) => {
    running.splice(index, 1)[0].finish();
    await tick();
  };
  const drain = async () => {
    await tick();
    while (running.length > 0) await finish();
  };
  return { queue, started, running, finish, drain };
}

describe('the work queue', () => {
  it('merges a waiting key, and runs a key that was added during its run once more', async () => {
    const { queue, started, drain } = heldQueue(4);
    for (const key of ['a', 'a', 'b', 'a']) queue.add(key, 'change');
    await tick();
    for (const key of ['a', 'a']) queue.add(key, 'change');
    await tick();
    expect(started).toEqual(['a', 'b']);
    await drain();
    expect(started).toEqual(['a', 'b', 'a']);
  });

  it('puts changes first, promotes a waiting key, and never demotes one', async () => {
    const { queue, started, drain } = heldQueue(1);
    for (const key of ['old-1', 'old-2', 'old-3']) queue.add(key, 'background');
    for (const key of ['new', 'old-3']) queue.add(key, 'change');
    queue.add('new', 'background');
    await drain();
    expect(started).toEqual(['new', 'old-3', 'old-1', 'old-2']);
  });

  it('gives background work every eighth turn in a flood of changes', async () => {
    const { queue, started, drain } = heldQueue(1);
    for (const key of ['old-1', 'old-2']) queue.add(key, 'background');
    for (let index = 0; index < 100; index += 1) queue.add(`new-${index}`, 'change');
    await drain();
    expect([started.indexOf('old-1'), started.indexOf('old-2')]).toEqual([7, 15]);
  });

  it('keeps the earliest of several delays', async () => {
    const { queue, started, drain } = heldQueue(1);
    for (const delay of [5000, 1000, 9000]) queue.addAfter('a', delay, 'change');
    await tick(990);
    expect(started).toEqual([]);
    await tick(20);
    await drain();
    await tick(10_000);
    expect(started).toEqual(['a']);
  });

  it('drops a delay when the key runs sooner', async () => {
    const { queue, started, drain } = heldQueue(1);
    queue.addAfter('a', 1000, 'change');
    queue.add('a', 'change');
    await drain();
    await tick(2000);
    expect(started).toEqual(['a']);
  });

  it('does not fire at once for a delay that no timer can hold', async () => {
    const { queue, started } = heldQueue(1);
    queue.addAfter('a', 365 * 86_400_000, 'change');
    await tick(86_400_000);
    expect(started).toEqual([]);
  });

  it('starts nothing once stopped, and leaves no timer', async () => {
    const { queue, started, drain } = heldQueue(1);
    for (const key of ['a', 'b']) queue.add(key, 'change');
    queue.addAfter('c', 1000, 'change');
    await tick();
    queue.stop();
    await drain();
    expect([started, jest.getTimerCount()]).toEqual([['a'], 0]);
  });

  it.each([0, -1, 1.5, Infinity])('refuses a concurrency of %s', (concurrency) => {
    expect(() => heldQueue(concurrency)).toThrow('concurrency must be a positive integer');
  });

  it('in any order of events: bounds its runs, never runs a key twice at once, and loses no add', async () => {
    const add = fc.record({ key: fc.constantFrom(...'abcde'), priority: fc.constantFrom('change', 'background') });
    const steps = fc.array(fc.oneof(add, fc.nat(3)), { maxLength: 60, size: 'max' });
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 4 }), steps, async (concurrency, script) => {
      const { queue, started, running, finish, drain } = heldQueue(concurrency);
      const runsBeforeLastAdd = new Map();
      for (const step of script) {
        if (typeof step === 'object') {
          runsBeforeLastAdd.set(step.key, started.length);
          queue.add(step.key, step.priority);
        } else if (step < running.length) await finish(step);
        else await tick();
        expect(running.length).toBeLessThanOrEqual(concurrency);
        expect(new Set(running.map(({ key }) => key)).size).toBe(running.length);
      }
      await drain();
      for (const [key, runs] of runsBeforeLastAdd)
        expect(started.slice(runs).filter((run) => run === key)).toEqual([key]);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

it('a FifoSet keeps the order that a Set does', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('add', 'delete', 'shift'), fc.nat(6)), { size: 'medium' });
  const property = fc.property(steps, (script) => {
    const [fifo, model] = [new FifoSet(), new Set()];
    const [shifted, expected] = [[], []];
    for (const [action, value] of script) {
      if (action === 'shift') {
        const [first] = model;
        model.delete(first);
        expected.push(first);
        shifted.push(fifo.shift());
      } else for (const set of [fifo, model]) set[action](value);
    }
    expect([shifted, fifo.size]).toEqual([expected, model.size]);
  });
  await fc.assert(property, { seed: 1 });
});

describe('a queue with tenants', () => {
  const tenantOf = (key) => key[0];
  const addMany = (queue, tenant, count, priority = 'change') => {
    for (let index = 0; index < count; index += 1) queue.add(`${tenant}${index}`, priority);
  };

  it('has a worker for a newcomer after five tenants have come with runs that hang', async () => {
    const { queue, running } = heldQueue(32, tenantOf);
    for (const tenant of 'abcdef') {
      addMany(queue, tenant, 100);
      await tick();
    }
    const held = Object.values(Object.groupBy(running, ({ key }) => tenantOf(key))).map(({ length }) => length);
    expect(held).toEqual([16, 8, 4, 2, 1, 1]);
  });

  it('lets tenants take turns, however many keys each has', async () => {
    const { queue, started, drain } = heldQueue(1, tenantOf);
    addMany(queue, 'a', 4);
    addMany(queue, 'b', 2);
    addMany(queue, 'c', 1);
    await drain();
    expect(started).toEqual(['a0', 'b0', 'c0', 'a1', 'b1', 'a2', 'a3']);
  });

  it("starts background work while another tenant's changes wait for their share", async () => {
    const { queue, started } = heldQueue(4, tenantOf);
    addMany(queue, 'a', 50);
    addMany(queue, 'b', 1, 'background');
    await tick();
    expect(started).toEqual(['a0', 'a1', 'b0']);
  });

  it('keeps each to its share, leaves no worker idle that one may have, and loses no key', async () => {
    const key = fc.tuple(fc.constantFrom(...'abcd'), fc.nat(7)).map((parts) => parts.join(''));
    const add = fc.record({ key, priority: fc.constantFrom('change', 'background') });
    const move = fc.oneof(fc.array(add, { maxLength: 12 }), fc.nat());
    const moves = fc.array(move, { maxLength: 40, size: 'max' });
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 9 }), moves, async (concurrency, played) => {
      const running = new Map();
      const owed = new Set();
      const violations = [];
      const mayStart = (candidate) =>
        !running.has(candidate) &&
        [...running.keys()].filter((other) => tenantOf(other) === tenantOf(candidate)).length <
          concurrency - running.size;
      const work = ({ key: started }) => {
        if (!mayStart(started) || !owed.delete(started)) violations.push(`started ${started}`);
        return new Promise((finish) => running.set(started, finish));
      };
      const queue = new WorkQueue(work, concurrency, undefined, tenantOf);
      const play = async (step) => {
        const ending = Array.isArray(step) ? undefined : [...running.keys()][step % running.size];
        running.get(ending)?.();
        running.delete(ending);
        for (const added of Array.isArray(step) ? step : []) {
          owed.add(added.key);
          queue.add(added.key, added.priority);
        }
        await tick();
        violations.push(...[...owed].filter(mayStart).map((idle) => `left ${idle} waiting`));
        expect(queue.depth('change') + queue.depth('background')).toBe(owed.difference(running).size);
      };

      for (const step of played) await play(step);
      while (running.size > 0) await play(0);
      expect([...violations, ...owed]).toEqual([]);
    });
    await fc.assert(property, { seed: 13, numRuns: 40 });
  });
});
