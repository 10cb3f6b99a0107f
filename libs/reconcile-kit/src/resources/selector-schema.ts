import { z } from 'zod';

const requirementSchema = z.object({
  key: z.string().describe('The label.'),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']).describe('How the label relates to `values`.'),
  values: z.array(z.string()).optional().describe('For `In` and `NotIn`.'),
});

/** Kubernetes' label selector, for use in a spec. An empty one matches everything. */
export const labelSelectorSchema = z.object({
  matchLabels: z.record(z.string(), z.string()).optional().describe('Labels that must all have these values.'),
  matchExpressions: z.array(requirementSchema).optional().describe('Requirements that must all hold.'),
});

export type LabelSelector = z.infer<typeof labelSelectorSchema>;
export type Requirement = z.infer<typeof requirementSchema>;
