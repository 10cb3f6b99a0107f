import { defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';

/** One schema gives the types, the CRD and the validation. After a change, run `npm run manifests`. */
export const resource = defineResource({
  group: 'example.com',
  version: 'v1alpha1',
  kind: 'Widget',
  plural: 'widgets',
  spec: z.object({
    message: z.string().min(1).max(1000).describe('A text, in which each {name} stands for one of the values.'),
    values: z.record(z.string(), z.string().max(1000)).default({}).describe('What the message may refer to.'),
  }),
  status: z.object({
    text: z.string().describe('The message, with its values filled in.'),
  }),
  columns: [{ name: 'Text', jsonPath: '.status.text' }],
});

export type Resource = ObjectOf<typeof resource>;
