import { afterEach, describe, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { done, retry, stalled, suspended, wait } from '../reconcile/outcomes.ts';
import { conditionViolations } from './check-conditions.ts';
import { withCondition, withOutcome } from './conditions.ts';

afterEach(() => void jest.useRealTimers());

const objectWith = (conditions, generation = 1) => ({
  metadata: { generation },
  status: { conditions, observedGeneration: generation },
});

describe('conditions', () => {
  it('obey kstatus after any series of outcomes and changes of spec', async () => {
    const outcome = fc.constantFrom(done(), wait('Waits', 'm'), retry('Fails', 'm'), stalled('Stalls', 'm'), suspended);
    const property = fc.property(fc.array(fc.tuple(outcome, fc.nat(1), fc.boolean())), (runs) => {
      let [conditions, generation] = [[], 1];
      for (const [result, edits, findsMore] of runs) {
        generation += edits;
        if (findsMore) conditions = withCondition(conditions, { type: 'Own', status: true, reason: 'Ok' }, generation);
        conditions = withOutcome(conditions, result, generation);
        expect(conditionViolations(objectWith(conditions, generation))).toEqual([]);
      }
    });
    await fc.assert(property, { seed: 1 });
  });

  it('move their time only with their status', () => {
    jest.useFakeTimers({ now: 0 });
    const first = withOutcome([], retry('First', 'one'));
    jest.setSystemTime(60_000);
    const second = withOutcome(first, stalled('Second', 'two'));
    expect(second[0]).toMatchObject({ reason: 'Second', lastTransitionTime: '1970-01-01T00:00:00Z' });
    expect(withOutcome(second, done())[0].lastTransitionTime).toBe('1970-01-01T00:01:00Z');
  });

  it('cut a long message to text that the server stores unchanged', () => {
    const [{ message }] = withOutcome([], retry('Long', `x${'😀'.repeat(5000)}`));
    expect([message.length, message.isWellFormed()]).toEqual([2001, true]);
  });

  it('a wait is never longer than 30 s', () => {
    expect(wait('Waits', 'm', { recheckAfterMs: 3_600_000 })).toMatchObject({ recheckAfterMs: 30_000 });
  });
});

describe('the checker', () => {
  const of = (type, status, more = {}) => ({
    ...{ type, status, reason: 'Why', message: 'm', lastTransitionTime: 't', observedGeneration: 1 },
    ...more,
  });

  it.each([
    ['Ready is missing', []],
    ['a type occurs twice', [of('Ready', 'True'), of('Ready', 'True')]],
    [
      'Reconciling and Stalled are both present',
      [of('Ready', 'False'), of('Reconciling', 'True'), of('Stalled', 'True')],
    ],
    ['Reconciling or Stalled is present but not True', [of('Ready', 'False'), of('Stalled', 'False')]],
    ['Ready is not False beside Reconciling or Stalled', [of('Ready', 'True'), of('Stalled', 'True')]],
    ['Ready is Unknown at the end of a run', [of('Ready', 'Unknown')]],
    ['Ready is True for an older spec', [of('Ready', 'True', { observedGeneration: 0 })]],
    ['Ready is False with no message', [of('Ready', 'False', { message: '' })]],
    ['a reason is not one CamelCase word', [of('Ready', 'True', { reason: 'two words' })]],
    ['a condition has no lastTransitionTime', [of('Ready', 'True', { lastTransitionTime: undefined })]],
  ])('finds that %s', (violation, conditions) => {
    expect(conditionViolations(objectWith(conditions))).toEqual([violation]);
  });
});
