// Which archive `database.restoreFrom` means.
import { isFailing, isOutcome, retry, stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { S3Bucket } from '../api/backup-fields.ts';
import type { KeyRef } from '../api/fields.ts';
import { projectRefOf } from '../api/project-labels.ts';
import type { SupabaseArchive } from '../api/supabase-archive.ts';
import type { Store } from '../api/supabase-backup.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import { locationOf, passphraseOf, withoutOuterSlashes } from '../backups/stores.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf } from '../stack/layout.ts';
import { isEnabled, secretOf } from './archives.ts';
import { archivesFolder, foldersAt, isArchiveFolder, isEncrypted } from './folders.ts';
import { openReader, readerSecret, type Opening } from './reader.ts';
import { askServer } from './requests.ts';
import { readBucket } from './server-secret.ts';

export interface ArchiveSource extends Opening {
  /** Absent for one that only a bucket or a volume knows of. */
  archive?: SupabaseArchive;
}

export function restoresFromArchive({ database }: InstanceSpec): boolean {
  const { instance, s3, volume } = database?.restoreFrom ?? {};
  return instance !== undefined || isArchiveFolder((s3 ?? volume)?.path ?? '');
}

/** The operator has the passphrase only of an archive that is still written to. */
async function withPassphrase(
  { instance: { spec }, run, operator }: InstanceContext,
  source: Omit<ArchiveSource, 'passphrase'>,
  known?: string,
  keyRef = spec.database?.restoreFrom?.encryptionKeySecretRef ?? spec.backup?.encryptionKeySecretRef,
): Promise<ArchiveSource | Outcome> {
  if (known !== undefined || !isEncrypted(source.store.path)) return { ...source, passphrase: known };
  if (!keyRef) {
    const remedy = 'Name its key in database.restoreFrom.encryptionKeySecretRef';
    return stalled('EncryptionKeyMissing', `${locationOf(source.store)} is encrypted. ${remedy}.`);
  }
  const passphrase = await passphraseOf(run, operator, namesOf(spec).namespace, keyRef);
  return isOutcome(passphrase) ? passphrase : { ...source, passphrase };
}

export async function openingOf(
  context: InstanceContext,
  archive: SupabaseArchive,
  keyRef?: KeyRef,
): Promise<ArchiveSource | Outcome> {
  const secret = await secretOf(context.run, context.operator, archive);
  if (!secret) return retry('ArchiveNotReadable', `The Secret of SupabaseArchive ${archive.metadata.name} is missing.`);
  return withPassphrase(
    context,
    { archive, store: archive.spec.store, bucket: secret.settings.bucket },
    secret.passphrase,
    keyRef,
  );
}

/** A folder in a bucket that the instance's own Secrets open, or on a volume. */
export async function openingAt(
  context: InstanceContext,
  place: { s3?: S3Bucket | undefined; claim?: string | undefined },
  path: string,
): Promise<ArchiveSource | Outcome> {
  const { instance, run, operator } = context;
  const { s3, claim } = place;
  const store: Store = {
    namespace: operator.settings.BACKUP_NAMESPACE,
    claim,
    bucket: s3?.bucket,
    path: withoutOuterSlashes(path),
  };
  const bucket = s3 && (await readBucket(run, operator, namesOf(instance.spec).namespace, s3));
  return isOutcome(bucket) ? bucket : withPassphrase(context, { store, bucket });
}

/** The reader first lists the folder of all archives of that name, and is then moved into one. */
async function seekInBucket(
  context: InstanceContext,
  s3: S3Bucket & { prefix?: string | undefined },
  name: string,
  time: string | undefined,
): Promise<ArchiveSource | Outcome> {
  const folder = archivesFolder(s3.prefix, name);
  const chosenFor = time ?? 'latest';
  const open = async (path: string): Promise<ArchiveSource | Outcome> => {
    const found = await openingAt(context, { s3 }, path);
    return isOutcome(found) ? found : { ...found, chosenFor };
  };
  const earlier = readerSecret(context)?.settings;
  if (earlier?.chosenFor === chosenFor && earlier.root.startsWith(`${folder}/`)) return open(earlier.root);
  const opening = await openingAt(context, { s3 }, folder);
  const reader = isOutcome(opening) ? opening : await openReader(context, opening);
  if (isOutcome(reader)) return reader;
  const listing = await askServer(reader, '/folders', z.object({ folders: z.array(z.string()) }));
  if ('error' in listing) return retry('ArchiveNotReadable', listing.error);
  const paths = foldersAt(listing.folders, time);
  // The newest may be what a rehearsal of this very restore has left.
  if (paths.length > 1) {
    const remedy = `Give restoreFrom.s3 in place of restoreFrom.instance, with one of these as its path: ${paths.slice(-10).join(', ')}`;
    return stalled(
      'ArchiveAmbiguous',
      `The bucket has archives of several instances that were named ${name}. ${remedy}.`,
    );
  }
  if (paths[0] !== undefined) return open(paths[0]);
  return retry(
    'ArchiveNotFound',
    `There is no archive of ${name} in this cluster, nor in s3://${s3.bucket}/${folder}.`,
  );
}

/** The newest that has the time. If none has, the newest that has any can tell its window. */
function archiveAt(archives: SupabaseArchive[], time: string | undefined): SupabaseArchive | undefined {
  const target = Date.parse(time ?? '');
  const hasTime = ({ status }: SupabaseArchive): boolean =>
    (status?.windows ?? []).some(
      ({ from, until }) =>
        Date.parse(from) - 1000 < target && (until === undefined || target < Date.parse(until) + 1000),
    );
  return archives.findLast(hasTime) ?? archives.findLast(({ status }) => status?.windows?.length || !status?.closedAt);
}

async function seekByName(
  context: InstanceContext,
  name: string,
  time: string | undefined,
): Promise<ArchiveSource | Outcome> {
  const { instance, run, operator } = context;
  const live = name === instance.metadata.name ? undefined : run.read(operator.instances, { name });
  // An earlier instance of that name may have been someone else's, so a team gets only the archives of this one.
  const team = projectRefOf(instance)?.namespace;
  if (team !== undefined && (!live || projectRefOf(live)?.namespace !== team))
    return retry('ArchiveNotFound', `The project to copy is no longer in the namespace ${team}.`);
  const isAllowed = (uid: string): boolean =>
    team === undefined ? uid !== instance.metadata.uid : uid === live?.metadata.uid;
  const others = operator
    .archivesOf(name)
    .filter(({ metadata, spec }) => isAllowed(spec.instanceRef.uid) && !metadata.deletionTimestamp);
  const chosen = archiveAt(others, time);
  const archive = chosen && run.read(operator.archives, chosen.metadata);
  if (archive?.status?.windows?.length) return openingOf(context, archive);
  const isYoung = live && !archive && isEnabled(live) && !live.spec.database?.external && !isFailing(live);
  if (isYoung || (archive?.spec.mode === 'Archiving' && !isFailing(archive)))
    return wait('AwaitingBaseBackup', `The first base backup of ${name} has not ended yet.`);
  if (live)
    return retry(
      'ArchiveNotFound',
      `${name} has no base backup. See its condition Archiving, or restore a SupabaseBackup.`,
    );
  const s3 = instance.spec.backup?.s3;
  if (s3) return seekInBucket(context, s3, name, time);
  return retry(
    'ArchiveNotFound',
    `There is no archive of ${name} in this cluster. To seek it in a bucket, give that as backup.s3.`,
  );
}

export function findArchive(context: InstanceContext): Promise<ArchiveSource | Outcome> {
  const { instance: name, time, s3, volume } = context.instance.spec.database?.restoreFrom ?? {};
  if (name !== undefined) return seekByName(context, name, time);
  return openingAt(context, { s3, claim: volume?.claim }, (s3 ?? volume)?.path ?? '');
}
