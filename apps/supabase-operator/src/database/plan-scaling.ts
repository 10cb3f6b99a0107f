import type { DatabaseState } from '../api/database-state.ts';
import { primaryServes, replicasOf, streams, type Facts } from './facts.ts';
import { pendingPromotion } from './plan-promotion.ts';

/**
 * A primary that was away may have come back from a snapshot, or be another member. Any other volume may then hold the
 * only copy of a row, until its member is seen to stream from this primary.
 */
export function noteUnverified(state: DatabaseState, facts: Facts): DatabaseState {
  const serves = primaryServes(state, facts);
  const suspects = replicasOf(state).filter((member) => !serves || facts.members.get(member)?.isAhead);
  const unverified = [...new Set([...(state.unverified ?? []), ...suspects])].filter(
    (member) => member !== state.primary && facts.members.get(member)?.hasClaim && !(serves && streams(member, facts)),
  );
  return { ...state, unverified: unverified.length > 0 ? unverified.sort() : undefined };
}

/** Members that stream are kept before those that do not. One that is ahead is never removed. */
export function scale(state: DatabaseState, facts: Facts): DatabaseState {
  // While the primary is in doubt, a replica may hold the only copy, and there is nothing to clone.
  if (!primaryServes(state, facts)) return state;
  const { primary, memberNumbers } = state;
  const { replicas: count = 1 } = facts.spec.postgres;
  const asked = pendingPromotion(state, facts)?.member;
  const needed = new Set([primary, ...memberNumbers.filter((member) => member === asked)]);
  const healthy = memberNumbers.filter((member) => streams(member, facts));
  const byMerit = new Set([...needed, ...healthy, ...memberNumbers, ...Array(count).keys()]);
  const ahead = memberNumbers.filter((member) => facts.members.get(member)?.isAhead);
  const kept = [...byMerit].slice(0, Math.max(count, needed.size));
  return { ...state, memberNumbers: [...new Set([...kept, ...ahead])].sort() };
}
