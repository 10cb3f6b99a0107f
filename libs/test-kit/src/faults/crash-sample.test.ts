import { expect, it } from '@jest/globals';
import { writesToCrashAfter } from './crash-sample.ts';

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const sample = (writes, seed) => writesToCrashAfter(writes, { TRIMTAB_TEST_SEED: String(seed) });

it('tries every write in a full run, and in a scenario of few writes', () => {
  expect(writesToCrashAfter(37, { TRIMTAB_TEST_FULL: '1' })).toEqual(upTo(37));
  expect(sample(3, 'any')).toEqual([1, 2, 3]);
});

it('takes one write from each quarter, and the same ones for the same seed', () => {
  for (const seed of upTo(50)) expect(sample(40, seed).map((write) => Math.ceil(write / 10))).toEqual([1, 2, 3, 4]);
  expect(sample(40, 'b143c3d')).toEqual(sample(40, 'b143c3d'));
});

it('comes to every write as the seed changes', () => {
  expect(new Set(upTo(200).flatMap((seed) => sample(37, seed)))).toEqual(new Set(upTo(37)));
});
