import { done, isOutcome, mergeOutcomes, type Outcome } from '@trimtab/reconcile-kit';
import { reconcileBackups } from '../backups/reconcile-backups.ts';
import { load } from '../backups/restore.ts';
import { isIntact, removeSpareClaims, type Database } from '../database/reconcile-database.ts';
import { databaseFigures, dataLost, reportDatabase } from '../database/report-database.ts';
import { withEventCauses } from '../health/event-causes.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import type { LiveStack } from '../stack/objects.ts';
import { recordExistingStack } from '../updates/existing-stack.ts';
import { passTurn } from '../updates/rollout.ts';
import { applyStack, growClaims } from './apply-stack.ts';
import { claimNamespace } from './claim-namespace.ts';
import { assessHealth } from './health.ts';
import { releaseUnusedHosts } from './hosts.ts';
import {
  acknowledge,
  announceCreation,
  reportFailure,
  reportHealth,
  reportIngresses,
  reportNotices,
  reportPaused,
} from './report.ts';
import { outcomeIfNotOurs, settle, type Settled } from './settle.ts';
import { stopWorkloads } from './stop-workloads.ts';

/** An instance whose objects cannot be rendered is still paused on request, and still backed up. */
async function settleOrCarryOn(context: InstanceContext): Promise<Settled | Outcome> {
  let settled: Settled | Outcome | undefined;
  try {
    settled = await settle(context);
    return settled;
  } finally {
    if (settled === undefined || isOutcome(settled)) {
      if (context.instance.spec.paused) await stopWorkloads(context);
      await reconcileBackups(context, undefined);
    }
  }
}

/** Members are looked at again every half minute, since their reports wake no one. */
function pollMembers({ state, members }: Database): Outcome {
  const isCatchingUp = [...members].some(
    ([member, { ready, report }]) => ready && member !== state.primary && !report?.streaming,
  );
  return done({ recheckAfterMs: isCatchingUp ? 3000 : 30_000 });
}

/** Says in status how the applied stack is doing. `change` is what a restore or a change of the database waits for. */
async function assess(
  context: InstanceContext,
  { project, database, notices }: Settled,
  live: LiveStack,
  change: Outcome | undefined,
): Promise<Outcome> {
  const { instance, run, operator } = context;
  const pods = operator.podsOf(project.names);
  const { assessment: health, recheckAfterMs } = await withEventCauses(run, (causeOf) =>
    assessHealth(project, live, pods, causeOf),
  );
  run.status.provisioningJobName = live.Job[0]?.metadata.name;
  reportIngresses(run, live.Ingress);
  reportNotices(run, instance.spec, project, [...notices, ...(await growClaims(context, project, live))]);
  reportDatabase(run, project, database, health);

  const outcome = project.paused ? reportPaused(run, pods.length) : reportHealth(run, health, { recheckAfterMs });
  if (database.members.get(project.state.primary)?.dataLost && project.state.promoting === undefined)
    return reportFailure(run, 'DatabaseReady', dataLost(project, database));
  return project.paused ? outcome : mergeOutcomes(change, outcome, pollMembers(database));
}

async function converge(context: InstanceContext): Promise<Outcome> {
  const { instance, run, operator } = context;
  const names = namesOf(instance.spec);
  await acknowledge(run);

  const refusal = await claimNamespace(instance, names, run).catch(outcomeIfNotOurs);
  if (refusal) return reportFailure(run, 'NamespaceReady', refusal);
  run.status.namespace = names.namespace;
  run.condition({ type: 'NamespaceReady', status: true, reason: 'NamespaceExists' });
  await recordExistingStack(context);

  const settled = await settleOrCarryOn(context);
  if (isOutcome(settled)) return settled;
  const { project, database } = settled;
  await reconcileBackups(context, {
    isUp: database.members.get(project.state.primary)?.ready === true,
    isIntact: isIntact(database),
  });
  operator.metrics.noteFigures(instance, databaseFigures(project, database));

  const restoring =
    project.state.restore?.completed === false && !project.paused ? await load(context, project) : undefined;
  const live = await applyStack(context, project, database, { databaseOnly: restoring !== undefined });
  await removeSpareClaims(run, database);
  await releaseUnusedHosts(context, []);
  return assess(context, settled, live, restoring ?? database.outcome);
}

export async function reconcile(context: InstanceContext): Promise<Outcome> {
  const outcome = await converge(context);
  await passTurn(context, outcome);
  if (outcome.type === 'done') await announceCreation(context.run);
  // A database goes on serving while its spec waits to be put right, so its schedule must go on too.
  const isServing = outcome.type === 'stalled' && context.run.status.database?.hasServed;
  return isServing ? { ...outcome, recheckAfterMs: outcome.recheckAfterMs ?? 30_000 } : outcome;
}
