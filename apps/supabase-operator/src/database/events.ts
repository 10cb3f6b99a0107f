import type { KubeEvent } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { Names } from '../stack/layout.ts';
import { memberName } from '../stack/member-names.ts';

const normal = (reason: string, message: string): KubeEvent => ({ type: 'Normal', reason, message });
const warning = (reason: string, message: string): KubeEvent => ({ type: 'Warning', reason, message });

function changeOfPrimary(names: Names, before: DatabaseState, after: DatabaseState): KubeEvent | undefined {
  const [old, primary] = [memberName(names, before.primary), memberName(names, after.primary)];
  if (before.dataGeneration !== after.dataGeneration) return undefined;
  if (old !== primary) return normal('Promoted', `${primary} is the primary, in place of ${old}.`);
  if (before.promoting === undefined && after.promoting !== undefined)
    return normal('PromotionStarted', `${memberName(names, after.promoting)} is to take over from ${primary}.`);
  if (before.promoting === undefined || before.promoting === after.primary || after.promoting !== undefined)
    return undefined;
  const message = `${memberName(names, before.promoting)} did not take over, and ${primary} stays the primary.`;
  return warning('PromotionCancelled', message);
}

function restored(message: string, skipped: string[] | undefined): KubeEvent[] {
  const inPart = skipped && warning('RestoredInPart', `These were left out: ${skipped.join('; ')}.`);
  return [normal('Restored', message), inPart ?? []].flat();
}

function changeOfData(before: DatabaseState, after: DatabaseState): KubeEvent[] {
  const { restore, lastRestore, upgrade } = after;
  if (before.restore?.completed === false && restore?.completed) {
    return restored(`The database was restored from ${restore.location}.`, restore.skipped);
  }
  if (upgrade?.error !== undefined && before.upgrade?.error === undefined)
    return [warning('UpgradeFailed', upgrade.error)];
  if (before.upgrade && before.image !== after.image)
    return [normal('Upgraded', `The database runs on ${after.image}.`)];
  if (lastRestore?.id === before.lastRestore?.id && lastRestore?.phase === before.lastRestore?.phase) return [];
  if (lastRestore?.phase === 'Failed') return [warning('RestoreFailed', lastRestore.error ?? '')];
  return lastRestore?.phase === 'Completed' ? restored("The database's data was replaced.", lastRestore.skipped) : [];
}

/** The Events that a step of the database earns its instance. `before` is absent for a new one. */
export function eventsFor(names: Names, before: DatabaseState | undefined, after: DatabaseState): KubeEvent[] {
  if (!before)
    return after.restore ? [normal('RestoreStarted', `Restoring the database from ${after.restore.location}.`)] : [];
  return [changeOfPrimary(names, before, after) ?? [], changeOfData(before, after)].flat();
}
