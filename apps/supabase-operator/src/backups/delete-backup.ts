import { posix } from 'node:path';
import { done, kinds, retry, wait, type Kind, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { SupabaseBackup, type Store } from '../api/supabase-backup.ts';
import type { OperatorContext } from '../operator/context.ts';
import { imageSet, newestImageSet } from '../stack/image-sets.ts';
import { instanceLabel, managedBy } from '../stack/layout.ts';
import type { BackupJob, JobStep } from './job-manifest.ts';
import { resultOf, runJob, type JobState } from './jobs.ts';
import {
  annotateHolder,
  emptyAnnotation,
  holderOf,
  isKindRemoved,
  releaseStore,
  retainedAnnotation,
} from './release-store.ts';
import { findFiles, runRestic } from './snapshot-files.ts';
import { folderPath, storeJob } from './store-jobs.ts';

type BackupRun = Run<SupabaseBackup>;

const removalPauseMs = 3600_000;

function removalFromVolume({ settings }: OperatorContext, { path }: Store): JobStep {
  return {
    name: 'remove',
    // Any image with a shell would do. This one is on the nodes already.
    image: settings.COMPONENT_DEFAULTS.gateway?.image ?? imageSet(newestImageSet).gateway,
    script: 'remove-copy.sh',
    env: { FOLDER: `${folderPath}/${posix.basename(path)}` },
    mounts: [{ name: 'store', mountPath: folderPath, subPath: posix.dirname(path) }],
  };
}

/** What a deletion waits with, until this Job of it has succeeded. */
async function awaitRemoval(
  run: BackupRun,
  { namespace, name }: Pick<BackupJob, 'namespace' | 'name'>,
  job: Exclude<JobState, { type: 'succeeded' }>,
): Promise<Outcome> {
  // This ends a dump that is still running.
  await run.prune(kinds.Job, kinds.Secret);
  if (job.type === 'running') return wait('Deleting', job.detail, { recheckAfterMs: job.recheckAfterMs });
  // Retention deletes backups while their bucket is down too, and nobody should have to release those by hand.
  if (run.now().getTime() - job.endTime > removalPauseMs) await run.remove(kinds.Job, { namespace, name });
  const remedy = `It is tried again each hour. Delete Job ${namespace}/${name} to try now, or set deletionPolicy to Retain`;
  return retry('DeletionFailed', `The stored copy could not be deleted: ${job.cause} ${remedy}.`);
}

async function removeCopy(
  { metadata, status }: SupabaseBackup,
  store: Store,
  run: BackupRun,
  operator: OperatorContext,
): Promise<Outcome | undefined> {
  const holder = await run.client.find(...holderOf(store));
  if (!holder || holder.metadata.deletionTimestamp) return undefined;
  const labels = { ...managedBy, [instanceLabel]: status?.projectName ?? '' };
  const place = { name: `remove-${metadata.uid}`, labels, readOnly: false };
  const { job, rclone } = await storeJob(run.client, operator, { store }, place);
  const step: JobStep =
    store.claim === undefined
      ? { ...rclone, name: 'remove', script: 'transfer.sh', args: ['remove'] }
      : removalFromVolume(operator, store);
  const state = await runJob(run, operator, { ...job, steps: [step] });
  if (state.type !== 'succeeded') return awaitRemoval(run, job, state);
  if (resultOf(state.result, step.name) === 'last') await annotateHolder(run.client, store, emptyAnnotation, 'true');
  return undefined;
}

/** Files in an archive that is no longer written to go with that archive. */
async function forgetFiles(
  { metadata, spec, status }: SupabaseBackup,
  run: BackupRun,
  operator: OperatorContext,
): Promise<Outcome | undefined> {
  const instance = operator.instances.get({ name: spec.instanceRef.name });
  const isLive = instance && !instance.metadata.deletionTimestamp && !instance.spec.paused;
  const files = isLive && status?.files?.archive !== undefined ? await findFiles(run, operator, instance) : undefined;
  if (!files || files.archive !== status?.files?.archive) return undefined;
  const name = `forget-${metadata.uid}`;
  const job = await runRestic(run, operator, files, { name, script: 'forget-files.sh', env: { TAG: metadata.uid } });
  return job.type === 'succeeded'
    ? undefined
    : awaitRemoval(run, { namespace: files.project.names.namespace, name }, job);
}

function refuseWhileRead(
  { metadata, status }: SupabaseBackup,
  { instances, restores }: OperatorContext,
): Outcome | undefined {
  const restore = restores
    .list()
    .find((each) => each.spec.backup === metadata.name && each.status?.phase === 'Restoring');
  if (restore) return wait('InUse', `SupabaseRestore ${restore.metadata.name} is reading this backup.`);
  const reader = instances
    .list()
    .find(
      ({ spec: { database }, status }) =>
        database?.restoreFrom?.backup === metadata.name &&
        (!status?.database || status.database.restore?.completed === false),
    );
  const upgraded = instances.list().find(({ status }) => {
    const { backup, error } = status?.database?.upgrade ?? {};
    return backup === metadata.name && error === undefined;
  });
  if (upgraded && status?.phase === 'Completed')
    return wait('InUse', `SupabaseInstance ${upgraded.metadata.name} is being upgraded from this backup.`);
  if (!reader || status?.phase !== 'Completed') return undefined;
  return wait('InUse', `SupabaseInstance ${reader.metadata.name} is being restored from this backup.`);
}

async function disposeOfCopy(
  backup: SupabaseBackup,
  store: Store,
  run: BackupRun,
  operator: OperatorContext,
): Promise<Outcome | undefined> {
  if (!run.status.copyRemoved) {
    if (backup.spec.deletionPolicy === 'Retain' || (await isKindRemoved(run.client, SupabaseBackup))) {
      if (run.status.phase === 'Completed') await annotateHolder(run.client, store, retainedAnnotation, 'true');
      return undefined;
    }
    const removing = (await removeCopy(backup, store, run, operator)) ?? (await forgetFiles(backup, run, operator));
    if (removing) return removing;
    await run.checkpoint('ReleaseStore', { copyRemoved: true });
  }
  await releaseStore(run, operator, store);
  return undefined;
}

/** The finalizer of a SupabaseBackup. */
export async function deleteBackup(
  backup: SupabaseBackup,
  run: BackupRun,
  operator: OperatorContext,
): Promise<Outcome> {
  const { store } = run.status;
  const obstacle =
    refuseWhileRead(backup, operator) ??
    // One that has no store yet may have taken its first snapshot.
    (await (store ? disposeOfCopy(backup, store, run, operator) : forgetFiles(backup, run, operator)));
  if (obstacle) return obstacle;
  await Promise.all(
    [kinds.Job, kinds.Secret].flatMap((kind: Kind) =>
      run.children(kind).map((child) => run.remove(kind, child.metadata)),
    ),
  );
  return done();
}
