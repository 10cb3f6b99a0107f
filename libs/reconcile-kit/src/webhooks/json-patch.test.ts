import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { applyPatch } from 'rfc6902';
import { jsonPatch } from './json-patch.ts';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, 'a', null),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('a', 'b/c', '~'), tie('value'), { maxKeys: 3 }),
  ),
}));

it('turns any value into any other', async () => {
  const property = fc.property(value, value, (before, after) => {
    const patched = JSON.parse(JSON.stringify({ spec: before }));
    const errors = applyPatch(patched, jsonPatch({ spec: before }, { spec: after })).filter(Boolean);
    expect([errors, patched]).toEqual([[], { spec: after }]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it('gives a default to each item of a long list', () => {
  const parts = Array.from({ length: 10_000 }, (_, index) => ({ name: String(index) }));
  const patch = jsonPatch({ parts }, { parts: parts.map((part) => ({ ...part, count: 1 })) });
  expect([patch.length, patch.at(-1)]).toEqual([10_000, { op: 'add', path: '/parts/9999/count', value: 1 }]);
});
