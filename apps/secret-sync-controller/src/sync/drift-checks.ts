// The kit's queue does the waiting. The deadline is remembered only so that commits in between do not put it off.
import { intervalMsOf, type SyncPass } from './memory.ts';

/** A timer may fire a little early. */
const timerSlackMs = 250;

/** Begins a check when the interval is over, or on a request not seen before. */
export function beginCheckIfDue({ memory, manager }: SyncPass, request: string | undefined): void {
  const isRequested = request !== undefined && request !== memory.request;
  memory.request = request;
  if (isRequested) memory.results.prunedFor = undefined;
  if (!isRequested && manager.clock.now() < (memory.checkAt ?? Infinity) - timerSlackMs) return;
  memory.results.expire();
  memory.checkAt = undefined;
}

export function endCheck({ config, memory, manager }: SyncPass): void {
  memory.checkAt ??= manager.clock.now() + intervalMsOf(config);
}

export function msUntilCheck({ memory, manager }: SyncPass): number {
  return memory.checkAt === undefined ? 0 : Math.max(memory.checkAt - manager.clock.now(), 0);
}
