import { expect, it } from '@jest/globals';
import { mayJoin, PATIENCE_MS } from './readiness-gate.ts';

it.each([
  ['joins when it lacks nothing, even with no catalog', { missing: [], hasCatalog: false, idleMs: 0 }, true],
  ['waits for a new zone while zones keep loading', { idleMs: PATIENCE_MS - 1 }, false],
  ['gives up on a zone that has never loaded', {}, true],
  [
    'never gives up on a zone that its instance has served',
    { missing: [{ wasServed: false }, { wasServed: true }] },
    false,
  ],
  ['never gives up while it cannot reach the controller', { hasCatalog: false }, false],
])('a pod %s', (_, loading, joins) => {
  expect(mayJoin({ missing: [{ wasServed: false }], hasCatalog: true, idleMs: PATIENCE_MS, ...loading })).toBe(joins);
});
