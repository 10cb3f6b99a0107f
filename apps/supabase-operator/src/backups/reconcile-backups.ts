import { findCondition, hasCode, timestamp, type KubeClient } from '@trimtab/reconcile-kit';
import type { BackupPolicy } from '../api/backup-fields.ts';
import { labelsOfProject, projectRefOf } from '../api/project-labels.ts';
import { SupabaseBackup } from '../api/supabase-backup.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { InstanceContext, OperatorContext } from '../operator/context.ts';
import type { Figure } from '../operator/metrics.ts';
import { instanceLabel } from '../stack/layout.ts';
import { expired, judge, lastDue, retryTime, startOf, triggerLabel, type Verdict } from './schedule.ts';

/** A backup has no owner, so that it outlives its instance. Its name says what it is for, so asking twice makes one. */
export async function requestBackup(
  { instance, run, operator }: Omit<InstanceContext, 'run'> & { run: { client: KubeClient } },
  name: string,
  trigger: string,
  annotations?: Record<string, string>,
): Promise<void> {
  if (operator.backups.get({ name })) return;
  const { metadata, spec } = instance;
  const labels = {
    [instanceLabel]: spec.projectName,
    [triggerLabel]: trigger,
    ...labelsOfProject(projectRefOf(instance)),
  };
  const manifest = {
    metadata: { name, labels, annotations },
    spec: { instanceRef: { name: metadata.name, uid: metadata.uid } },
  };
  await run.client.create(SupabaseBackup, manifest).catch((error: unknown) => {
    if (!hasCode(error, 409)) throw error;
  });
}

export function backupName({ metadata, spec }: SupabaseInstance, occasion: string): string {
  return `${spec.projectName}-${metadata.uid.slice(0, 8)}-${occasion}`;
}

/** However many times were missed, only the last is due. One that comes while a backup runs waits for its end. */
async function followSchedule(
  context: InstanceContext,
  policy: BackupPolicy,
  backups: SupabaseBackup[],
): Promise<void> {
  const { instance, run } = context;
  const now = run.now().getTime();
  const due = lastDue(policy, now);
  const isNew = due > Date.parse(run.status.backup?.lastScheduleTime ?? instance.metadata.creationTimestamp);
  const time = isNew ? due : retryTime(backups, due);
  if (time === undefined || time > now || backups.some(({ status }) => !status?.completionTime)) return;
  await requestBackup(context, backupName(instance, timestamp(time).slice(0, 16).replace(/\D/g, '')), 'schedule');
  if (isNew) run.status.backup = { ...run.status.backup, lastScheduleTime: timestamp(due) };
}

const isResting = ({ spec }: SupabaseInstance): boolean => spec.paused === true || spec.backup?.suspend === true;

function verdictOn(instance: SupabaseInstance, backups: SupabaseBackup[], now: Date): Verdict {
  const since = Date.parse(instance.metadata.creationTimestamp);
  return judge(instance.spec.backup ?? {}, backups, {
    since,
    resting: isResting(instance),
    now: now.getTime(),
    filesError: instance.status?.backup?.files?.error,
  });
}

/** What was just seen of the primary. */
export interface PrimaryHealth {
  isUp: boolean;
  /** It serves the data that it should. */
  isIntact: boolean;
}

/**
 * Asks for the backups that are due, removes those that have expired, and reports on them. There is no `primary` if the
 * run did not get as far as its members, which is no reason to stop backing them up.
 */
export async function reconcileBackups(context: InstanceContext, primary: PrimaryHealth | undefined): Promise<void> {
  const { instance, run, operator } = context;
  const state = run.status.database;
  if (!state?.hasServed) return;
  const policy = instance.spec.backup ?? {};
  const backups = operator.backupsOf(instance.metadata.uid);
  const { finding, newestGood } = verdictOn(instance, backups, run.now());
  run.condition({ type: 'BackedUp', ...finding });
  if (newestGood ?? run.status.backup)
    run.status.backup = { ...run.status.backup, lastCompleted: newestGood?.metadata.name };

  const isUp = primary?.isUp ?? findCondition(instance, 'DatabaseReady')?.status === 'True';
  if (!isUp) return;
  if (!isResting(instance) && finding.reason !== 'InvalidSchedule') await followSchedule(context, policy, backups);
  // Once the data is lost, old backups are all that is left. So none goes unless the data was just seen to be there.
  if (!primary?.isIntact) return;
  if (state.update?.members.length === 0 && policy.beforeUpdate !== false)
    await requestBackup(context, state.update.backup, 'update');
  for (const { metadata } of expired(backups, policy, run.now().getTime()))
    await run.client.delete(SupabaseBackup, metadata, { uid: metadata.uid });
}

export function backupFigures(instance: SupabaseInstance, { backupsOf }: OperatorContext, now: Date): Figure[] {
  const { hasServed, systemIdentifier } = instance.status?.database ?? {};
  if (!hasServed) return [];
  const { failed, overdue, newestGood } = verdictOn(instance, backupsOf(instance.metadata.uid), now);
  const figures: Figure[] = [
    ['supabase_backup_failed', Number(failed || systemIdentifier === undefined)],
    ['supabase_backup_overdue', Number(overdue)],
  ];
  if (newestGood) figures.push(['supabase_backup_last_success_timestamp_seconds', startOf(newestGood) / 1000]);
  return figures;
}
