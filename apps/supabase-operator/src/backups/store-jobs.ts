import { proxyEnvironment, type ProxySettings } from '@trimtab/controller-host';
import { kinds, SecretData, type KubeClient } from '@trimtab/reconcile-kit';
import type { Store } from '../api/supabase-backup.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Settings } from '../settings.ts';
import { besideClaim } from '../volumes/beside-claim.ts';
import { accessSecretOf, type BackupJob, type JobStep } from './job-manifest.ts';

/** One backup's folder, and what opens it. */
export interface StoredCopy {
  store: Store;
  /** For a bucket that has no Secret in the backup namespace. */
  credentials?: Record<string, string>;
  passphrase?: string | undefined;
}

/** The parts of a Job that works on a stored copy. No step sees any other folder of the store. */
export interface StoreJob {
  job: Omit<BackupJob, 'steps'>;
  /** Whether the copy passes through scratch space, where only rclone can bring it. */
  isStaged: boolean;
  /** For a step in the operator's own image. It alone gets the bucket's credentials, the proxy's and the passphrase. */
  rclone: Pick<JobStep, 'image' | 'env' | 'secrets' | 'mounts'>;
  /** For a step in an image that the project chose. It sees the plain files. */
  postgres: Required<Pick<JobStep, 'env' | 'mounts'>>;
}

export const folderPath = '/backup';
const storePath = '/store';

export const staging = { volume: { name: 'staging', emptyDir: {} }, mount: { name: 'staging', mountPath: folderPath } };

/** The variables with which rclone uses the operator's proxy, if there is one and the store is a bucket. */
async function proxyOf(
  client: KubeClient,
  settings: Settings & ProxySettings,
  { store: { namespace, secret, bucket }, credentials }: StoredCopy,
): Promise<Record<string, string>> {
  if (bucket === undefined || Object.keys(await proxyEnvironment(settings)).length === 0) return {};
  const stored = secret === undefined ? undefined : await client.find(kinds.Secret, { namespace, name: secret });
  const access = stored ? new SecretData(stored).texts() : credentials;
  return proxyEnvironment(settings, access?.RCLONE_CONFIG_STORE_ENDPOINT);
}

export async function storeJob(
  client: KubeClient,
  operator: OperatorContext,
  copy: StoredCopy,
  { name, labels, readOnly }: Pick<BackupJob, 'name' | 'labels'> & { readOnly: boolean },
): Promise<StoreJob> {
  const { store, credentials, passphrase } = copy;
  const { namespace, claim, secret, bucket = '', path } = store;
  const { labels: claimLabels, affinity } = besideClaim(claim);
  const isStaged = claim === undefined || passphrase !== undefined;
  const inVolume = claim === undefined ? [] : [{ name: 'store', mountPath: storePath, subPath: path, readOnly }];
  return {
    job: {
      name,
      namespace,
      labels: { ...labels, ...claimLabels },
      access: { ...credentials, ...(await proxyOf(client, operator.settings, copy)), PASSPHRASE: passphrase ?? '' },
      volumes: [
        staging.volume,
        ...(claim === undefined ? [] : [{ name: 'store', persistentVolumeClaim: { claimName: claim } }]),
      ],
      placement: { affinity },
    },
    isStaged,
    rclone: {
      image: operator.settings.BACKUP_S3_IMAGE,
      env: { FOLDER: folderPath, REMOTE: claim === undefined ? `store:${bucket}/${path}` : storePath },
      secrets: [...(secret === undefined ? [] : [secret]), accessSecretOf(name)],
      mounts: [staging.mount, ...inVolume],
    },
    postgres: {
      env: { FOLDER: folderPath },
      mounts: isStaged ? [staging.mount] : inVolume.map((mount) => ({ ...mount, mountPath: folderPath })),
    },
  };
}
