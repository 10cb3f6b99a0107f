import { retry, timestamp, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import type { DatabasePhase } from '../api/supabase-database.ts';
import {
  hasLostData,
  leads,
  primaryServes,
  replicasOf,
  streams,
  hasData,
  isSlowToStart,
  type Facts,
  type Plan,
  type Progress,
} from './facts.ts';

type SwitchingOver = Extract<DatabasePhase, { name: 'SwitchingOver' }>;
type Promotion = NonNullable<DatabaseState['promotion']>;

/** Patroni needs seconds. This leaves room for a long checkpoint, and for a lock that has to expire first. */
const switchoverMs = 90_000;
/** A switchover that fails may stop writes for a moment, so one that nobody asked for is not repeated at once. */
const pauseAfterFailureMs = 10 * 60_000;

/** The value of `database.promote`, unless it has been acted on. */
export function pendingPromotion({ promotion: last }: DatabaseState, { spec }: Facts): Promotion | undefined {
  const { member, force = false } = spec.postgres.promote ?? {};
  return member === undefined || (last?.member === member && last.force === force) ? undefined : { member, force };
}

/**
 * A request that names the primary is fulfilled, and must not take the role back after a later failover. With `force`
 * it is fulfilled only once that member leads, which Patroni does not let one do that has come back on an older snapshot.
 */
export function notePromotion(state: DatabaseState, facts: Facts): DatabaseState {
  if (!facts.spec.postgres.promote) return { ...state, promotion: undefined };
  const asked = pendingPromotion(state, facts);
  if (asked?.member !== state.primary) return state;
  const needsForce = asked.force && hasData(state) && !leads(state.primary, state, facts) && !hasLostData(state, facts);
  return needsForce ? state : { ...state, promotion: asked };
}

export function switchOver(progress: Progress, to: number, cause: SwitchingOver['cause'], facts: Facts): Plan {
  const isForced = !primaryServes(progress.state, facts);
  const phase = { name: 'SwitchingOver', to, cause, isForced, since: timestamp(facts.now) } as const;
  return { ...progress, phase, outcome: awaitSwitchover(phase) };
}

function awaitSwitchover({ to }: SwitchingOver): Outcome {
  return wait('Promoting', `Member ${to} is taking over from the primary.`, { recheckAfterMs: 1000 });
}

/** Under synchronous replication, Patroni refuses any replica that commits do not wait for. */
function canTakeOver(member: number, facts: Facts): boolean {
  return streams(member, facts) && (facts.spec.postgres.synchronous === false || facts.synchronous.includes(member));
}

/** The replica to hand over to before the primary's pod goes, if there is one and no switchover has just failed. */
export function successor(state: DatabaseState, facts: Facts): number | undefined {
  if (facts.now.getTime() - Date.parse(state.switchoverFailedAt ?? '') < pauseAfterFailureMs) return undefined;
  return replicasOf(state).find((member) => {
    const view = facts.members.get(member);
    return canTakeOver(member, facts) && view?.isSettled && !view.isOnCordonedNode;
  });
}

/** Returns the state with which the switchover has ended, or what it waits for. */
export function followSwitchover(phase: SwitchingOver, state: DatabaseState, facts: Facts): DatabaseState | Outcome {
  const { to, cause, since } = phase;
  if (leads(to, state, facts)) return { ...state, switchoverFailedAt: undefined };
  const asked = pendingPromotion(state, facts);
  if (cause === 'promote' && asked?.member !== to) return state;
  if (facts.now.getTime() - Date.parse(since) < switchoverMs) return awaitSwitchover(phase);
  const failed = { ...state, switchoverFailedAt: timestamp(facts.now) };
  return cause === 'promote' && asked ? { ...failed, promotion: { ...asked, failed: true } } : failed;
}

/** Why promoting this member, in place of a primary that has lost its data, could give up rows that another still has. */
function lossOfRows(member: number, state: DatabaseState, { members }: Facts): string | undefined {
  const own = members.get(member)?.position;
  for (const other of replicasOf(state).filter((each) => each !== member && members.get(each)?.hasClaim)) {
    const theirs = members.get(other)?.position;
    if (own === undefined || theirs === undefined)
      return `Member ${other} may have rows that member ${member} lacks. To go on all the same, set promote.force.`;
    if (theirs > own)
      return `Member ${other} has rows that member ${member} lacks. Promote that one, or give them up with promote.force.`;
  }
  return undefined;
}

/** The first step of a promotion that was asked for, or why it cannot be taken. */
export function planPromotion(progress: Progress, facts: Facts): Plan | Outcome | undefined {
  const { state } = progress;
  const asked = pendingPromotion(state, facts);
  if (!asked) return undefined;
  const { member, force } = asked;
  const view = facts.members.get(member);
  const refused = (message: string): Outcome => retry('PromotionRefused', message);
  if (!state.memberNumbers.includes(member) || !view)
    return refused(`database.promote names member ${member}. There are: ${state.memberNumbers.join(', ')}.`);
  const serves = primaryServes(state, facts);
  if (serves && streams(member, facts)) {
    if (canTakeOver(member, facts)) return switchOver(progress, member, 'promote', facts);
    return wait('Promoting', `Member ${member} is promoted once it is in sync.`, { recheckAfterMs: 1000 });
  }

  const isLost = hasLostData(state, facts);
  const loss = isLost && !force ? lossOfRows(member, state, facts) : undefined;
  if (loss !== undefined) return refused(loss);
  // A primary that is only starting may have rows that the replicas, which were stopped before it, have yet to get.
  if (isLost || (force && (progress.phase.name !== 'Starting' || isSlowToStart(progress.phase, facts)))) {
    const isCandidate = view.answers && !view.isAhead && member !== state.primary;
    if (isCandidate && !serves) return switchOver(progress, member, 'promote', facts);
    // Patroni promotes neither a member that is stopped, nor one that does not follow a healthy primary.
    if (serves ? view.isAhead || view.postgres === 'standby' : view.hasClaim && !view.refusesData)
      return { ...progress, phase: { name: 'Stopping', cause: 'promote' } };
  }
  const message = `Member ${member} is promoted once it streams from the primary. With promote.force, also if the primary does not come to serve.`;
  return wait('Promoting', message, { recheckAfterMs: 3000 });
}
