import { hash } from 'node:crypto';
import { wait, type Outcome } from '@trimtab/reconcile-kit';
import type { RestoredFiles } from '../api/backup-status.ts';
import type { InstanceContext } from '../operator/context.ts';
import { serviceHost } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';
import { filesJob, resticTime, startWithinMs } from './files-job.ts';
import type { BackupJob } from './job-manifest.ts';
import { resultOf, runJob } from './jobs.ts';

/** Those with a dump's tag, or those around a time, in the archive that this Secret opens. */
export type Snapshots = { secret: string } & ({ tag: string } | { time: string });

function restoreJob(
  { operator }: InstanceContext,
  project: Project,
  id: string,
  snapshots: Snapshots | undefined,
): BackupJob {
  const { names, database, state, keys } = project;
  const restic = snapshots && {
    name: 'restic',
    image: operator.settings.BACKUP_FILES_IMAGE,
    script: 'restore-files.sh' as const,
    env: { TAG: 'tag' in snapshots ? snapshots.tag : '', TIME: 'time' in snapshots ? resticTime(snapshots.time) : '' },
    secrets: [snapshots.secret],
    writes: true,
  };
  const job = filesJob(project, `restore-files-${hash('sha256', `${names.project} ${id}`).slice(0, 16)}`, [
    ...(restic ? [restic] : []),
    { name: 'check', image: state.image, script: 'check-files.sh' },
  ]);
  const PGHOST = `${database.host},${serviceHost(names, 'db-private')}`;
  return { ...job, inputs: { PGHOST, PGUSER: 'supabase_admin', PGPASSWORD: keys['postgres-password'] } };
}

function warningAbout({ error, missing, examples = [] }: RestoredFiles): string | undefined {
  if (error !== undefined) return `Storage's files could not be restored: ${error}`;
  return missing ? `${missing} objects in Storage have no file, such as ${examples.join(', ')}.` : undefined;
}

/** Once this is on record, the services start. */
export async function endFilesRestore({ run }: InstanceContext, restoredFiles: RestoredFiles): Promise<undefined> {
  await run.checkpoint('EndFilesRestore', { backup: { ...run.status.backup, restoredFiles } });
  const message = warningAbout(restoredFiles);
  if (message !== undefined) run.event({ type: 'Warning', reason: 'FilesMissing', message });
  return undefined;
}

/**
 * Adds the files that a restored database names to Storage's volume, and records how many are still missing. Call it while
 * the database runs and the services do not, until it returns nothing. With no snapshots it only compares. A failure is
 * reported, and holds nothing up. Only a new instance, which has no clients yet, waits on for a Job that cannot start.
 */
export async function restoreFiles(
  context: InstanceContext,
  project: Project,
  { id, isInPlace }: { id: string; isInPlace: boolean },
  snapshots: Snapshots | undefined,
): Promise<Outcome | undefined> {
  const limit = isInPlace && { startWithinMs };
  const job = await runJob(context.run, context.operator, { ...restoreJob(context, project, id, snapshots), ...limit });
  if (job.type === 'running') return wait('RestoringFiles', job.detail, { recheckAfterMs: job.recheckAfterMs });
  if (job.type === 'failed') return endFilesRestore(context, { id, error: job.cause });
  const [count, ...examples] = resultOf(job.result, 'check').split('\n');
  const missing = Math.trunc(Number(count)) || 0;
  return endFilesRestore(context, { id, missing, ...(examples.length > 0 && { examples: examples.slice(0, 10) }) });
}
