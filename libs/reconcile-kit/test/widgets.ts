import { expect } from '@jest/globals';
import { defineResource, done, isReady, kinds } from '../src/index.ts';
import { eventually } from '@trimtab/testbed';
import { z } from 'zod';

export const Widget = defineResource({
  group: 'test.example',
  version: 'v1',
  kind: 'Widget',
  plural: 'widgets',
  spec: z
    .object({
      text: z.string().default('hello'),
      parts: z.array(z.string()).default(['main']),
      suspend: z.boolean().optional(),
    })
    .refine(({ text }) => text !== 'forbidden', { path: ['text'], message: 'is a forbidden word' }),
  status: z.object({ parts: z.int(), phase: z.string(), updatedAt: z.string() }),
});

/** One ConfigMap per part. */
export async function reconcileWidget({ metadata, spec }, run) {
  for (const part of spec.parts) {
    await run.apply(kinds.ConfigMap, { metadata: { name: `${metadata.name}-${part}` }, data: { text: spec.text } });
  }
  await run.prune(kinds.ConfigMap);
  run.status.parts = spec.parts.length;
  return done();
}

export function appOf(setUp, name = 'widgets') {
  return { name, settings: z.object({}), setUp };
}

export function untilReady(client, ref) {
  return eventually(async () => {
    const widget = await client.get(Widget, ref);
    expect(isReady(widget) || widget.status).toBe(true);
    return widget;
  });
}
