import { done, kinds, mergeOutcomes, sameJson, type Outcome } from '@trimtab/reconcile-kit';
import { databaseStateSchema } from '../api/database-state.ts';
import type { SupabaseDatabase } from '../api/supabase-database.ts';
import { requestBackup } from '../backups/reconcile-backups.ts';
import { requestSwitchover, resetPatroni, withdrawSwitchover } from '../members/patroni-state.ts';
import { applyShared, sharedKinds } from '../members/shared.ts';
import { applyDisruptionBudget, applyMembers, leftBehind } from './apply-members.ts';
import { applyClaims, primaryBytes, removeSpareClaims } from './claims.ts';
import type { DatabaseContext } from './context.ts';
import { filledMember, memberOf } from './desired-members.ts';
import { primaryServes, replicasOf, streams, type Plan, type Progress, type Facts } from './facts.ts';
import { gatherFacts, type Observation } from './gather-facts.ts';
import { firstProgress, planDatabase } from './plan.ts';
import { reportDatabase } from './report-database.ts';

/** The kinds whose objects go once a run no longer asks for them. Members and claims are removed one by one. */
export const prunedKinds = [...new Set([...sharedKinds, kinds.PodDisruptionBudget, kinds.Job, kinds.Secret])];

function progressOf({ spec, status: { phase, state, mode, fallback } = {} }: SupabaseDatabase): Progress {
  return phase && state ? { phase, state, mode, fallback } : firstProgress(spec);
}

/** Has the plan on record before any object follows from it. */
async function record(
  { names, run }: DatabaseContext,
  plan: Plan,
  { isSwitchoverPending }: Observation,
): Promise<void> {
  const { phase, state, mode, fallback } = run.status;
  const next = {
    phase: plan.phase,
    state: databaseStateSchema.parse(plan.state),
    mode: plan.mode,
    fallback: plan.fallback,
  };
  if (
    phase?.name === 'SwitchingOver' &&
    plan.phase.name !== 'SwitchingOver' &&
    isSwitchoverPending &&
    plan.state.primary !== phase.to
  ) {
    await run.checkpoint('WithdrawSwitchover');
    await withdrawSwitchover(run.client, names);
  }
  if (plan.resetsPatroni) {
    await run.checkpoint('ResetPatroni');
    await resetPatroni(run.client, names);
  }
  if (!sameJson(next, { phase, state, mode, fallback })) await run.checkpoint(plan.phase.name, next);
}

/** What a phase asks of Patroni and of the backups. Asking twice does no harm. */
async function request(
  context: DatabaseContext,
  { phase, state }: Plan,
  { facts, isSwitchoverPending }: Observation,
): Promise<void> {
  const { names, run } = context;
  if (phase.name === 'SwitchingOver' && !isSwitchoverPending) {
    const from = primaryServes(state, facts) ? state.primary : undefined;
    // In the middle of a switchover there is no leader either, and that must not turn it into a forced one.
    if (!phase.isForced && from === undefined) return;
    await run.checkpoint('RequestSwitchover');
    await requestSwitchover(run.client, names, { from, to: phase.to });
  }
  if (phase.name === 'Securing' && state.upgrade && facts.spec.activity === 'serving')
    await requestBackup(context, state.upgrade.backup, 'upgrade');
}

/** Patroni makes a replica synchronous some seconds after it has begun to stream. */
function isSettling({ state }: Plan, facts: Facts): boolean {
  const isAwaited = (member: number): boolean => streams(member, facts) && !facts.synchronous.includes(member);
  return facts.spec.postgres.synchronous !== false && replicasOf(state).some(isAwaited);
}

export async function reconcileDatabase(context: DatabaseContext): Promise<Outcome> {
  const { database, run, operator } = context;
  const { spec } = database;
  const progress = progressOf(database);
  const observation = await gatherFacts(context, progress);
  const { facts } = observation;
  const plan = planDatabase(progress, facts);
  await record(context, plan, observation);

  const { primary, memberNumbers, systemIdentifier } = plan.state;
  const { mode } = memberOf(spec, plan, plan.phase.name === 'Filling' ? filledMember : primary);
  const { claims, refusal } = await applyClaims(context, plan, facts);
  const shared = await applyShared(
    { run, operator, spec, adopt: leftBehind(context) },
    { primary, memberNumbers, systemIdentifier, primaryBytes: primaryBytes(context, plan), mode },
  );
  if (shared && spec.activity !== 'paused') return shared;
  const workloads = await applyMembers(context, plan, facts);
  await applyDisruptionBudget(context, plan);
  await request(context, plan, observation);
  await removeSpareClaims(context, plan, facts);
  if (!shared) await run.prune(...prunedKinds);

  const outcome = await reportDatabase(context, plan, observation, {
    StatefulSet: workloads,
    PersistentVolumeClaim: claims,
  });
  // Neither Patroni's state nor the figures wake anyone.
  return mergeOutcomes(outcome, refusal, done({ recheckAfterMs: isSettling(plan, facts) ? 2000 : 30_000 }));
}
