import { findCondition, isOutcome, stalled, timestamp, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { DatabasePhase, DatabaseSpec } from '../api/supabase-database.ts';
import {
  hasData,
  leads,
  primaryServes,
  replicasOf,
  paused,
  longestStartMs,
  isSlowToStart,
  type Facts,
  type Plan,
  type Progress,
} from './facts.ts';
import { withFallback } from './plan-fallback.ts';
import {
  followSwitchover,
  notePromotion,
  pendingPromotion,
  planPromotion,
  successor,
  switchOver,
} from './plan-promotion.ts';
import { beginFilling, dueReplacement, failUpgrade, followFilling, isUpgrading } from './plan-replacement.ts';
import { planRoll, withUpdateFor } from './plan-roll.ts';
import { noteUnverified, scale } from './plan-scaling.ts';
import { planVersions } from './plan-versions.ts';

type StopCause = Extract<DatabasePhase, { name: 'Stopping' }>['cause'];

/** Whatever runs on the seed's volumes was not started by this object, so it begins by stopping that. */
export function firstProgress({ seed }: DatabaseSpec): Progress {
  const state = {
    ...seed,
    engine: 'Patroni',
    promoting: undefined,
    closing: undefined,
    removedNumbers: undefined,
  } as const;
  return { phase: { name: 'Stopping', cause: 'restart' }, state, mode: undefined };
}

function wantedMode(state: DatabaseState, { spec }: Facts): Progress['mode'] {
  return spec.activity === 'closing' || isUpgrading(state) ? 'private' : 'serving';
}

function causeToStop({ phase, state, mode }: Progress, facts: Facts): StopCause | undefined {
  if (facts.spec.activity === 'paused') return 'pause';
  if (dueReplacement(state, facts)) return 'replace';
  if (phase.name === 'Stopping' && phase.cause === 'promote' && pendingPromotion(state, facts)) return 'promote';
  return mode === wantedMode(state, facts) ? undefined : 'restart';
}

function start({ state }: Progress, facts: Facts): Plan {
  // An empty database would pass for the project that was to be restored.
  if (state.restore?.completed === false) {
    const remedy = 'Nothing is served. Delete this instance, and create it again to try another backup.';
    const outcome = stalled('RestoreFailed', `${state.lastRestore?.error ?? 'The restore was called off.'} ${remedy}`);
    return { phase: { name: 'Paused' }, state, mode: undefined, outcome };
  }
  return { phase: { name: 'Starting', since: timestamp(facts.now) }, state, mode: wantedMode(state, facts) };
}

function stopping(progress: Progress, cause: StopCause, facts: Facts): Plan {
  const { phase, state } = progress;
  const { unverified } = phase.name === 'Stopping' ? phase : state;
  // For a restart, the primary's StatefulSet replaces its pod by itself, and never has two at once.
  const awaited = cause === 'restart' ? replicasOf(state) : [...facts.members.keys()];
  const running = awaited.filter((member) => facts.members.get(member)?.isStopped === false);
  if (running.length > 0) {
    const message = `Waiting for the end of member ${running.join(' and ')}.`;
    const outcome = wait(cause === 'pause' ? 'Pausing' : 'Stopping', message, { recheckAfterMs: 2000 });
    return { ...progress, phase: { name: 'Stopping', cause, unverified }, outcome };
  }
  if (cause === 'pause') return { phase: { name: 'Paused' }, state, mode: undefined, outcome: paused };
  const replacement = dueReplacement(state, facts);
  if (replacement) return beginFilling(state, replacement, unverified, facts);
  const promotion = cause === 'promote' ? pendingPromotion(state, facts) : undefined;
  if (!promotion) return start(progress, facts);
  const promoted = { ...state, primary: promotion.member, promotion };
  return { ...start({ ...progress, state: promoted }, facts), resetsPatroni: true };
}

/** Takes the first step of a promotion if one is due. Otherwise it is `rest`, which also says what holds one up. */
function promoteOr(progress: Progress, facts: Facts, rest: () => Plan): Plan {
  const step = facts.spec.activity === 'closing' ? undefined : planPromotion(progress, facts);
  if (step && !isOutcome(step)) return step.phase.name === 'Stopping' ? stopping(step, 'promote', facts) : step;
  const plan = rest();
  return { ...plan, outcome: step ?? plan.outcome };
}

function running(before: Progress, facts: Facts): Plan {
  const progress = { ...before, phase: { name: 'Running' }, state: scale(before.state, facts) } as const;
  const { state } = progress;
  // Nothing has been seen of the new members.
  if (state.memberNumbers.some((member) => !before.state.memberNumbers.includes(member))) return progress;
  return promoteOr(progress, facts, () => {
    const isDraining = facts.members.get(state.primary)?.isOnCordonedNode && primaryServes(state, facts);
    const to = isDraining ? successor(state, facts) : undefined;
    return to === undefined ? (planRoll(progress, facts) ?? progress) : switchOver(progress, to, 'drain', facts);
  });
}

function securing(progress: Progress, facts: Facts): Plan {
  const { state } = progress;
  const plan = { ...progress, phase: { name: 'Securing' } } as const;
  if (!state.upgrade || facts.spec.activity === 'closing') return plan;
  const { backup, image } = state.upgrade;
  const found = facts.backupNamed(backup);
  const { phase, startTime, errorMessage = found && findCondition(found, 'Ready')?.message } = found?.status ?? {};
  const isOverdue =
    !startTime && facts.now.getTime() - Date.parse(found?.metadata.creationTimestamp ?? '') > longestStartMs;
  if (phase === 'Failed' || isOverdue) {
    const error = `Its backup ${phase === 'Failed' ? 'failed' : 'did not start'}: ${errorMessage ?? ''}`;
    return stopping({ ...progress, state: failUpgrade(state, error) }, 'restart', facts);
  }
  const message = `The upgrade to ${image} waits for SupabaseBackup ${backup}. ${errorMessage ?? ''}`;
  return { ...plan, outcome: wait('Upgrading', message.trim()) };
}

function starting(progress: Progress, facts: Facts): Plan {
  const { phase, state, mode } = progress;
  const view = facts.members.get(state.primary);
  if (primaryServes(state, facts) && view?.isSettled && !view.isOutdated)
    return mode === 'private' ? securing(progress, facts) : running(progress, facts);
  const choice = 'If it cannot, as on an older snapshot, choose it or a replica with database.promote and force';
  const outcome =
    isSlowToStart(phase, facts) && replicasOf(state).length > 0 && mode === 'serving'
      ? wait('NoPrimary', `Member ${state.primary} has not come to serve yet. ${choice}.`)
      : undefined;
  // A primary that cannot run on its image would never get as far as a roll.
  return promoteOr(progress, facts, () => ({
    ...progress,
    state: withUpdateFor([state.primary], state, facts),
    outcome,
  }));
}

function advance(progress: Progress, facts: Facts): Plan {
  const { phase, state } = progress;
  const cause = causeToStop(progress, facts);
  if (cause) return stopping(progress, cause, facts);
  switch (phase.name) {
    case 'Stopping':
    case 'Paused':
    case 'Filling':
      return start(progress, facts);
    case 'Starting':
      return starting(progress, facts);
    case 'Securing':
      return securing(progress, facts);
    case 'Running':
      return running(progress, facts);
    case 'SwitchingOver': {
      const ended = followSwitchover(phase, state, facts);
      if (isOutcome(ended)) return { ...progress, outcome: ended };
      const outcome = wait('Promoting', 'The members are changing their roles.', { recheckAfterMs: 1000 });
      return { ...progress, phase: { name: 'Running' }, state: ended, outcome };
    }
  }
}

/** Patroni chooses the primary. What is learnt from the first one is never replaced. */
function learn(before: DatabaseState, facts: Facts): DatabaseState {
  const leader = before.memberNumbers.find((member) => leads(member, before, facts));
  let state = before;
  if (leader !== undefined && leader !== before.primary)
    state = { ...state, primary: leader, unverified: [...(state.unverified ?? []), before.primary] };
  if (primaryServes(state, facts) && state.restore?.completed !== false)
    state = { ...state, hasServed: true, systemIdentifier: facts.members.get(state.primary)?.systemIdentifier };
  return notePromotion(hasData(state) ? noteUnverified(state, facts) : state, facts);
}

/** A refusal is graver than a wait. Of two waits, the step that is being taken says more than the change that it serves. */
function graver(step: Outcome | undefined, change: Outcome | undefined): Outcome | undefined {
  if (step?.type === 'suspended') return step;
  return change && change.type !== 'wait' && step?.type !== 'stalled' ? change : (step ?? change);
}

function nextStep(before: Progress, facts: Facts): Plan {
  const { phase } = before;
  if (phase.name === 'Filling') {
    const ended = followFilling(phase, before.state, facts);
    if (isOutcome(ended)) return { ...before, outcome: ended };
    const next = { ...before, state: ended.state };
    const fallback = hasData(before.state) ? { state: before.state, filling: phase } : undefined;
    if (ended.isReplaced) return { ...start(next, facts), fallback, resetsPatroni: true };
    return advance(next, facts);
  }
  const learnt = learn(before.state, facts);
  const { state, outcome } = facts.spec.activity === 'closing' ? { state: learnt } : planVersions(learnt, facts);
  const plan = advance({ ...before, state }, facts);
  return { ...plan, outcome: graver(plan.outcome, outcome) };
}

/** Decides the database's next step from what its members were seen to do. Where it saw nothing, it changes nothing. */
export function planDatabase({ fallback, ...before }: Progress, facts: Facts): Plan {
  const next = (progress: Progress): Plan => nextStep(progress, facts);
  return fallback ? withFallback(before, fallback, facts, next) : next(before);
}
