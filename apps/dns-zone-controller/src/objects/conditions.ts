import type { Finding, KubeObject, Run } from '@trimtab/reconcile-kit';

const KIT_CONDITIONS = ['Ready', 'Reconciling', 'Stalled'];

/** Makes these the object's only conditions, beside those that follow from the run's outcome. */
export function setFindings<T extends KubeObject>(run: Run<T>, findings: readonly Finding[]): void {
  const kept = [...KIT_CONDITIONS, ...findings.map(({ type }) => type)];
  run.status.conditions = run.status.conditions?.filter(({ type }) => kept.includes(type));
  for (const finding of findings) run.condition(finding);
}

/** A condition that is present only while there is something to say. */
export function noteIfAny(type: string, reason: string, notes: readonly string[]): Finding[] {
  return notes.length === 0 ? [] : [{ type, status: true, reason, message: notes.join('; ') }];
}

/** Names a few, and counts the rest. */
export function listSome(names: readonly string[]): string {
  const shown = 5;
  const sorted = names.toSorted();
  return sorted.slice(0, shown).join(', ') + (sorted.length > shown ? ` and ${sorted.length - shown} more` : '');
}
