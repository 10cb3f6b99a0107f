import { messageOf, type Finding } from '@trimtab/reconcile-kit';
import { CronExpressionParser } from 'cron-parser';
import type { BackupPolicy } from '../api/backup-fields.ts';
import type { SupabaseBackup } from '../api/supabase-backup.ts';

export const triggerLabel = 'supacontrol.io/trigger';

export const defaultCount = 7;

/** What a completed backup does not hold. Whatever says that one is completed says this too. */
export function whatIsMissing({ leftOut, files }: NonNullable<SupabaseBackup['status']> = {}): string {
  const noFiles = files?.error === undefined ? '' : `The backup lacks Storage's files: ${files.error}`;
  if (!leftOut) return noFiles;
  const { count, tables } = leftOut;
  const more = count > tables.length ? `, and ${count - tables.length} more in its file left-out.txt` : '';
  return `The backup lacks the rows of these tables: ${tables.join(', ')}${more}. ${noFiles}`.trim();
}

/** How long after its time a backup may still be missing. */
const graceMs = 3 * 3600_000;
const dayMs = 24 * 3600_000;
const shortestPauseMs = 1800_000;
const longestPauseMs = 6 * 3600_000;
const failuresKept = 3;
const updatesKept = 3;

/** The last time of the schedule that is not after `time`. Throws if the schedule or its time zone is not valid. */
export function lastDue({ schedule = '0 0 * * *', timeZone = 'UTC' }: BackupPolicy, time: number): number {
  const expression = schedule.trim();
  if (!/^(@[a-z]+|\S+(\s+\S+){4})$/.test(expression) || /^@secondly/.test(expression))
    throw new Error('it must have five fields');
  const tz = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  // The seed makes `H` stand for the same minute each time.
  const options = { tz, currentDate: Math.floor(time / 1000) * 1000 + 1000, hashSeed: 'backups' };
  return CronExpressionParser.parse(expression, options).prev().getTime();
}

export const startOf = ({ metadata, status }: SupabaseBackup): number =>
  Date.parse(status?.startTime ?? metadata.creationTimestamp);

/**
 * When to make the backup that was `due` again, if the last try at it failed and none has completed since. Each pause
 * is as long as the backup is late, so the pauses double with no count on record.
 */
export function retryTime(backups: SupabaseBackup[], due: number): number | undefined {
  const last = backups.findLast(
    ({ metadata, status }) => metadata.labels?.[triggerLabel] === 'schedule' || status?.phase === 'Completed',
  );
  if (last?.status?.phase !== 'Failed') return undefined;
  const failed = Date.parse(last.status.completionTime ?? '');
  return failed >= due ? failed + Math.min(Math.max(failed - due, shortestPauseMs), longestPauseMs) : undefined;
}

/** Those that retention removes, of an instance's backups given oldest first. */
export function expired(backups: SupabaseBackup[], { retention }: BackupPolicy, now: number): SupabaseBackup[] {
  const { count = defaultCount, maxAgeDays = Infinity } = retention ?? {};
  const newestFirst = (trigger: string, phase: string): SupabaseBackup[] =>
    backups
      .filter(({ metadata, status }) => metadata.labels?.[triggerLabel] === trigger && status?.phase === phase)
      .reverse();
  const good = newestFirst('schedule', 'Completed');
  const newestWhole = good.find(({ status }) => status?.files?.error === undefined);
  const isStale = (backup: SupabaseBackup, newer: number): boolean =>
    newer > 0 && backup !== newestWhole && (newer >= count || now - startOf(backup) > maxAgeDays * dayMs);
  const isOvertaken = (failure: SupabaseBackup, newer: number): boolean =>
    newer >= failuresKept || good.some((one) => startOf(one) > startOf(failure));
  return [
    ...good.filter(isStale),
    ...newestFirst('schedule', 'Failed').filter(isOvertaken),
    ...newestFirst('update', 'Completed').slice(updatesKept),
  ];
}

export interface Verdict {
  /** The condition `BackedUp`. */
  finding: Omit<Finding, 'type'>;
  failed: boolean;
  overdue: boolean;
  newestGood: SupabaseBackup | undefined;
}

/** A `resting` instance is paused, or has its schedule suspended. `filesError` is that of the last hourly snapshot. */
export function judge(
  policy: BackupPolicy,
  backups: SupabaseBackup[],
  {
    since,
    resting,
    now,
    filesError,
  }: { since: number; resting: boolean; now: number; filesError?: string | undefined },
): Verdict {
  const newestGood = backups.findLast(({ status }) => status?.phase === 'Completed');
  const last = backups.findLast(({ status }) => status?.completionTime);
  let overdue = false;
  const verdict = (status: Finding['status'], reason: string, message: string): Verdict => ({
    finding: { status, reason, message },
    failed: status === false && reason !== 'BackupOverdue',
    overdue,
    newestGood,
  });
  try {
    overdue = lastDue(policy, now - graceMs) > (newestGood ? startOf(newestGood) : since) && !resting;
  } catch (error) {
    return verdict(false, 'InvalidSchedule', `backup.schedule or backup.timeZone is not valid: ${messageOf(error)}.`);
  }
  if (last && last !== newestGood)
    return verdict(
      false,
      'BackupFailed',
      `SupabaseBackup ${last.metadata.name} failed: ${last.status?.errorMessage ?? ''}`,
    );
  const filesCause = filesError ?? newestGood?.status?.files?.error;
  if (filesCause !== undefined)
    return verdict(false, 'FilesNotBackedUp', `Storage's files were not backed up: ${filesCause}`);
  if (overdue) return verdict(false, 'BackupOverdue', 'A scheduled backup is over three hours late.');
  return newestGood
    ? verdict(true, 'BackupCompleted', whatIsMissing(newestGood.status))
    : verdict('Unknown', 'NoBackupYet', 'No backup has been taken yet.');
}
