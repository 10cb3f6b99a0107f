import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { deferred, done, retry, stalled, suspended, wait } from './outcomes.ts';
import { isOutcome, mergeOutcomes } from './steps.ts';

const byGravity = [stalled('S', 's'), retry('R', 'r'), wait('W', 'w'), deferred(), suspended, done()];

it('tells outcomes from values', () => {
  expect(byGravity.every(isOutcome)).toBe(true);
  const values = [undefined, null, 'wait', [], { type: 'wait' }, { type: 'Warning', reason: 'R', message: '' }];
  expect(values.filter(isOutcome)).toEqual([]);
});

describe('merged outcomes', () => {
  it('are as grave as the gravest, in any order', () => {
    const property = fc.property(fc.shuffledSubarray(byGravity, { minLength: 1 }), (parts) => {
      const { type, reason, message } = byGravity.find((outcome) => parts.includes(outcome));
      expect(mergeOutcomes(...parts)).toMatchObject({ type, reason, message });
    });
    return fc.assert(property, { seed: 1 });
  });

  it('are done when no part has anything to report', () => {
    expect(mergeOutcomes(undefined, undefined)).toEqual(done());
  });

  it('take the first reason and each message once', () => {
    const merged = mergeOutcomes(
      wait('A', 'No volume.'),
      wait('B', 'no key'),
      wait('C', 'no key'),
      wait('D', 'no pod'),
    );
    expect(merged).toMatchObject({ reason: 'A', message: 'No volume. no key; no pod' });
  });

  it('run again as soon as any part asks', () => {
    expect(mergeOutcomes(wait('W', ''), done({ recheckAfterMs: 5 })).recheckAfterMs).toBe(5);
    expect(mergeOutcomes(stalled('S', ''), done({ recheckAfterMs: 90_000 })).recheckAfterMs).toBe(90_000);
    expect(mergeOutcomes(stalled('S', ''), retry('R', '')).recheckAfterMs).toBe(30_000);
    expect(mergeOutcomes(stalled('S', ''), done()).recheckAfterMs).toBeUndefined();
  });
});
