// Once a database has been replaced, this finds the snapshots of Storage's files that go with its new data.
import { isOutcome, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { KeyRef } from '../api/fields.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { currentArchive } from '../archive/archives.ts';
import { openReader, readerAccess } from '../archive/reader.ts';
import { openingAt, openingOf, type ArchiveSource } from '../archive/sources.ts';
import { endFilesRestore, restoreFiles, type Snapshots } from '../backups/restore-files.ts';
import { snapshotFiles } from '../backups/snapshot-files.ts';
import { locationOf } from '../backups/stores.ts';
import type { InstanceContext } from '../operator/context.ts';
import { isEnabled } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';

type Found = Snapshots | Outcome | undefined;

/** Brings an instance's snapshots up to the present. If that fails, the comparison afterwards shows what it cost. */
async function snapshotNow(context: InstanceContext, of: SupabaseInstance, id: string): Promise<Outcome | undefined> {
  const job = of.spec.paused ? undefined : await snapshotFiles(context.run, context.operator, of, `present-${id}`);
  return job?.type === 'running'
    ? wait('RestoringFiles', job.detail, { recheckAfterMs: job.recheckAfterMs })
    : undefined;
}

async function taggedIn(
  context: InstanceContext,
  { names }: Project,
  source: ArchiveSource | Outcome,
  tag: string,
): Promise<Found> {
  const reader = isOutcome(source) ? source : await openReader(context, source);
  return isOutcome(reader) ? reader : { secret: readerAccess(names), tag };
}

/** By its status, and not by its manifest: the project's own image wrote that, and could name another's archive there. */
async function ofBackup(context: InstanceContext, project: Project, name: string, keyRef?: KeyRef): Promise<Found> {
  const { instance, operator } = context;
  const { metadata, status } = operator.backups.get({ name }) ?? {};
  const archive = operator.archives.list().find(({ spec }) => spec.store.path === status?.files?.archive);
  if (!metadata || !archive) return undefined;
  if (archive.metadata.uid === currentArchive(instance, operator)?.metadata.uid)
    return { secret: project.names.of('archive'), tag: metadata.uid };
  return taggedIn(context, project, await openingOf(context, archive, keyRef), metadata.uid);
}

async function forNewInstance(context: InstanceContext, project: Project): Promise<Found> {
  const { instance, operator } = context;
  const { backup, s3, volume } = instance.spec.database?.restoreFrom ?? {};
  const { plan, files, location } = project.state.restore ?? {};
  if (backup !== undefined) return ofBackup(context, project, backup);
  // The folder is opened with the spec's own credentials, so a manifest can name nothing that the spec could not.
  if (files && (s3 ?? volume))
    return taggedIn(context, project, await openingAt(context, { s3, claim: volume?.claim }, files.archive), files.tag);
  if (!plan) return undefined;
  const { spec } = operator.archives.list().find((archive) => locationOf(archive.spec.store) === location) ?? {};
  const source = spec && operator.instances.get({ name: spec.instanceRef.name });
  const isLive = source && source.metadata.uid === spec.instanceRef.uid && !source.metadata.deletionTimestamp;
  const securing = isLive ? await snapshotNow(context, source, instance.metadata.uid) : undefined;
  return securing ?? { secret: plan.secret, time: plan.time ?? instance.metadata.creationTimestamp };
}

async function forRestoreInPlace(context: InstanceContext, project: Project, id: string): Promise<Found> {
  const { instance, operator } = context;
  const restore = operator.restoresOf(instance).find(({ metadata }) => metadata.uid === id);
  const { time, encryptionKeySecretRef = instance.spec.backup?.encryptionKeySecretRef } = restore?.spec ?? {};
  const backup = restore?.status?.backupName;
  // A snapshot may have caught a file in the middle of its upload. This one has it whole, for when the restore is undone.
  const securing = await snapshotNow(context, instance, id);
  if (securing) return securing;
  if (backup !== undefined) return ofBackup(context, project, backup, encryptionKeySecretRef);
  return time === undefined ? undefined : { secret: project.names.of('archive'), time };
}

/** The restore of the database whose files are yet to follow, if any. */
export function restoreAwaitingFiles(
  { run }: InstanceContext,
  { state: { lastRestore } }: Project,
): string | undefined {
  const isAwaiting = lastRestore?.phase === 'Completed' && lastRestore.id !== run.status.backup?.restoredFiles?.id;
  return isAwaiting ? lastRestore.id : undefined;
}

/** Returns nothing once Storage's volume fits the database's last restore. Until then the services must stay stopped. */
export async function followRestoreWithFiles(context: InstanceContext, project: Project): Promise<Outcome | undefined> {
  const { instance, run } = context;
  const { components, paused } = project;
  const id = restoreAwaitingFiles(context, project);
  if (id === undefined || paused || instance.metadata.deletionTimestamp) return undefined;
  const hasNoRows = id === 'restoreFrom' && project.state.restore?.plan?.schemaOnly === true;
  if (!isEnabled(components, 'storage') || components.storage.s3 || hasNoRows) {
    // Otherwise, to switch Storage on later would restore files, and stop the services for that.
    run.status.backup = { ...run.status.backup, restoredFiles: { id } };
    return undefined;
  }
  const isInPlace = id !== 'restoreFrom';
  const found = await (isInPlace ? forRestoreInPlace(context, project, id) : forNewInstance(context, project));
  if (!isOutcome(found)) return restoreFiles(context, project, { id, isInPlace }, found);
  // A project that has clients does not stay down for an archive that cannot be opened.
  const needsPerson = found.type !== 'wait' || found.reason === 'SecretNotFound';
  return isInPlace && needsPerson ? endFilesRestore(context, { id, error: found.message }) : found;
}
