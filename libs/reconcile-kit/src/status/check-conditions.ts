import { findCondition, type CommonStatus } from './conditions.ts';

/** The kstatus rules that a status breaks, once a run has ended. A test expects the empty list. */
export function conditionViolations(object: { metadata: { generation?: number }; status?: CommonStatus }): string[] {
  const { generation } = object.metadata;
  const conditions = object.status?.conditions ?? [];
  const ready = findCondition(object, 'Ready');
  const abnormal = conditions.filter(({ type }) => type === 'Reconciling' || type === 'Stalled');
  const generations = [object.status ?? {}, ...conditions].map(({ observedGeneration }) => observedGeneration);

  const rules: [holds: boolean, violation: string][] = [
    [ready !== undefined, 'Ready is missing'],
    [new Set(conditions.map(({ type }) => type)).size === conditions.length, 'a type occurs twice'],
    [abnormal.length < 2, 'Reconciling and Stalled are both present'],
    [abnormal.every(({ status }) => status === 'True'), 'Reconciling or Stalled is present but not True'],
    [abnormal.length === 0 || ready?.status === 'False', 'Ready is not False beside Reconciling or Stalled'],
    [ready?.status !== 'Unknown', 'Ready is Unknown at the end of a run'],
    [ready?.status !== 'True' || generations.every((seen) => seen === generation), 'Ready is True for an older spec'],
    [ready?.status !== 'False' || Boolean(ready.message), 'Ready is False with no message'],
    [conditions.every(({ reason = '' }) => /^[A-Z][A-Za-z0-9]*$/.test(reason)), 'a reason is not one CamelCase word'],
    [conditions.every(({ lastTransitionTime }) => lastTransitionTime), 'a condition has no lastTransitionTime'],
  ];
  return rules.filter(([holds]) => !holds).map(([, violation]) => violation);
}
