import type { LabelSelector, Requirement } from './selector-schema.ts';

export type { LabelSelector };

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
