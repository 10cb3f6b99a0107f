import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { exceededJsonLimit } from './json-limits.ts';

function measure(value) {
  if (typeof value !== 'object' || value === null) return { depth: 0, containers: 0, values: 1 };
  const parts = Object.values(value).map(measure);
  const sum = (name) => parts.reduce((total, part) => total + part[name], 0);
  const depth = 1 + Math.max(0, ...parts.map((part) => part.depth));
  return { depth, containers: 1 + sum('containers'), values: Math.max(sum('values'), 1) };
}

it('counts what a parser would build, whatever the strings hold', async () => {
  const stringUnit = fc.constantFrom(...'"\\,[]{}aé😀\n');
  const documents = fc.array(fc.jsonValue({ stringUnit }), { minLength: 2 });
  await fc.assert(
    fc.property(documents, fc.constantFrom(0, 2), (document, indent) => {
      const [json, exact] = [Buffer.from(JSON.stringify(document, null, indent)), measure(document)];
      expect(exceededJsonLimit(json, exact)).toBeUndefined();
      const words = { depth: 'levels of nesting', containers: 'objects and lists', values: 'values' };
      for (const [name, counted] of Object.entries(words)) {
        const most = exact[name] - 1;
        expect(exceededJsonLimit(json, { ...exact, [name]: most })).toBe(`at most ${most} ${counted}`);
      }
    }),
    { seed: 12 },
  );
});

it('admits 5,000 alerts with 90 labels and annotations each', () => {
  const map = (size) => Object.fromEntries(Array.from({ length: size }, (_, index) => [`label_${index}`, 'value']));
  const alert = { status: '', labels: map(80), annotations: map(10), startsAt: '', endsAt: '' };
  const text = JSON.stringify({ ...alert, generatorURL: '', fingerprint: '' });
  expect(exceededJsonLimit(Buffer.from(`{"alerts":[${Array(5000).fill(text).join()}]}`))).toBeUndefined();
});
