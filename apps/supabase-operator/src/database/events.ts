import type { KubeEvent } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { Names } from '../stack/layout.ts';
import { memberName } from '../stack/member-names.ts';

/** The Event that a step of the database earns, if any. `before` is absent for a new instance. */
export function eventFor(names: Names, before: DatabaseState | undefined, after: DatabaseState): KubeEvent | undefined {
  const normal = (reason: string, message: string): KubeEvent => ({ type: 'Normal', reason, message });
  const primary = memberName(names, after.primary);
  if (!before)
    return after.restore && normal('RestoreStarted', `Restoring the database from ${after.restore.location}.`);
  if (before.primary !== after.primary)
    return normal('Promoted', `${primary} is the primary, in place of ${memberName(names, before.primary)}.`);
  if (before.promoting === undefined && after.promoting !== undefined)
    return normal(
      'PromotionStarted',
      `Stopping ${primary}, so that ${memberName(names, after.promoting)} can take over.`,
    );
  if (before.promoting === undefined || after.promoting !== undefined) return undefined;
  const message = `${memberName(names, before.promoting)} did not take over, and ${primary} stays the primary.`;
  return { type: 'Warning', reason: 'PromotionCancelled', message };
}
