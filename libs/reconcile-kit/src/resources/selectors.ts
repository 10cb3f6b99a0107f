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
type Requirement = z.infer<typeof requirementSchema>;

function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  const equalities = Object.entries(matchLabels).map(([key, value]): Requirement => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...matchExpressions];
}

export function matchesSelector(selector: LabelSelector, labels: Record<string, string> = {}): boolean {
  return requirementsOf(selector).every(({ key, operator, values = [] }) => {
    const exists = Object.hasOwn(labels, key);
    if (operator === 'Exists' || operator === 'DoesNotExist') return exists === (operator === 'Exists');
    return (exists && values.some((value) => value === labels[key])) === (operator === 'In');
  });
}

/** The selector as a `labelSelector` query. Text that could change the query's meaning is refused. */
export function formatSelector(selector: LabelSelector): string {
  const terms = requirementsOf(selector).map(({ key, operator, values = [] }) => {
    const unsafe = [key, ...values].find((text) => !/^[\w./-]*$/.test(text));
    if (unsafe !== undefined) throw new Error(`${JSON.stringify(unsafe)} is not a valid label name or value`);
    if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists' ? key : `!${key}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return terms.join(',');
}
