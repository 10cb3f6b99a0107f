import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { lossesIn, toAnnotations } from './annotations.ts';
import { findLosses, restore } from './losses.ts';
import { pruned } from './structural-schema.ts';

/** Through annotations, which do not keep their order. */
function restored(original, converted, edited, schema?) {
  const annotations = pruned(toAnnotations('v1', 'spec', findLosses(original, converted, schema)));
  return restore(edited, lossesIn(annotations, 'v1', 'spec'), schema);
}

const keyed = { 'x-kubernetes-list-map-keys': ['name'] };

test('any value is restored from any other that is unedited', async () => {
  // Few names and scalars, so that the two values often have much in common.
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, '', null),
      fc.array(tie('json'), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom('name', 'a', '__proto__', 'constructor'), tie('json')),
    ),
  }));
  const schemas = fc.constantFrom(undefined, keyed, { additionalProperties: keyed }, { ...keyed, items: keyed });
  const isExact = (original, converted, schema) => {
    const result = restored(original, converted, converted, schema);
    expect(JSON.stringify(pruned(result))).toBe(JSON.stringify(pruned(original)));
  };
  await fc.assert(fc.property(json, fc.option(json, { nil: undefined }), schemas, isExact), { seed: 1, numRuns: 1500 });
});

const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ name }));

test.each([
  ['an edit beside a lost field keeps it', { x: 1, y: 2 }, { x: 1 }, { x: 5 }, { x: 5, y: 2 }],
  ['an edit to a rounded field wins', { x: 25 }, { x: 48 }, { x: 72 }, { x: 72 }],
  ['removing a rounded field wins', { x: 25 }, { x: 48 }, {}, {}],
  ['removing a parent removes its lost field', { p: { x: 1, y: 2 } }, { p: { x: 1 } }, {}, {}],
  ['adding to a parent that was lost keeps its field', { p: { y: 2 } }, {}, { p: { x: 1 } }, { p: { x: 1, y: 2 } }],
  ['a lost field moves with its item', [{ ...a, y: 1 }, b], [a, b], [c, b, a], [c, b, { ...a, y: 1 }]],
  ['a lost field never goes to another item', [{ ...a, y: 1 }, b], [a, b], [c, b], [c, b]],
  ['lost items outlive an edit of the others', [a, b, c], [a], [{ name: 'z' }], [{ name: 'z' }, b, c]],
])('%s', (_, original, converted, edited, expected) => {
  expect(restored(original, converted, edited)).toEqual(expected);
});

test('an item with keys keeps its lost field when it is edited', () => {
  expect(restored([{ ...a, x: 1, y: 1 }], [{ ...a, x: 1 }], [b, { ...a, x: 2 }], keyed)).toEqual([
    b,
    { ...a, x: 2, y: 1 },
  ]);
});
