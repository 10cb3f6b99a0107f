import { kinds, timestamp, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { InstanceContext, OperatorContext } from '../operator/context.ts';
import { filesVolume } from '../services/storage.ts';
import { isEnabled, layOut } from '../stack/layout.ts';
import { filesJob, resticTime, startWithinMs, type FilesOwner } from './files-job.ts';
import type { JobStep } from './job-manifest.ts';
import { runJob, withResult, type JobState } from './jobs.ts';

/** Storage's files, and the archive in which restic keeps them. */
export interface FilesStore {
  project: FilesOwner;
  /** The archive's folder. There is none while the archive cannot be set up. */
  archive: string | undefined;
}

/** Of the snapshots that serve recovery to a time. A dump's have the uid of its SupabaseBackup. */
const archiveTag = 'archive';
const intervalMs = 3600_000;

/** Nothing if Storage has no files on a volume. */
export async function findFiles<T extends KubeObject>(
  run: Run<T>,
  { settings, references }: OperatorContext,
  { spec, status }: SupabaseInstance,
): Promise<FilesStore | undefined> {
  const project = { ...layOut(spec, settings), adopted: status?.adopted };
  const { names, components } = project;
  const ref = { namespace: names.namespace, name: filesVolume(project).claim.name };
  const claim = components.storage.s3 ? undefined : await run.client.find(kinds.PersistentVolumeClaim, ref);
  if (claim?.status?.phase !== 'Bound' || claim.metadata.deletionTimestamp) return undefined;
  const access = await references.secrets.find(run, names.namespace, names.of('archive'));
  return { project, archive: access?.text('ARCHIVE') };
}

/** Runs a script that writes to the repository. It succeeds with the time at which its Job was made. */
export async function runRestic<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  { project, archive }: FilesStore,
  { name, ...step }: Pick<JobStep, 'name' | 'script' | 'env'>,
): Promise<JobState<string>> {
  if (archive === undefined)
    return {
      type: 'failed',
      cause: 'The project has no archive. See its condition Archiving.',
      endTime: run.now().getTime(),
    };
  const secrets = [project.names.of('archive')];
  const job = filesJob(project, name, [
    { ...step, name: 'restic', image: operator.settings.BACKUP_FILES_IMAGE, secrets },
  ]);
  const state = await runJob(run, operator, { ...job, startWithinMs });
  return withResult(state, ({ metadata }) => metadata.creationTimestamp);
}

/** Takes a snapshot for recovery to a time. `id` names the Job, in at most 56 characters. Nothing if there are no files. */
export async function snapshotFiles<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  instance: SupabaseInstance,
  id: string,
  keepSince?: string,
): Promise<JobState<string> | undefined> {
  const files = await findFiles(run, operator, instance);
  const env = { TAG: archiveTag, KEEP_SINCE: keepSince === undefined ? '' : resticTime(keepSince) };
  return files && runRestic(run, operator, files, { name: `files-${id}`, script: 'snapshot-files.sh', env });
}

/** Takes a snapshot each hour while the database can be recovered to a time, and forgets those from before its window. */
export async function followFilesSchedule({ instance, run, operator }: InstanceContext): Promise<void> {
  const recoverableFrom = run.status.database?.recoverableFrom;
  const { components, paused } = layOut(instance.spec, operator.settings);
  const last = run.status.backup?.files;
  if (recoverableFrom === undefined || !isEnabled(components, 'storage') || components.storage.s3) {
    if (last) delete run.status.backup?.files;
    return;
  }
  const due = Date.parse(last?.attemptTime ?? instance.metadata.creationTimestamp) + intervalMs;
  if (paused || run.now().getTime() < due) return;
  const job = await snapshotFiles(run, operator, instance, `${instance.metadata.uid}-${due / 1000}`, recoverableFrom);
  if (!job || job.type === 'running') return;
  const result =
    job.type === 'succeeded' ? { snapshotTime: job.result } : { snapshotTime: last?.snapshotTime, error: job.cause };
  await run.checkpoint('EndFilesSnapshot', {
    backup: { ...run.status.backup, files: { ...result, attemptTime: timestamp(run.now()) } },
  });
}
