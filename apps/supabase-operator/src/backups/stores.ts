import { hash } from 'node:crypto';
import { kinds, OutcomeError, wait, type KubeClient, type Run } from '@trimtab/reconcile-kit';
import type { S3Bucket } from '../api/backup-fields.ts';
import { bytesOf, type KeyRef } from '../api/fields.ts';
import type { Store, SupabaseBackup } from '../api/supabase-backup.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import { decodeSecret } from '../operator/references.ts';
import { managedBy, type Layout } from '../stack/layout.ts';
import { volumeSize } from '../stack/member-names.ts';
import { claimManifest } from '../volumes/claim-manifest.ts';
import { growClaim } from '../volumes/grow-claims.ts';
import { discardIfMisrequested, withRequestNoted } from '../volumes/unbound-claims.ts';
import { defaultCount } from './schedule.ts';

export const withoutOuterSlashes = (path: string): string => path.replace(/^\/|\/$/g, '');

export function locationOf({ namespace, claim, bucket, path }: Store): string {
  return claim === undefined ? `s3://${bucket ?? ''}/${path}` : `pvc://${namespace}/${claim}/${path}`;
}

/** Where a backup goes. Names can be used again, and must not then write over a copy, so each goes with a uid. */
export function storeFor(
  { spec, metadata: { uid } }: SupabaseInstance,
  namespace: string,
  { metadata }: SupabaseBackup,
): Store {
  const backup = `${metadata.name.slice(0, 200)}-${metadata.uid.slice(0, 8)}`;
  const s3 = spec.backup?.s3;
  if (!s3) return { namespace, claim: `backups-${uid}`, path: `${uid}/${backup}` };
  const secret = `bucket-${uid}-${hash('sha256', JSON.stringify([s3.endpoint, s3.bucket])).slice(0, 8)}`;
  return {
    namespace,
    secret,
    bucket: s3.bucket,
    path: withoutOuterSlashes(`${withoutOuterSlashes(s3.prefix ?? '')}/${uid}/${backup}`),
  };
}

/** The variables that open a bucket to rclone, which is never left to look for an identity of the node's. */
export async function bucketAccess(
  client: KubeClient,
  namespace: string,
  s3: S3Bucket,
): Promise<Record<string, string>> {
  const read = async ({ name, key }: KeyRef): Promise<string> => {
    const value = decodeSecret((await client.find(kinds.Secret, { namespace, name })) ?? {})[key]?.trim();
    if (value) return value;
    const message = `The bucket needs Secret ${namespace}/${name} with the key ${key}.`;
    throw new OutcomeError(wait('ReferenceNotFound', message, { recheckAfterMs: 5000 }));
  };
  return {
    RCLONE_CONFIG_STORE_TYPE: 's3',
    RCLONE_CONFIG_STORE_PROVIDER: s3.endpoint ? 'Other' : 'AWS',
    RCLONE_CONFIG_STORE_ENDPOINT: s3.endpoint ?? '',
    RCLONE_CONFIG_STORE_REGION: s3.region ?? 'us-east-1',
    RCLONE_CONFIG_STORE_ENV_AUTH: 'false',
    RCLONE_CONFIG_STORE_NO_CHECK_BUCKET: 'true',
    RCLONE_CONFIG_STORE_ACCESS_KEY_ID: await read(s3.accessKeyIdSecretRef),
    RCLONE_CONFIG_STORE_SECRET_ACCESS_KEY: await read(s3.secretAccessKeySecretRef),
  };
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

/** Makes the PersistentVolumeClaim of a store that has one, grows it, or replaces it if it was requested wrongly. */
export async function reconcileVolume(
  run: Run<SupabaseBackup>,
  operator: OperatorContext,
  { instance, layout, store: { namespace, claim: name } }: Target,
): Promise<void> {
  if (name === undefined) return;
  const { volume, retention } = instance.spec.backup ?? {};
  // Room for those that are kept and the next, each taken to be a quarter of a full volume.
  const volumes = Math.max(2, Math.ceil(((retention?.count ?? defaultCount) + 1) / 4));
  const wanted = { ...volume, name, size: volume?.size ?? volumes * bytesOf(volumeSize(layout.components.database)) };
  const manifest = claimManifest({ names: { ...layout.names, namespace } }, layout.names.labels, wanted);
  const live = await run.client.find(kinds.PersistentVolumeClaim, { namespace, name });
  if (!live) {
    await run.client.apply(kinds.PersistentVolumeClaim, withRequestNoted(manifest, undefined));
  } else if (await discardIfMisrequested(run.client, live, manifest)) {
    const message = `PersistentVolumeClaim ${namespace}/${name} was never bound, and is being replaced.`;
    throw new OutcomeError(wait('ReplacingVolume', message, { recheckAfterMs: 1000 }));
  } else {
    await growClaim(run, operator, live, wanted);
  }
}

/** Makes the volume, or the copy of the bucket's credentials, that all backups of an instance share and that outlives it. */
export async function openStore(run: Run<SupabaseBackup>, operator: OperatorContext, target: Target): Promise<void> {
  const { client } = run;
  const { instance, layout, store } = target;
  const { namespace, secret } = store;
  const s3 = instance.spec.backup?.s3;
  await ensureNamespace(client, namespace);
  if (secret !== undefined && s3) {
    const stringData = await bucketAccess(client, layout.names.namespace, s3);
    await client.apply(kinds.Secret, {
      metadata: { namespace, name: secret, labels: layout.names.labels },
      stringData,
    });
  }
  await reconcileVolume(run, operator, target);
}
