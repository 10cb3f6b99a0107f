import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { chooseSerial, contradicts, isAfter } from './serial.ts';

const now = 1_800_000_000;
const choose = (evidence) =>
  chooseSerial('new', { recorded: {}, served: {}, seen: [], floor: 1, unixTime: now, ...evidence });
const version = (serial, contentHash = 'old') => ({ serial, contentHash });

describe('a serial', () => {
  it.each([
    ['starts at the time', {}, now],
    ['starts at a higher floor', { floor: 2_026_010_100 }, 2_026_010_100],
    ['stays while the content does', { recorded: version(7, 'new') }, 7],
    ['rises to a raised floor with no other change', { recorded: version(now, 'new'), floor: now + 50 }, now + 50],
    [
      'goes on past the hundredth change of a date',
      { recorded: version(2_026_010_199), floor: 2_026_010_100 },
      2_026_010_200,
    ],
    ['goes above a pod that is ahead', { recorded: version(now, 'new'), seen: [now - 1, now + 9] }, now + 10],
    [
      'is not reused for what was served as other content',
      { recorded: version(now, 'new'), served: version(now) },
      now + 1,
    ],
    ['wraps around, skipping zero', { recorded: version(2 ** 32 - 1), floor: 2 ** 32 - 1 }, 1],
    ['ignores a floor that it has wrapped past', { recorded: version(1, 'new'), floor: 2 ** 32 - 1 }, 1],
  ])('%s', (_, evidence, wanted) => {
    expect(choose(evidence)).toBe(wanted);
  });

  it('for new content is always one that secondaries will follow', async () => {
    const uint32 = fc.integer({ min: 0, max: 2 ** 32 - 1 });
    const property = fc.property(uint32, uint32, uint32, (previous, floor, unixTime) => {
      const serial = choose({ recorded: version(previous), floor, unixTime });
      return isAfter(serial, previous) && serial >= 1 && serial < 2 ** 32;
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

it('a leader contradicts only a record that is neither its own nor of the same content', () => {
  expect(contradicts('new', { recorded: version(1), served: {} })).toBe(true);
  expect(contradicts('new', { recorded: version(2), served: version(1, 'older') })).toBe(true);
  expect(contradicts('new', { recorded: version(1), served: version(1) })).toBe(false);
  expect(contradicts('old', { recorded: version(1), served: {} })).toBe(false);
  expect(contradicts('new', { recorded: {}, served: {} })).toBe(false);
});
