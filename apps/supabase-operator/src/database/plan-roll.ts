import { wait, type Outcome } from '@trimtab/reconcile-kit';
import type { DatabaseState } from '../api/database-state.ts';
import { primaryServes, replicasOf, streams, type Facts, type Plan, type Progress } from './facts.ts';
import { successor, switchOver } from './plan-promotion.ts';
import { isBackedUp } from './plan-versions.ts';

function rolling({ update }: DatabaseState, step: string): Outcome {
  const [reason, subject] = update
    ? ['Updating', `The update to ${update.image}`]
    : ['Restarting', 'A change to the pods'];
  return wait(reason, `${subject} ${step}.`, { recheckAfterMs: 2000 });
}

/** Notes that these members get the image of the update, if one is ready to be given out. */
export function withUpdateFor(members: number[], state: DatabaseState, facts: Facts): DatabaseState {
  if (!state.update || !isBackedUp(state, facts)) return state;
  return { ...state, update: { ...state.update, members: [...new Set([...state.update.members, ...members])] } };
}

/**
 * Gives members their new pods one at a time, and only while all others are healthy. The primary comes last, after it
 * has handed over. Returns nothing if no member needs a new pod.
 */
export function planRoll(progress: Progress, facts: Facts): Plan | undefined {
  const { state } = progress;
  const { primary, memberNumbers, update } = state;
  const serves = primaryServes(state, facts);
  const lacksImage = (member: number): boolean => isBackedUp(state, facts) && !update?.members.includes(member);
  const isOutdated = (member: number): boolean => facts.members.get(member)?.isOutdated === true || lacksImage(member);
  const due = [...replicasOf(state), primary].filter(isOutdated);
  const [next] = due;
  if (next === undefined) return undefined;

  function isDown(member: number): boolean {
    const view = facts.members.get(member);
    if (!view?.isSettled) return true;
    if (member === primary) return !serves;
    // With no primary to stream from, a replica that runs is what a failover needs.
    return serves ? !streams(member, facts) : !view.answers;
  }
  const replacing = (members: number[]): Plan => ({
    ...progress,
    state: withUpdateFor(members, state, facts),
    replaces: members,
    outcome: rolling(state, `restarts member ${members.join(' and ')}`),
  });

  const down = memberNumbers.filter(isDown);
  const unmended = down.find((member) => !isOutdated(member));
  if (unmended !== undefined)
    return { ...progress, outcome: rolling(state, `waits for member ${unmended} to be healthy`) };
  // The change may be what mends them, and they have nothing to lose.
  if (down.length > 0) return replacing(down);
  if (next !== primary || memberNumbers.length === 1) return replacing([next]);
  const to = successor(state, facts);
  if (to === undefined) return { ...progress, outcome: rolling(state, 'waits until a replica can take over') };
  return switchOver(progress, to, 'roll', facts);
}
