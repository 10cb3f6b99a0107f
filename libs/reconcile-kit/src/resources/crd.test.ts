import { expect, it } from '@jest/globals';
import { z } from 'zod';
import { stricterOnApply, textMatching } from './admission.ts';
import { toCrd } from './crd.ts';
import { defineResource } from './define-resource.ts';

const names = { group: 'example.com', version: 'v1', kind: 'Widget', plural: 'widgets' };
const schemaOf = (field) =>
  toCrd(defineResource({ ...names, spec: z.object({ field }) })).spec.versions[0].schema.openAPIV3Schema.properties.spec
    .properties.field;
const message = 'must be letters';
const letters = textMatching(/^[a-z]+$/, message).max(9);

it('leaves a plain regex a pattern, since as a rule it could be over the CEL budget', () => {
  expect(schemaOf(z.string().regex(/^[a-z]+$/, message))).toEqual({ type: 'string', pattern: '^[a-z]+$' });
});

// Kubernetes 1.33 and later spare them whatever the rule says, so a test on a real API server cannot show this.
it('has a rule spare stored values wherever the API server can tell what was stored', () => {
  const item = z.object({ name: letters });
  const keyed = z.array(item).meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] });
  const rulesOf = (schema) => (schema.items?.properties.name ?? schema)['x-kubernetes-validations'];
  const rule = 'self.matches("^[a-z]+$")';
  const sparing = [{ rule: `[optional.of(self)] == [oldSelf] || (${rule})`, optionalOldSelf: true, message }];
  expect([letters, keyed, z.array(item)].map(schemaOf).map(rulesOf)).toEqual([sparing, sparing, [{ rule, message }]]);
});

it('holds only the API server to the stricter of two schemas', () => {
  const field = stricterOnApply(z.string(), z.enum(['a', 'b']));
  expect([schemaOf(field), field.parse('c')]).toEqual([{ type: 'string', enum: ['a', 'b'] }, 'c']);
});
