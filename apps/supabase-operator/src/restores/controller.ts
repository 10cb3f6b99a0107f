import {
  done,
  findCondition,
  isOutcome,
  isReady,
  stalled,
  timestamp,
  wait,
  type Manager,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { SupabaseRestore } from '../api/supabase-restore.ts';
import { currentArchive, freshCatalog } from '../archive/archives.ts';
import { closed, stretchesOf } from '../archive/windows.ts';
import type { OperatorContext } from '../operator/context.ts';
import { inTeamsTerms } from '../operator/teams-terms.ts';
import { prepare, type RestoreContext } from './prepare.ts';
import { instanceNameOf, restoreInTurn } from './requests.ts';

type RestoreRun = Run<SupabaseRestore>;

/** A service that does not come up for another reason must not keep the next restore waiting. */
const longestStartMs = 300_000;

function howToUndo({ status: { undo } }: RestoreRun): string {
  if (!undo) return 'The state from before it could not be secured, so it cannot be undone.';
  const source = undo.time === undefined ? `backup: ${undo.backup ?? ''}` : `time: ${undo.time}`;
  return `To undo it, create a SupabaseRestore with ${source}.`;
}

function ending(run: RestoreRun): Outcome {
  if (run.status.phase === 'Completed')
    return done({ reason: 'Restored', message: `The database was restored. ${howToUndo(run)}` });
  return stalled(
    run.status.conditions?.find(({ type }) => type === 'Stalled')?.reason ?? 'RestoreFailed',
    run.status.errorMessage ?? '',
  );
}

function fail(run: RestoreRun, reason: string, errorMessage: string): Outcome {
  Object.assign(run.status, { phase: 'Failed', errorMessage, completionTime: timestamp(run.now()), undo: undefined });
  return stalled(reason, errorMessage);
}

/** Clients wrote on after the present was secured. Their rows can be restored as far as the old primary archived them. */
async function extendUndo({ instance, run, operator }: RestoreContext, stoppedAt: number): Promise<void> {
  const archive = currentArchive(instance, operator);
  const catalog = archive && (await freshCatalog(run, operator, archive));
  if (!catalog || 'error' in catalog) return;
  const old = closed(stretchesOf(catalog)).findLast(({ from }) => from <= stoppedAt);
  if (old && old.until > Date.parse(run.status.undo?.time ?? '')) run.status.undo = { time: timestamp(old.until) };
}

/** The instance's database does the work, once `pendingRestore` names this restore. */
async function follow(context: RestoreContext): Promise<Outcome> {
  const { restore, instance, run } = context;
  const { lastRestore } = instance.status?.database ?? {};
  const progress = wait('Restoring', findCondition(instance, 'Ready')?.message || 'The project is being stopped.');
  if (lastRestore?.id !== restore.metadata.uid || lastRestore.phase === 'Running') return progress;
  if (lastRestore.phase === 'Failed')
    return fail(run, 'RestoreFailed', `${lastRestore.error ?? ''} The project keeps its old data.`);
  const replacedTime = (run.status.replacedTime ??= timestamp(run.now()));
  const isWhole =
    findCondition(instance, 'DatabaseReady')?.status === 'True' &&
    instance.status?.backup?.restoredFiles?.id === lastRestore.id;
  if (!isWhole) return progress;
  if (!isReady(instance) && run.now().getTime() - Date.parse(replacedTime) < longestStartMs) return progress;
  if (run.status.securedIn === 'Archive') await extendUndo(context, Date.parse(lastRestore.stoppedAt ?? ''));
  Object.assign(run.status, { phase: 'Completed', completionTime: timestamp(run.now()) });
  return ending(run);
}

async function begin(context: RestoreContext): Promise<Outcome> {
  const { restore, instance, run, operator } = context;
  const first = restoreInTurn(instance, operator);
  if (first && first.metadata.uid !== restore.metadata.uid) {
    run.read(operator.restores, first.metadata);
    return wait('AnotherRestoreRunning', `SupabaseRestore ${first.metadata.name} comes first.`);
  }
  const prepared = await prepare(context);
  if (isOutcome(prepared)) return prepared.type === 'stalled' ? fail(run, prepared.reason, prepared.message) : prepared;
  Object.assign(run.status, prepared, { phase: 'Restoring', startTime: timestamp(run.now()) });
  return follow(context);
}

async function reconcile(restore: SupabaseRestore, run: RestoreRun, operator: OperatorContext): Promise<Outcome> {
  if (run.status.completionTime !== undefined) return ending(run);
  run.status.phase ??= 'Pending';
  // An instance belongs to no namespace, so the right to create a restore in one must not reach it.
  const { instanceRef, projectRef } = restore.spec;
  if (instanceRef && restore.metadata.namespace !== operator.namespace) {
    const message = `instanceRef is honoured only in the namespace ${operator.namespace}. Elsewhere, use projectRef.`;
    return fail(run, 'NamespaceNotAllowed', message);
  }
  const name = instanceNameOf(restore, operator);
  const instance =
    name && (run.read(operator.instances, { name }) ?? (await run.client.find(SupabaseInstance, { name })));
  const title = projectRef ? `SupabaseProject ${projectRef.name}` : `SupabaseInstance ${name ?? ''}`;
  // It does not wait for one: an instance that took this name later would lose its data.
  if (
    !instance ||
    instance.metadata.deletionTimestamp ||
    instance.metadata.uid !== (run.status.instanceUid ??= instance.metadata.uid)
  )
    return fail(run, 'InstanceNotFound', `${title} does not exist, or is being deleted.`);
  const context = { restore, instance, run, operator };
  const outcome = await (run.status.phase === 'Restoring' ? follow(context) : begin(context));
  if (!projectRef) return outcome;
  run.status.errorMessage &&= inTeamsTerms(run.status.errorMessage, instance, operator);
  return { ...outcome, message: inTeamsTerms(outcome.message, instance, operator) };
}

export function controlRestores(manager: Manager, operator: OperatorContext): void {
  manager.control({
    kind: SupabaseRestore,
    namedInMetrics: false,
    reconcile: (restore, run) => reconcile(restore, run, operator),
    shardKey: ({ metadata, spec }) => spec.instanceRef?.name ?? metadata.namespace ?? '',
    tenantOf: ({ metadata }) => metadata.namespace,
  });
}
