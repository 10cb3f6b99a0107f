import { z } from 'zod';
import { defineResource } from '../../src/index.ts';

export function gadgetsIn(group) {
  const spec = z.object({
    size: z.int(),
    colour: z.string().default('red'),
    word: z
      .string()
      .refine((word) => word !== 'forbidden', 'is a forbidden word')
      .optional(),
    parts: z.array(z.object({ name: z.string(), count: z.int().optional() })).optional(),
  });
  return defineResource({ group, version: 'v1', kind: 'Gadget', plural: 'gadgets', spec });
}

export function refuseOddSizes({ spec }, { refuse }) {
  if (spec.size % 2 === 1) refuse('must be even', 'spec.size');
}
