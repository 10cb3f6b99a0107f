import { isOutcome, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { DatabasePhase, Replacement } from '../api/supabase-database.ts';
import { volumeOf } from './desired-members.ts';
import { hasData, paused, longestStartMs, type Facts, type Filled, type Plan } from './facts.ts';
import { sameVersions } from './versions.ts';

type Filling = Extract<DatabasePhase, { name: 'Filling' }>;

/** Clients are shut out from the start of an upgrade, so that its backup has every row. */
export const isUpgrading = ({ upgrade }: DatabaseState): boolean =>
  upgrade !== undefined && upgrade.error === undefined;

/** The replacement of the data that is due, if any. */
export function dueReplacement(state: DatabaseState, { spec, backupNamed }: Facts): Replacement | undefined {
  const { lastRestore, upgrade } = state;
  if (spec.activity === 'closing') return undefined;
  if (spec.restore && (spec.restore.id !== lastRestore?.id || lastRestore.phase === 'Running')) {
    // With no data yet, the image can still be corrected.
    const { chartVersion, image } = hasData(state) ? state : spec;
    return { ...spec.restore, purpose: 'restore', chartVersion, image };
  }
  if (!upgrade || !isUpgrading(state) || !sameVersions(upgrade, spec)) return undefined;
  const { backup: name, chartVersion, image } = upgrade;
  if (backupNamed(name)?.status?.phase !== 'Completed') return undefined;
  return { id: name, source: { type: 'backup', name }, purpose: 'upgrade', chartVersion, image };
}

export function failUpgrade(state: DatabaseState, error: string): DatabaseState {
  return { ...state, upgrade: state.upgrade && { ...state.upgrade, error } };
}

/** No member runs. Each attempt gets claims of a new name, so nothing that an earlier one left is taken for data. */
export function beginFilling(
  state: DatabaseState,
  replacement: Replacement,
  unverified: number[] | undefined,
  { now }: Facts,
): Plan {
  const { fills = 0 } = state;
  const stoppedAt = now.toISOString();
  const dataGeneration = hasData(state) || fills > 0 ? fills + 1 : 0;
  const started = { id: replacement.id, phase: 'Running', stoppedAt } as const;
  return {
    phase: { name: 'Filling', replacement, dataGeneration, stoppedAt, unverified },
    state: {
      ...state,
      fills: fills + 1,
      ...(replacement.purpose === 'restore' && { lastRestore: started, upgrade: undefined }),
    },
    mode: undefined,
    outcome: wait(reasonOf(replacement), 'A new volume is being prepared.', { recheckAfterMs: 1000 }),
  };
}

const reasonOf = ({ purpose }: Replacement): string => (purpose === 'restore' ? 'Restoring' : 'Upgrading');

function onNewData(
  state: DatabaseState,
  phase: Filling,
  { systemIdentifier, skipped = [] }: Filled,
  { spec }: Facts,
): DatabaseState {
  const { id, purpose, chartVersion, image } = phase.replacement;
  const { restore, lastRestore, keptClaims = [] } = state;
  // An upgrade does not begin while there are any.
  const unverified = purpose === 'restore' ? (phase.unverified ?? []) : [];
  const kept = [...keptClaims, ...unverified.map((member) => volumeOf(spec, state, member).claim)];
  return {
    ...state,
    chartVersion,
    image,
    systemIdentifier,
    dataGeneration: phase.dataGeneration || undefined,
    primary: 0,
    memberNumbers: [0],
    unverified: undefined,
    keptClaims: kept.length > 0 ? kept : undefined,
    update: undefined,
    upgrade: undefined,
    restore:
      restore?.completed === false ? { ...restore, completed: true, ...(skipped.length > 0 && { skipped }) } : restore,
    lastRestore:
      purpose === 'restore'
        ? { id, phase: 'Completed', stoppedAt: phase.stoppedAt, ...(skipped.length > 0 && { skipped }) }
        : lastRestore,
  };
}

export function onOldData(state: DatabaseState, { replacement, stoppedAt }: Filling, error: string): DatabaseState {
  if (replacement.purpose === 'upgrade') return failUpgrade(state, error);
  return { ...state, lastRestore: { id: replacement.id, phase: 'Failed', stoppedAt, error } };
}

/** Returns the state with which the filling has ended, and whether that is on the new data. Or else what it waits for. */
export function followFilling(
  phase: Filling,
  state: DatabaseState,
  facts: Facts,
): { state: DatabaseState; isReplaced: boolean } | Outcome {
  const { replacement } = phase;
  const { fill, spec } = facts;
  const due = dueReplacement(state, facts);
  // The same restore, with a corrected image, begins again.
  if (due?.id === replacement.id && !sameVersions(due, replacement)) return { state, isReplaced: false };
  if (due?.id !== replacement.id) return { state: onOldData(state, phase, 'It was withdrawn.'), isReplaced: false };
  if (spec.activity === 'paused') return paused;
  const isOverdue = !facts.hasFillBegun && facts.now.getTime() - Date.parse(phase.stoppedAt) > longestStartMs;
  if (isOverdue && hasData(state) && (!fill || isOutcome(fill))) {
    const error = `Nothing had begun to fill the new volume after 15 minutes. ${fill?.message ?? 'Its Postgres did not start.'}`;
    return { state: onOldData(state, phase, error), isReplaced: false };
  }
  if (!fill) return wait(reasonOf(replacement), 'Postgres is starting on the new volume.', { recheckAfterMs: 3000 });
  if (!isOutcome(fill)) return { state: onNewData(state, phase, fill, facts), isReplaced: true };
  if (fill.type === 'stalled') return { state: onOldData(state, phase, fill.message), isReplaced: false };
  return fill.type === 'wait' ? { ...fill, reason: reasonOf(replacement) } : fill;
}
