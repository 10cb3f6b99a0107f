import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { planShare, shardPartitions } from './partition-plan.ts';

it('as members come and go, no partition has two holders, and shares end even', async () => {
  const memberships = fc.array(fc.shuffledSubarray([...'abcdefg'], { minLength: 1 }), { minLength: 1 });
  const property = fc.property(memberships, (history) => {
    const table = {};
    for (const members of history) {
      for (const gone of Object.keys(table).filter((member) => !members.includes(member))) table[gone] = [];
      // One turn each to let go, and one to take up.
      for (const member of [...members, ...members]) {
        table[member] = planShare(table, members, member, shardPartitions);
        const held = Object.values(table).flat();
        expect(new Set(held).size).toBe(held.length);
      }
      const sizes = members.map((member) => table[member].length);
      expect(Object.values(table).flat()).toHaveLength(shardPartitions);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    }
  });
  await fc.assert(property, { seed: 1 });
});

it('a member keeps what it has when another leaves', () => {
  expect(planShare({ a: [0, 3], b: [1, 4], c: [2, 5] }, ['a', 'b'], 'a', 6)).toEqual([0, 3, 2]);
});

it('an evicted member gets nothing', () => {
  expect(planShare({ a: [0, 1] }, ['b'], 'a', 2)).toEqual([]);
});
