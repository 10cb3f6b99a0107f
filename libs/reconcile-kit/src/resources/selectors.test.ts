import { expect, it } from '@jest/globals';
import { formatSelector, matchesSelector } from './selectors.ts';

const requirement = (operator, values?) => ({ matchExpressions: [{ key: 'tier', operator, values }] });

it.each([
  [{}, '', [true, true, true]],
  [{ matchLabels: { tier: 'web' } }, 'tier in (web)', [true, false, false]],
  [requirement('In', ['web', 'db']), 'tier in (web,db)', [true, true, false]],
  [requirement('NotIn', ['web']), 'tier notin (web)', [false, true, true]],
  [requirement('Exists'), 'tier', [true, true, false]],
  [requirement('DoesNotExist'), '!tier', [false, false, true]],
])('%j is sent as "%s", and matches alike', (selector, query, matches) => {
  expect(formatSelector(selector)).toBe(query);
  expect([{ tier: 'web' }, { tier: 'db' }, undefined].map((labels) => matchesSelector(selector, labels))).toEqual(
    matches,
  );
});

it('a value cannot add a term to the query', () => {
  expect(() => formatSelector({ matchLabels: { tier: 'a),other in (b' } })).toThrow('is not a valid label');
});
