import { findCondition, isFailing, isReady, ownerUidOf, type Outcome } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { InstanceContext } from '../operator/context.ts';
import type { Figure } from '../operator/metrics.ts';

/** The reservation that lets one instance of the whole fleet take its update. */
export const updateTurn = 'update-turn';
/** As long as a service may take to start. */
const longestTurnMs = 15 * 60_000;

/** Why an update goes on waiting. */
export interface Delay {
  reason: 'AwaitingOwner' | 'AwaitingTurn' | 'RolloutStopped';
  explanation?: string;
}

/** Under `WORKLOAD_UPDATES=rolling`, takes the fleet's turn if it can. Returns nothing if this instance has it. */
export async function takeTurn({ instance, run, operator }: InstanceContext): Promise<Delay | undefined> {
  const { settings, reservations } = operator;
  if (settings.WORKLOAD_UPDATES === 'manual') return { reason: 'AwaitingOwner' };
  const lease = reservations.read(run, updateTurn);
  if (lease && ownerUidOf(lease) === instance.metadata.uid) return undefined;
  // One that is paused or broken already would say nothing about the update, and hold up all the others.
  if (!isReady(instance))
    return { reason: 'AwaitingOwner', explanation: 'The rolling update passes over an instance that is not ready.' };
  const holder = await reservations.reserve(run, instance, updateTurn);
  if (!holder) return undefined;

  const isOverdue = lease && run.now().getTime() - Date.parse(lease.metadata.creationTimestamp) > longestTurnMs;
  // To name each holder in passing would write every instance's status once for every other instance.
  if (!isFailing(holder) && !isOverdue)
    return { reason: 'AwaitingTurn', explanation: 'The rolling update takes one instance at a time.' };
  const { namespace, name } = reservations.leaseOf(updateTurn);
  const explanation = [
    `The rolling update has stopped at SupabaseInstance ${holder.metadata.name}, which did not become ready.`,
    'It goes on when that instance is ready, paused or deleted.',
    `To pass over it, run \`kubectl delete lease --namespace ${namespace} ${name}\`.`,
  ];
  return { reason: 'RolloutStopped', explanation: explanation.join(' ') };
}

/** An instance keeps the turn until it is seen to work. That is how a failure stops the fleet's update. */
export async function passTurn({ instance, run, operator }: InstanceContext, { type }: Outcome): Promise<void> {
  if (type === 'done' || type === 'suspended' || operator.settings.WORKLOAD_UPDATES === 'manual')
    await operator.reservations.release(run, instance, (name) => name === updateTurn);
}

/** Whether its status depends on how the instance that has the turn is doing. */
export function isInLine(instance: SupabaseInstance): boolean {
  const reason = findCondition(instance, 'UpdatePending')?.reason;
  return reason === 'AwaitingTurn' || reason === 'RolloutStopped';
}

export function updateFigures(instance: SupabaseInstance): Figure[] {
  const { status, reason } = findCondition(instance, 'UpdatePending') ?? {};
  return [
    ['supabase_update_pending', Number(status === 'True')],
    ['supabase_update_blocked', Number(reason === 'RolloutStopped')],
  ];
}
