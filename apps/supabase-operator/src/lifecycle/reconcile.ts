import { OutcomeError, parseSpec, stalled, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { retire } from '../adoption/take-over.ts';
import { memoryLimitProblem } from '../api/component-mistakes.ts';
import { componentNames } from '../api/components.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { reconcileBackups } from '../backups/reconcile-backups.ts';
import { load, openBackup } from '../backups/restore.ts';
import {
  reconcileDatabase,
  recallState,
  removeSpareClaims,
  isIntact,
  type Database,
} from '../database/reconcile-database.ts';
import { databaseFigures, dataLost, reportDatabase } from '../database/report-database.ts';
import { withEventCauses } from '../health/event-causes.ts';
import { reconcileKeys } from '../keys/keys-secret.ts';
import type { InstanceContext } from '../operator/context.ts';
import { isEnabled, layOut, namesOf, type Layout } from '../stack/layout.ts';
import { projectOf, type Project } from '../stack/project.ts';
import { recordExistingStack } from '../updates/existing-stack.ts';
import { passTurn } from '../updates/rollout.ts';
import { applyStack, growClaims } from './apply-stack.ts';
import { claimNamespace } from './claim-namespace.ts';
import { assessHealth } from './health.ts';
import { releaseUnusedHosts, reserveHosts } from './hosts.ts';
import {
  announceCreation,
  enterPhase,
  reportHealth,
  reportIngresses,
  reportKeys,
  reportNotices,
  reportPaused,
} from './report.ts';
import { stopWorkloads } from './stop-workloads.ts';

/** Makes the outcome with which a step ended the run a value. */
export function outcomeOf(error: unknown): Outcome {
  if (error instanceof OutcomeError) return error.outcome;
  throw error;
}

/** If the step ends the run, its condition says why. */
async function step<T>(run: Run<SupabaseInstance>, type: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof OutcomeError) run.condition({ ...error.outcome, type, status: false });
    throw error;
  }
}

/** The API server refuses such a limit, but an instance may be older than that rule. It must not reach running pods. */
function refuseUnusableLimits({ metadata }: SupabaseInstance, { components }: Layout): void {
  const running = metadata.deletionTimestamp ? ['database' as const] : componentNames;
  for (const name of running.filter((each) => isEnabled(components, each))) {
    const problem = memoryLimitProblem(name, components[name]);
    if (problem !== undefined) throw new OutcomeError(stalled('InvalidSpec', problem));
  }
}

/** Settles the keys and the database's state, from which all objects follow. */
export async function settle(
  context: InstanceContext,
): Promise<{ project: Project; database: Database; notices: string[] }> {
  const { instance, run, operator } = context;
  const { settings, references, reservations } = operator;
  // The last backup comes here directly. It must not start a database from an invalid spec, or in a namespace that is
  // another's by now.
  if (instance.metadata.deletionTimestamp) {
    const { problem } = parseSpec(SupabaseInstance, instance);
    if (problem !== undefined) throw new OutcomeError(stalled('InvalidSpec', `its spec is invalid (${problem}).`));
    await claimNamespace(instance, namesOf(instance.spec), run);
  }
  const state = await recallState(instance, namesOf(instance.spec), run);
  const backup = state ? undefined : await openBackup(context);
  const layout = layOut(instance.spec, settings, (state ?? backup)?.restore?.hosts);
  refuseUnusableLimits(instance, layout);
  await reserveHosts(context, layout);
  const kept = await step(
    run,
    'SecretsReady',
    reconcileKeys({ instance, layout, run, references, reservations, restored: backup }),
  );
  const database = await reconcileDatabase({ ...context, layout }, { state, backup, adopted: kept.record.adopted });
  const project = projectOf(instance.spec, layout, { ...kept, ...database }, await references.readAll(run, layout));
  reportKeys(run, instance.spec, project, kept);
  if (project.adopted && !project.state.restore) await retire(project.adopted, layout, run);
  return { project, database, notices: kept.notices };
}

/** The graver of the two. Members are looked at again every half minute, since their reports wake no one. */
function conclude(health: Outcome, change: Outcome | undefined, { state, members }: Database): Outcome {
  if (change && (change.type === 'stalled' || health.type !== 'retry')) return change;
  const isCatchingUp = [...members].some(
    ([member, { ready, report }]) => ready && member !== state.primary && !report?.streaming,
  );
  return health.type === 'done' ? { ...health, recheckAfterMs: isCatchingUp ? 3000 : 30_000 } : health;
}

async function converge(context: InstanceContext): Promise<Outcome> {
  const { instance, run, operator } = context;
  const names = namesOf(instance.spec);
  if (run.status.phase === undefined) {
    enterPhase(run.status, 'Pending');
    await run.saveStatus();
  }
  await step(run, 'NamespaceReady', claimNamespace(instance, names, run));
  run.status.namespace = names.namespace;
  run.condition({ type: 'NamespaceReady', status: true, reason: 'NamespaceExists' });
  await recordExistingStack(context);

  const { project, database, notices } = await settle(context).catch(async (error: unknown) => {
    if (instance.spec.paused) await stopWorkloads(context);
    await reconcileBackups(context, undefined);
    throw error;
  });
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

  const pods = operator.podsOf(names);
  const { assessment: health, recheckAfterMs } = await withEventCauses(run, (causeOf) =>
    assessHealth(project, live, pods, causeOf),
  );
  run.status.provisioningJobName = live.Job[0]?.metadata.name;
  reportIngresses(run, live.Ingress);
  reportNotices(run, instance.spec, project, [...notices, ...(await growClaims(context, project, live))]);
  reportDatabase(run, project, database, health);

  const outcome = project.paused ? reportPaused(run, pods.length) : reportHealth(run, health, { recheckAfterMs });
  if (database.members.get(project.state.primary)?.dataLost && project.state.promoting === undefined) {
    run.condition({ ...dataLost(project, database), type: 'DatabaseReady', status: false });
    return dataLost(project, database);
  }
  return project.paused ? outcome : conclude(outcome, restoring ?? database.outcome, database);
}

export async function reconcile(context: InstanceContext): Promise<Outcome> {
  const outcome = await converge(context).catch(outcomeOf);
  await passTurn(context, outcome);
  if (outcome.type === 'done') await announceCreation(context.run);
  // A database goes on serving while its spec waits to be put right, so its schedule must go on too.
  const isServing = outcome.type === 'stalled' && context.run.status.database?.hasServed;
  return isServing ? { ...outcome, recheckAfterMs: outcome.recheckAfterMs ?? 30_000 } : outcome;
}
