// An archive that is written to: its server runs, its primary takes base backups, and status has its windows.
import { done, retry, timestamp, wait, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { mostWindows, type SupabaseArchive } from '../api/supabase-archive.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Pod } from '../stack/objects.ts';
import { secretOf, serverOf } from './archives.ts';
import { dueBaseBackup } from './base-backups.ts';
import type { Catalog } from './catalog.ts';
import { segmentSeconds } from './member.ts';
import {
  archiveAll,
  askArchiver,
  primaryOf,
  readCatalog,
  type Archiver,
  type Asked,
  type Refusal,
} from './requests.ts';
import { applyServer, serverKinds } from './server.ts';
import { closed, describeWindows, stretchesOf, windowsOf } from './windows.ts';

type ArchiveRun = Run<SupabaseArchive>;

const soon = { recheckAfterMs: 1500 };
/** A pod gets a changed Secret within about this time. */
export const propagationMs = 120_000;

/** `end` is the last time that an archive is known to have, if nothing is added to it. */
export function noteCatalog(run: ArchiveRun, catalog: Catalog, end: string | undefined): void {
  const stretches = stretchesOf(catalog);
  const windows = windowsOf(end === undefined ? stretches : closed(stretches, Date.parse(end)));
  run.status.windows = windows.filter(({ from }) => Date.parse(from) <= run.now().getTime()).slice(-mostWindows);
  const last = catalog.backups.at(-1);
  run.status.lastBaseBackup = last && {
    label: last.label,
    type: last.type,
    time: timestamp(last.stoppedAt),
    storedBytes: last.storedBytes,
  };
}

/** For when the catalog cannot be read. */
export function endWindows({ status }: ArchiveRun, until: string): void {
  status.windows &&= status.windows.map((window) => ({ until: until > window.from ? until : window.from, ...window }));
}

/** `secondsAgo` is when the first segment ended that was not archived. Its first commit was earlier. */
function interrupt(run: ArchiveRun, secondsAgo: number): void {
  run.status.interruptedAt ??= timestamp(run.now().getTime() - (secondsAgo + segmentSeconds) * 1000);
  endWindows(run, run.status.interruptedAt);
}

/** Before the first base backup pgBackRest refuses all WAL, which is no failure. */
function isStuck({ lagSeconds, pushError }: Archiver, run: ArchiveRun): boolean {
  return (run.status.windows ?? []).length > 0 && lagSeconds > (pushError === null ? 120 : 20);
}

function stuck(run: ArchiveRun, cause: string, hasDropped = false): Outcome {
  const consequence = hasDropped
    ? 'WAL has been dropped to keep the volume from filling, which leaves a hole in the window.'
    : "WAL waits on the database's volume, and is dropped when it fills a quarter of that.";
  return retry(
    'ArchiveFailing',
    `No WAL has been archived since ${run.status.interruptedAt ?? ''}. ${cause} ${consequence}`,
  );
}

/** A pod that has just started, or is yet to get a new archive's settings, is given time. */
function unanswered(run: ArchiveRun, archive: SupabaseArchive, pod: Pod, { error }: Refusal): Outcome {
  const starts = (pod.status?.containerStatuses ?? []).map(({ state }) => state?.running?.startedAt);
  const changes = [archive.metadata.creationTimestamp, pod.metadata.creationTimestamp, ...starts];
  const isEarly = changes.some((time) => run.now().getTime() - Date.parse(time ?? '') < propagationMs);
  return isEarly ? wait('Starting', error, { recheckAfterMs: 3000 }) : retry('ArchiveFailing', error);
}

/** A large backup that keeps failing must not keep the database busy all the time. */
function isResting({ lastBackup }: Archiver): boolean {
  return (
    lastBackup !== null && lastBackup.secondsAgo < (lastBackup.error === undefined ? 10 : 10 + 3 * lastBackup.seconds)
  );
}

async function takeBaseBackups(
  run: ArchiveRun,
  { spec }: SupabaseArchive,
  { primary, archiver, catalog }: { primary: Asked; archiver: Archiver; catalog: Catalog },
): Promise<Outcome> {
  const { windows = [] } = run.status;
  const stretches = stretchesOf(catalog);
  const due = dueBaseBackup({ catalog, stretches, system: archiver.system }, spec.policy, run.now().getTime());
  if (due && !archiver.isBackingUp && !isResting(archiver)) await askArchiver(primary, due);
  const error = archiver.lastBackup?.error;
  if (error !== undefined && due) return retry('BaseBackupFailed', `The base backup failed. ${error}`);
  const hasPresent = stretches.some(
    ({ until, incarnation }) => until === Infinity && incarnation.system === archiver.system,
  );
  if (!hasPresent || windows.length === 0 || windows.at(-1)?.until !== undefined)
    return wait('BaseBackupRunning', 'The present can be restored once the base backup has ended.', soon);
  const reason = windows.length > 1 ? 'WindowHasHoles' : 'Archiving';
  return done({ reason, message: describeWindows(windows), recheckAfterMs: due ? 5000 : 30_000 });
}

export async function keepArchive(
  archive: SupabaseArchive,
  instance: SupabaseInstance,
  run: ArchiveRun,
  operator: OperatorContext,
): Promise<Outcome> {
  const { client, status } = run;
  const { mode } = archive.spec;
  if (mode === 'Paused') {
    await run.prune(...serverKinds);
    return done({ reason: 'Paused', message: describeWindows(status.windows ?? []) });
  }
  const secret = await secretOf(run, operator, archive);
  if (!secret) return wait('Starting', "The instance has not made the server's Secret yet.");
  const server = await applyServer(run, operator, serverOf(archive, secret));
  if (mode === 'FilesOnly' && status.windows?.length) interrupt(run, 0);

  const pod = mode === 'Archiving' ? primaryOf(instance, operator) : undefined;
  const primary = pod && { client, pod, secret };
  const archiver = primary && (await askArchiver(primary));
  const working = archiver && !('error' in archiver) && archiver.isPrimary ? archiver : undefined;
  const isFailing = working !== undefined && isStuck(working, run);
  if (isFailing) interrupt(run, working.lagSeconds);
  if (!server.pod) {
    if (status.interruptedAt !== undefined && mode === 'Archiving')
      return stuck(run, server.problem, working?.hasDropped);
    return server.isFailing
      ? retry('ArchiveFailing', server.problem)
      : wait('Starting', server.problem, { recheckAfterMs: 10_000 });
  }
  if (mode === 'FilesOnly') return done({ reason: 'FilesOnly', message: 'No WAL is archived.' });

  // Only a segment that arrives shows whether the interruption has left a hole.
  const mayResume = status.interruptedAt !== undefined && working?.pushError === null && !isFailing;
  const resumes = mayResume && primary !== undefined && (await archiveAll(primary));
  const catalog = await readCatalog({ client, pod: server.pod, secret }, { isFresh: resumes });
  if ('error' in catalog)
    return catalog.isSilent ? unanswered(run, archive, server.pod, catalog) : retry('ArchiveFailing', catalog.error);
  if (resumes) status.interruptedAt = undefined;
  noteCatalog(run, catalog, status.interruptedAt);

  // It may be stuck for want of the base backup with which pgBackRest learns of a new database system.
  const backingUp =
    primary && working && (await takeBaseBackups(run, archive, { primary, archiver: working, catalog }));
  if (status.interruptedAt !== undefined) return stuck(run, working?.pushError ?? '', working?.hasDropped);
  if (pod && archiver && 'error' in archiver) return unanswered(run, archive, pod, archiver);
  return (
    backingUp ??
    wait('NoPrimary', `The database has no primary. ${describeWindows(status.windows ?? [])}`, {
      recheckAfterMs: 10_000,
    })
  );
}
