import { expect, it } from '@jest/globals';
import { backoffMs } from './backoff.ts';

it.each([
  [1, 250],
  [2, 500],
  [5, 4000],
  [9, 60_000],
  [5000, 60_000],
])('after %i failures the delay is spread just under %i ms', (failures, ceiling) => {
  const delays = Array.from({ length: 50 }, () => backoffMs(failures, { firstMs: 250, longestMs: 60_000 }));
  expect(Math.max(...delays)).toBeLessThanOrEqual(ceiling);
  expect(Math.min(...delays)).toBeGreaterThanOrEqual(ceiling * 0.75);
  expect(new Set(delays).size).toBeGreaterThan(1);
});
