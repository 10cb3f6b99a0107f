// The kit's queue does the waiting. The deadline is remembered only so that commits in between do not put it off.
import type { Target } from '../plan/target.ts';
import { storeRules } from '../stores/rules.ts';
import { intervalMsOf, type SyncPass } from './memory.ts';

/** A timer may fire a little early. */
const timerSlackMs = 250;

/** Begins a check when the interval is over, or on a request not seen before. */
export function beginCheckIfDue(
  { memory, manager }: SyncPass,
  { propertyStore }: Target,
  request: string | undefined,
): void {
  const now = manager.clock.now();
  memory.propertiesCheckedAt ??= now;
  const isRequested = request !== undefined && request !== memory.request;
  memory.request = request;
  if (isRequested) memory.results.prunedFor = undefined;
  if (!isRequested && now < (memory.checkAt ?? Infinity) - timerSlackMs) return;
  const leastMs = isRequested || !propertyStore ? 0 : (storeRules[propertyStore].leastCheckIntervalMs ?? 0);
  const isSpared = now - memory.propertiesCheckedAt < leastMs;
  if (!isSpared) memory.propertiesCheckedAt = now;
  memory.results.expire(isSpared ? propertyStore : undefined);
  memory.checkAt = undefined;
}

export function endCheck({ config, memory, manager }: SyncPass): void {
  memory.checkAt ??= manager.clock.now() + intervalMsOf(config);
}

export function msUntilCheck({ memory, manager }: SyncPass): number {
  return memory.checkAt === undefined ? 0 : Math.max(memory.checkAt - manager.clock.now(), 0);
}
