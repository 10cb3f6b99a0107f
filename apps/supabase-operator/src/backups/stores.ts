import { hash, scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import {
  isOutcome,
  kinds,
  wait,
  type KubeClient,
  type KubeObject,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import type { S3Bucket } from '../api/backup-fields.ts';
import { bytesOf, type KeyRef } from '../api/fields.ts';
import type { Store, SupabaseBackup } from '../api/supabase-backup.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import { filesVolume } from '../services/storage.ts';
import { isEnabled, managedBy, type Layout } from '../stack/layout.ts';
import { volumeSize } from '../stack/member-names.ts';
import { claimManifest } from '../volumes/claim-manifest.ts';
import { growClaim } from '../volumes/grow-claims.ts';
import { discardIfMisrequested, withRequestNoted } from '../volumes/unbound-claims.ts';
import { emptyAnnotation } from './release-store.ts';
import { defaultCount } from './schedule.ts';

export const withoutOuterSlashes = (path: string): string => path.replace(/^\/|\/$/g, '');

export function locationOf({ namespace, claim, bucket, path }: Store): string {
  return claim === undefined ? `s3://${bucket ?? ''}/${path}` : `pvc://${namespace}/${claim}/${path}`;
}

/** A folder on the instance's backup volume, or under its prefix in its bucket. */
export function storeAt({ spec, metadata: { uid } }: SupabaseInstance, namespace: string, path: string): Store {
  const s3 = spec.backup?.s3;
  if (!s3) return { namespace, claim: `backups-${uid}`, path };
  const secret = `bucket-${uid}-${hash('sha256', JSON.stringify([s3.endpoint, s3.bucket])).slice(0, 8)}`;
  return {
    namespace,
    secret,
    bucket: s3.bucket,
    path: withoutOuterSlashes(`${withoutOuterSlashes(s3.prefix ?? '')}/${path}`),
  };
}

/** Where a backup goes. Names can be used again, and must not then write over a copy, so each goes with a uid. */
export function storeFor(instance: SupabaseInstance, namespace: string, { metadata }: SupabaseBackup): Store {
  return storeAt(
    instance,
    namespace,
    `${instance.metadata.uid}/${metadata.name.slice(0, 200)}-${metadata.uid.slice(0, 8)}`,
  );
}

/** The variables that open a bucket to rclone, which is never left to look for an identity of the node's. */
export async function bucketAccess<T extends KubeObject>(
  run: Run<T>,
  { references: { secrets } }: OperatorContext,
  namespace: string,
  s3: S3Bucket,
): Promise<Record<string, string> | Outcome> {
  const id = await secrets.key(run, namespace, s3.accessKeyIdSecretRef);
  if (isOutcome(id)) return id;
  const secret = await secrets.key(run, namespace, s3.secretAccessKeySecretRef);
  if (isOutcome(secret)) return secret;
  return {
    RCLONE_CONFIG_STORE_TYPE: 's3',
    RCLONE_CONFIG_STORE_PROVIDER: s3.endpoint ? 'Other' : 'AWS',
    RCLONE_CONFIG_STORE_ENDPOINT: s3.endpoint ?? '',
    RCLONE_CONFIG_STORE_REGION: s3.region ?? 'us-east-1',
    RCLONE_CONFIG_STORE_ENV_AUTH: 'false',
    RCLONE_CONFIG_STORE_NO_CHECK_BUCKET: 'true',
    RCLONE_CONFIG_STORE_ACCESS_KEY_ID: id,
    RCLONE_CONFIG_STORE_SECRET_ACCESS_KEY: secret,
  };
}

/** What is encrypted with in place of the key itself, which may have several lines where a program reads only one. */
export async function passphraseOf<T extends KubeObject>(
  run: Run<T>,
  { references: { secrets } }: OperatorContext,
  namespace: string,
  keyRef: KeyRef,
): Promise<string | Outcome> {
  const key = await secrets.key(run, namespace, keyRef);
  return isOutcome(key) ? key : hash('sha256', key);
}

/** A guess at the key costs as much to try against this as against the backup itself. */
export async function keyIdOf(passphrase: string, { metadata }: SupabaseBackup): Promise<string> {
  return (await promisify<string, string, number, Buffer>(scrypt)(passphrase, metadata.uid, 4)).toString('hex');
}

/** It has no owner: nothing that the operator does deletes it. */
export async function ensureNamespace(client: KubeClient, name: string): Promise<void> {
  if (!(await client.find(kinds.Namespace, { name })))
    await client.apply(kinds.Namespace, { metadata: { name, labels: managedBy } });
}

interface Target {
  instance: SupabaseInstance;
  layout: Layout;
  store: Store;
}

/** Room for the dumps that are kept and the next, each a quarter of a full volume, for the archive, and for Storage's files. */
function defaultSize({ instance, layout }: Target): number {
  const { storage } = layout.components;
  const dumps = Math.max(2, Math.ceil(((instance.spec.backup?.retention?.count ?? defaultCount) + 1) / 4));
  const files =
    isEnabled(layout.components, 'storage') && !storage.s3
      ? bytesOf(filesVolume({ ...layout, adopted: undefined }).claim.size)
      : 0;
  return (dumps + 2) * bytesOf(volumeSize(layout.components.database)) + files;
}

/** Makes the PersistentVolumeClaim of a store that has one, grows it, or replaces it if it was requested wrongly. */
export async function reconcileVolume<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  target: Target,
): Promise<Outcome | undefined> {
  const {
    instance,
    layout,
    store: { namespace, claim: name },
  } = target;
  if (name === undefined) return undefined;
  const { volume } = instance.spec.backup ?? {};
  const wanted = { ...volume, name, size: volume?.size ?? defaultSize(target) };
  const manifest = claimManifest({ names: { ...layout.names, namespace } }, layout.names.labels, wanted);
  const live = await run.client.find(kinds.PersistentVolumeClaim, { namespace, name });
  if (!live) {
    const { metadata, ...claim } = withRequestNoted(manifest, undefined);
    const annotations = { ...metadata.annotations, [emptyAnnotation]: 'true' };
    await run.client.apply(kinds.PersistentVolumeClaim, { ...claim, metadata: { ...metadata, annotations } });
  } else if (await discardIfMisrequested(run.client, live, manifest)) {
    const message = `PersistentVolumeClaim ${namespace}/${name} was never bound, and is being replaced.`;
    return wait('ReplacingVolume', message, { recheckAfterMs: 1000 });
  } else {
    await growClaim(run, operator, live, wanted);
  }
  return undefined;
}

/** Makes the volume, or the copy of the bucket's credentials, that all backups of an instance share and that outlives it. */
export async function openStore<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  target: Target,
): Promise<Outcome | undefined> {
  const { instance, layout, store } = target;
  const { namespace, secret } = store;
  const s3 = instance.spec.backup?.s3;
  await ensureNamespace(run.client, namespace);
  if (secret !== undefined && s3) {
    const stringData = await bucketAccess(run, operator, layout.names.namespace, s3);
    if (isOutcome(stringData)) return stringData;
    await run.client.apply(kinds.Secret, {
      metadata: { namespace, name: secret, labels: layout.names.labels },
      stringData,
    });
  }
  return reconcileVolume(run, operator, target);
}
