import { expect, it } from '@jest/globals';
import { celRules, defineResource, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { kindPage } from './kind-pages.ts';
import { valuesPage } from './values-page.ts';

const names = { group: 'example.com', version: 'v1', kind: 'Widget', plural: 'widgets' };
const pageOf = (shape) => kindPage('widgets', defineResource({ ...names, spec: z.object(shape) }));

it('gives each field its type, default, meaning and rules, and lists a shape that recurs once', () => {
  const port = z.object({ number: z.int().min(1).max(9).describe('One | other.') });
  expect(
    pageOf({
      mode: z.enum(['a', 'b']).default('a').describe('How.'),
      ports: z.array(port).max(3).describe('Where.'),
      spare: z
        .record(z.string(), port)
        .optional()
        .meta(celRules(['self == oldSelf', 'it is fixed']))
        .describe('Else.'),
    }),
  ).toContain(
    [
      '| `mode` | `a`, `b` | `"a"` | How. |',
      '| `ports` | list of object, at most 3 | required | Where. |',
      '| `ports[].number` | integer, 1 to 9 | required | One \\| other. |',
      '| `spare` | map of object |  | Else. Checked: it is fixed. Fields as in `ports`. |',
    ].join('\n'),
  );
});

it('says in words what a text must be', () => {
  const code = textMatching(/^[a-z]+$/, 'must be letters').describe('Which.');
  expect(pageOf({ code })).toContain('| `code` | string | required | Which. It must be letters. |');
});

it('names a field that is not described', () => {
  expect(() => pageOf({ outer: z.object({ size: z.int() }).describe('Outer.') })).toThrow('The field outer.size needs');
});

it("takes a value's meaning from the comment above it, and names one that has none", () => {
  const values = 'app:\n  disk:\n    # How large,\n    # at most.\n    size: 1Gi\n';
  expect(valuesPage(values)).toContain('| `disk.size` | `"1Gi"` | How large, at most. |');
  expect(() => valuesPage(`${values}    class: fast\n`)).toThrow('disk.class needs a comment');
});
