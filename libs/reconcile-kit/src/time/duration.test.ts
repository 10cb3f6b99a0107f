import { expect, it } from '@jest/globals';
import { durationMs, durationSchema } from './duration.ts';

it('reads each unit, in either case', () => {
  expect(['0s', '90s', '5M', '2h', '1d', '1w'].map(durationMs)).toEqual([
    0, 90_000, 300_000, 7_200_000, 86_400_000, 604_800_000,
  ]);
});

it.each(['', '5', 'h', '-1h', '1.5h', '1h30m', '5ms', '1y', ' 1h', '1h\n'])('refuses %j', (text) => {
  expect(() => durationMs(text)).toThrow('is not a duration');
  expect(durationSchema.safeParse(text).success).toBe(false);
});
