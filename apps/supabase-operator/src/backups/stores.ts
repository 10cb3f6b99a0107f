import { hash } from 'node:crypto';
import { kinds, OutcomeError, wait, type KubeClient, type Run } from '@trimtab/reconcile-kit';
import type { S3Bucket } from '../api/backup-fields.ts';
import { bytesOf, type KeyRef } from '../api/fields.ts';
import type { Store, SupabaseBackup } from '../api/supabase-backup.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { volumeSize } from '../database/members.ts';
import { growClaim } from '../lifecycle/grow-claims.ts';
import { decodeSecret } from '../lifecycle/references.ts';
import type { OperatorContext } from '../lifecycle/operator-context.ts';
import { managedBy, type Layout } from '../stack/layout.ts';
import { claimManifest } from '../stack/render.ts';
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

/** Makes the volume, or the copy of the bucket's credentials, that all backups of an instance share and that outlives it. */
export async function openStore(
  run: Run<SupabaseBackup>,
  operator: OperatorContext,
  { instance, layout, store }: { instance: SupabaseInstance; layout: Layout; store: Store },
): Promise<void> {
  const { client } = run;
  const { namespace, claim, secret } = store;
  const { s3, volume, retention } = instance.spec.backup ?? {};
  await ensureNamespace(client, namespace);
  if (secret !== undefined && s3) {
    const stringData = await bucketAccess(client, layout.names.namespace, s3);
    await client.apply(kinds.Secret, {
      metadata: { namespace, name: secret, labels: layout.names.labels },
      stringData,
    });
  }
  if (claim === undefined) return;
  // Room for those that are kept and the next, each taken to be a quarter of a full volume.
  const volumes = Math.max(2, Math.ceil(((retention?.count ?? defaultCount) + 1) / 4));
  const wanted = { ...volume, name: claim, size: volume?.size ?? volumes * bytesOf(volumeSize(layout)) };
  const live = await client.find(kinds.PersistentVolumeClaim, { namespace, name: claim });
  if (live) await growClaim(run, operator, live, wanted);
  else
    await client.apply(
      kinds.PersistentVolumeClaim,
      claimManifest({ names: { ...layout.names, namespace } }, layout.names.labels, wanted),
    );
}
