import { done, isOutcome, mergeOutcomes, wait, type Outcome } from '@trimtab/reconcile-kit';
import { reportArchive } from '../archive/report-archive.ts';
import { reconcileBackups } from '../backups/reconcile-backups.ts';
import { databaseOf, mirrorDatabase } from '../database/state-record.ts';
import { withEventCauses } from '../health/event-causes.ts';
import type { Migrator } from '../migrations/migrator.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import { recordExistingStack } from '../updates/existing-stack.ts';
import { passTurn } from '../updates/rollout.ts';
import { applyProject, type AppliedProject } from './apply-project.ts';
import { growClaims } from './apply-stack.ts';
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
  reportParts,
  reportVersion,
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
      reportParts(context.run, databaseOf(context)?.status?.health ?? []);
      reportArchive(context);
      await reconcileBackups(context, undefined);
    }
  }
}

/** Says in status how the applied project is doing. */
async function assess(
  context: InstanceContext,
  { project, notices }: Settled,
  applied: AppliedProject,
  migrator: Migrator,
): Promise<Outcome> {
  const { instance, run, operator } = context;
  const { live, database, areServicesStopped } = applied;
  const pods = operator.podsOf(project.names);
  const { assessment: health, recheckAfterMs } = await withEventCauses(run, (causeOf) =>
    assessHealth(project, applied, pods, causeOf),
  );
  run.status.provisioningJobName = live.Job[0]?.metadata.name;
  reportIngresses(run, live.Ingress);
  reportNotices(run, instance.spec, project, [
    ...notices,
    ...database.notices,
    ...(await growClaims(context, project, live)),
  ]);
  reportVersion(run, project, database.outcome);

  const outcome = project.paused ? reportPaused(run, pods.length) : reportHealth(run, health, { recheckAfterMs });
  const isUp =
    health[0]?.component === 'database' && health[0].state === 'ready' && database.outcome?.reason !== 'DataLost';
  const isServing = isUp && !project.paused && !areServicesStopped;
  await reconcileBackups(context, { isUp: isServing, isIntact: isServing });
  // Auth and Storage make tables of their own as they start, which migrations refer to.
  const hasTables = health.every(
    ({ component, state }) => !['auth', 'storage'].includes(component) || state === 'ready',
  );
  const migrating = await migrator.follow(context, project, isServing && hasTables);
  if (database.outcome?.reason === 'DataLost') return reportFailure(run, 'DatabaseReady', database.outcome);
  if (project.paused) return outcome;
  const stopped =
    areServicesStopped && !database.outcome ? wait('Restoring', 'The services wait for the data.') : undefined;
  // The schedule of backups wakes no one.
  return mergeOutcomes(
    database.outcome,
    applied.files ?? stopped,
    outcome,
    migrating,
    done({ recheckAfterMs: 30_000 }),
  );
}

async function converge(context: InstanceContext, migrator: Migrator): Promise<Outcome> {
  const { instance, run } = context;
  const names = namesOf(instance.spec);
  await acknowledge(run);

  const refusal = await claimNamespace(instance, names, run).catch(outcomeIfNotOurs);
  if (refusal) return reportFailure(run, 'NamespaceReady', refusal);
  run.status.namespace = names.namespace;
  run.condition({ type: 'NamespaceReady', status: true, reason: 'NamespaceExists' });
  await recordExistingStack(context);
  await mirrorDatabase(context);
  await migrator.record(context);

  const settled = await settleOrCarryOn(context);
  if (isOutcome(settled)) return settled;
  const applied = await applyProject(context, settled.project);
  await releaseUnusedHosts(context, []);
  // Until the database has answered, its status is about an earlier spec.
  return applied.database.outcome?.type === 'deferred'
    ? applied.database.outcome
    : assess(context, settled, applied, migrator);
}

export async function reconcile(context: InstanceContext, migrator: Migrator): Promise<Outcome> {
  const outcome = await converge(context, migrator);
  await passTurn(context, outcome);
  if (outcome.type === 'done') await announceCreation(context.run);
  // A database goes on serving while its spec waits to be put right, so its schedule must go on too.
  const isServing = outcome.type === 'stalled' && context.run.status.database?.hasServed;
  return isServing ? { ...outcome, recheckAfterMs: outcome.recheckAfterMs ?? 30_000 } : outcome;
}
