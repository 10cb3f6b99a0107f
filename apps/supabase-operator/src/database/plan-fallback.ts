// Data that was filled and verified has not yet run under Patroni. Until it serves, the old data can take its place again.
import { wait } from '@trimtab/reconcile-kit';
import type { Fallback } from '../api/supabase-database.ts';
import { longestStartMs, primaryServes, type Facts, type Plan, type Progress } from './facts.ts';
import { dueReplacement, onOldData } from './plan-replacement.ts';

function failureOf({ phase, state }: Progress, { filling, state: old }: Fallback, facts: Facts): string | undefined {
  if (primaryServes(state, facts)) return undefined;
  if (dueReplacement(old, facts)?.id !== filling.replacement.id) return 'It was withdrawn.';
  if (phase.name !== 'Starting' || facts.now.getTime() - Date.parse(phase.since) < longestStartMs) return undefined;
  const { problem } = facts.members.get(state.primary) ?? {};
  return `Postgres did not come to serve the new data${problem === undefined ? '' : `: ${problem}`}.`;
}

/** `next` plans as if there were no way back. */
export function withFallback(
  before: Progress,
  fallback: Fallback,
  facts: Facts,
  next: (progress: Progress) => Plan,
): Plan {
  const error = fallback.error ?? failureOf(before, fallback, facts);
  if (error === undefined)
    return { ...next(before), fallback: primaryServes(before.state, facts) ? undefined : fallback };

  const phase = { name: 'Stopping', cause: 'replace' } as const;
  if (facts.members.values().some(({ isStopped }) => !isStopped)) {
    const outcome = wait('Stopping', `${error} The old data is being put back in use.`, { recheckAfterMs: 2000 });
    return { ...before, phase, fallback: { ...fallback, error }, outcome };
  }
  const state = onOldData(fallback.state, fallback.filling, error);
  // The members were seen on the new volume, so the next step waits for another look.
  const outcome = wait('Stopping', 'The old data is being put back in use.', { recheckAfterMs: 1 });
  return { phase, state, mode: undefined, resetsPatroni: true, outcome };
}
