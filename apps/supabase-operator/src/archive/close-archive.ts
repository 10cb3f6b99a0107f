// An archive that was replaced, or whose instance is gone: it is kept for a while, and then erased.
import { done, kinds, retry, timestamp, wait, type Outcome, type Run } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { SupabaseArchive } from '../api/supabase-archive.ts';
import { SupabaseBackup } from '../api/supabase-backup.ts';
import { annotateHolder, holderOf, isKindRemoved, releaseStore, retainedAnnotation } from '../backups/release-store.ts';
import { locationOf } from '../backups/stores.ts';
import type { OperatorContext } from '../operator/context.ts';
import { secretOf, serverNameOf, serverOf } from './archives.ts';
import { beginningOf } from './folders.ts';
import { endWindows, noteCatalog, propagationMs } from './keep-archive.ts';
import { segmentSeconds } from './member.ts';
import { askServer, readCatalog } from './requests.ts';
import { confidentialEntries } from './server-secret.ts';
import { applyServer, readyPod, serverKinds, serverPods } from './server.ts';
import { describeWindows } from './windows.ts';

type ArchiveRun = Run<SupabaseArchive>;

const dayMs = 86_400_000;
/** Allows for the operator's clock being behind the API server's. */
const longestCreationMs = 600_000;

/** The SupabaseBackups whose Storage files it may have. One that is being deleted may yet be retained. */
function hasBackups({ spec }: SupabaseArchive, closedAt: string, operator: OperatorContext): boolean {
  return operator.backups
    .list()
    .some(
      ({ status }) =>
        status?.instanceUid === spec.instanceRef.uid &&
        status.phase === 'Completed' &&
        (status.startTime ?? '') <= closedAt,
    );
}

/** Reads the catalog one last time, before the server and the passphrase go. */
async function stopServing(
  archive: SupabaseArchive,
  closedAt: string,
  run: ArchiveRun,
  operator: OperatorContext,
): Promise<void> {
  const { spec } = archive;
  const secret = await secretOf(run, operator, archive);
  // The segment that was open when it was replaced may have gone to the next archive.
  const openMs = spec.mode === 'Replaced' ? segmentSeconds * 1000 : 0;
  const end = run.status.interruptedAt ?? timestamp(Date.parse(closedAt) - openMs);
  if (secret?.project) {
    const pod = readyPod(serverPods(operator, serverNameOf(spec), spec.projectName));
    const catalog = pod && (await readCatalog({ client: run.client, pod, secret }, { isFresh: true }));
    if (catalog && !('error' in catalog)) noteCatalog(run, catalog, end);
    endWindows(run, end);
    await run.checkpoint('StopServer', { windows: run.status.windows });
    const data = Object.fromEntries(confidentialEntries.map((name) => [name, null]));
    await run.client.patch(kinds.Secret, { namespace: spec.store.namespace, name: serverNameOf(spec) }, { data });
  }
  endWindows(run, end);
  await run.prune(...serverKinds);
}

export async function closeArchive(
  archive: SupabaseArchive,
  isOrphan: boolean,
  run: ArchiveRun,
  operator: OperatorContext,
): Promise<Outcome> {
  const { metadata, spec } = archive;
  const now = run.now().getTime();
  const closedAt = (run.status.closedAt ??= timestamp(now));
  // The members write here until the kubelet has brought them the next archive's settings.
  const lingerMs = isOrphan ? 0 : Date.parse(closedAt) + propagationMs - now;
  if (lingerMs > 0) return done({ reason: 'Replaced', recheckAfterMs: lingerMs });
  await stopServing(archive, closedAt, run, operator);

  // All archives of a deleted instance go with its last backup, or an earlier one would keep the volume.
  const isNeeded = hasBackups(archive, isOrphan ? timestamp(now) : closedAt, operator);
  if (isOrphan && isNeeded) run.status.goesWithBackups = true;
  const isWorthless = run.status.goesWithBackups === true || !run.status.windows?.length;
  const expiry = isWorthless ? 0 : Date.parse(closedAt) + spec.policy.retentionDays * dayMs;
  const windows = describeWindows(run.status.windows ?? []);
  // As from a backup of the cluster's objects, which has no status. Another cluster may still be writing to its folder.
  if (Date.parse(metadata.creationTimestamp) - beginningOf(spec.store.path) > longestCreationMs)
    return done({
      reason: 'Kept',
      message: 'This object was made again after its archive, so only a person deletes it.',
    });
  if (isNeeded)
    return done({ reason: 'Kept', message: `It is kept as long as a SupabaseBackup of its time is. ${windows}` });
  if (now < expiry)
    return done({
      reason: 'Kept',
      message: `It is kept until ${timestamp(expiry)}. ${windows}`,
      recheckAfterMs: Math.min(dayMs, expiry - now),
    });
  const holder = await run.client.find(...holderOf(spec.store));
  if (holder?.metadata.annotations?.[retainedAnnotation])
    return done({ reason: 'Kept', message: `It is kept, because a backup beside it was retained. ${windows}` });
  // A CRD that is being removed takes the backups away, and is no reason to.
  if (await isKindRemoved(run.client, SupabaseBackup)) return done({ reason: 'Kept', message: windows });
  await run.checkpoint('ExpireArchive');
  await run.client.delete(SupabaseArchive, metadata, { uid: metadata.uid });
  return done({ reason: 'Expired' });
}

async function erase(
  archive: SupabaseArchive,
  run: ArchiveRun,
  operator: OperatorContext,
): Promise<Outcome | undefined> {
  const { store } = archive.spec;
  const claim =
    store.claim === undefined
      ? undefined
      : await run.client.find(kinds.PersistentVolumeClaim, { ...store, name: store.claim });
  const hasNoVolume =
    store.claim !== undefined && (claim?.status?.phase !== 'Bound' || claim.metadata.deletionTimestamp !== undefined);
  const secret = await secretOf(run, operator, archive);
  if (!secret && run.status.windows?.length) await annotateHolder(run.client, store, retainedAnnotation, 'true');
  if (!secret || hasNoVolume) return undefined;
  const failed = (cause: string): Outcome =>
    retry(
      'DeletionFailed',
      `${cause} To leave the stored files behind, delete Secret ${store.namespace}/${serverNameOf(archive.spec)}.`,
    );
  const server = await applyServer(run, operator, serverOf(archive, secret));
  if (!server.pod) return server.isFailing ? failed(server.problem) : wait('Deleting', server.problem);
  const answer = await askServer(
    { client: run.client, pod: server.pod, secret },
    '/erase',
    z.object({ isEmpty: z.boolean() }),
  );
  if ('error' in answer) return failed(answer.error);
  return answer.isEmpty ? undefined : wait('Deleting', 'The stored files are being deleted.', { recheckAfterMs: 100 });
}

/** The finalizer of a SupabaseArchive. */
export async function deleteArchive(
  archive: SupabaseArchive,
  run: ArchiveRun,
  operator: OperatorContext,
): Promise<Outcome> {
  const { store } = archive.spec;
  if (await isKindRemoved(run.client, SupabaseArchive)) {
    await annotateHolder(run.client, store, retainedAnnotation, 'true');
    return done();
  }
  const reader = operator.instances.list().find(({ status }) => {
    const { location, completed } = status?.database?.restore ?? {};
    return location === locationOf(store) && !completed;
  });
  if (reader) return wait('InUse', `SupabaseInstance ${reader.metadata.name} is being restored from this archive.`);
  const erasing = run.status.erased ? undefined : await erase(archive, run, operator);
  if (erasing) return erasing;
  await run.checkpoint('ReleaseStore', { erased: true });
  await run.prune(...serverKinds);
  await run.client.delete(kinds.Secret, { namespace: store.namespace, name: serverNameOf(archive.spec) });
  await releaseStore(run, operator, store);
  return done();
}
