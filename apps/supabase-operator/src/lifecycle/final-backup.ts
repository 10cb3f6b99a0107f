import { isOutcome, kinds, mergeOutcomes, messageOf, retry, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { backupName, requestBackup } from '../backups/reconcile-backups.ts';
import { mirrorDatabase } from '../database/state-record.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import { recordExistingStack } from '../updates/existing-stack.ts';
import { applyProject } from './apply-project.ts';
import { reportHealth } from './report.ts';
import { outcomeIfNotOurs, settle } from './settle.ts';

/** Only Postgres runs, also for a paused instance, and only Jobs reach it. So no row is written after the backup has begun. */
async function serveBackup(context: InstanceContext): Promise<Outcome> {
  await recordExistingStack(context);
  await mirrorDatabase(context);
  const settled = await settle(context);
  if (isOutcome(settled)) return settled;
  const { database } = await applyProject(context, { ...settled.project, paused: false });
  const health = reportHealth(
    context.run,
    database.health.filter(({ component }) => component === 'database'),
  );
  return mergeOutcomes(database.outcome, health);
}

function mayHoldRows({ spec, status }: SupabaseInstance): boolean {
  const { hasServed, systemIdentifier } = status?.database ?? {};
  return !spec.database?.external && (hasServed ?? systemIdentifier ?? status?.adopted?.volumes.database) !== undefined;
}

/** Returns nothing once the instance may go. */
export async function takeFinalBackup(context: InstanceContext): Promise<Outcome | undefined> {
  const { instance, run, operator } = context;
  const { spec, metadata } = instance;
  if (spec.backup?.finalBackup === false || !mayHoldRows(instance)) return undefined;
  const name = backupName(instance, 'final');
  const backup = operator.backups.get({ name });
  // The deletion takes Storage's volume too.
  const error = backup?.status?.errorMessage ?? backup?.status?.files?.error;
  if (backup?.status?.phase === 'Completed' && error === undefined && !backup.metadata.deletionTimestamp)
    return undefined;
  const namespace = await run.client.find(kinds.Namespace, { name: namesOf(spec).namespace });
  if (!namespace || namespace.metadata.deletionTimestamp) return undefined;

  const patch = `'{"spec":{"backup":{"finalBackup":false}}}'`;
  const waiver = `To delete it with no last backup: kubectl patch supabaseinstance ${metadata.name} --type merge --patch ${patch}`;
  const failed = (cause: string): Outcome =>
    retry('FinalBackupFailed', `The last backup cannot be made: ${cause} ${waiver}`);
  if (backup?.status?.phase === 'Failed' || error !== undefined)
    return failed(`${error ?? ''} Delete SupabaseBackup ${name} to try again.`);
  // The garbage collector would remove the database's pod as often as it was made.
  if (metadata.finalizers?.includes('foregroundDeletion'))
    return wait('FinalBackup', `Waiting for the garbage collector. ${waiver}`, { recheckAfterMs: 2000 });
  const serving = await serveBackup(context).catch(outcomeIfNotOurs);
  if (serving.type === 'retry' || serving.type === 'stalled') return failed(serving.message);
  if (serving.type === 'deferred') return serving;
  if (serving.type !== 'done') return wait('FinalBackup', `The last backup waits for ${serving.message}. ${waiver}`);
  return requestBackup(context, name, 'deletion').then(
    () => wait('FinalBackup', `Waiting for SupabaseBackup ${name}. ${waiver}`),
    (error: unknown) => failed(`${messageOf(error)}.`),
  );
}
