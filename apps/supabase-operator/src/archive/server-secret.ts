import { randomBytes } from 'node:crypto';
import { proxyEnvironment, type ProxySettings } from '@trimtab/controller-host';
import { isOutcome, type KubeObject, type Outcome, type Run, type SecretData } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { S3Bucket } from '../api/backup-fields.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Settings } from '../settings.ts';
import { pgbackrestConf, serverPort, type Access } from './access.ts';

export const folderPath = '/store';

const bucketSchema = z.object({
  endpoint: z.string(),
  name: z.string(),
  region: z.string(),
  accessKeyId: z.string(),
  secretAccessKey: z.string(),
});

/** pod-files/repository_server.py reads this. */
const settingsSchema = z.object({
  root: z.string(),
  port: z.int(),
  readOnly: z.boolean(),
  /** For the project's pods. */
  key: z.string(),
  operatorKey: z.string(),
  folder: z.string(),
  bucket: bucketSchema.optional(),
  proxies: z.record(z.string(), z.string()),
  /** Only the operator reads this. */
  chosenFor: z.string().optional(),
});

export type Bucket = z.infer<typeof bucketSchema>;

/** What the Secret of a repository server holds. */
export interface ServerSecret {
  settings: z.infer<typeof settingsSchema>;
  passphrase: string | undefined;
  /** What the server stores as the archive's file `project`. */
  project: string;
}

/** The entries that are erased once nothing is added to an archive, so that they do not outlive the project's own copy. */
export const confidentialEntries = ['passphrase', 'pgbackrest.conf', 'project'];

export function readServerSecret(secret: SecretData | undefined): ServerSecret | undefined {
  const { 'server.json': settings, passphrase, project = '' } = secret?.texts() ?? {};
  return settings === undefined
    ? undefined
    : { settings: settingsSchema.parse(JSON.parse(settings)), passphrase, project };
}

export function accessTo(host: string, { settings: { root, key }, passphrase }: ServerSecret): Access {
  return { host, port: serverPort, root, key, passphrase };
}

export function entriesOf(secret: ServerSecret): Record<string, string> {
  const { settings, passphrase, project } = secret;
  return {
    'server.json': JSON.stringify(settingsSchema.parse(settings)),
    'pgbackrest.conf': pgbackrestConf(accessTo('127.0.0.1', secret)),
    ...(project !== '' && { project }),
    ...(passphrase !== undefined && { passphrase }),
  };
}

const endpointOf = ({ endpoint, region = 'us-east-1' }: S3Bucket): string =>
  endpoint ?? `https://s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;

export async function readBucket<T extends KubeObject>(
  run: Run<T>,
  { references: { secrets } }: OperatorContext,
  namespace: string,
  s3: S3Bucket,
): Promise<Bucket | Outcome> {
  const accessKeyId = await secrets.key(run, namespace, s3.accessKeyIdSecretRef);
  if (isOutcome(accessKeyId)) return accessKeyId;
  const secretAccessKey = await secrets.key(run, namespace, s3.secretAccessKeySecretRef);
  if (isOutcome(secretAccessKey)) return secretAccessKey;
  return { endpoint: endpointOf(s3), name: s3.bucket, region: s3.region ?? 'us-east-1', accessKeyId, secretAccessKey };
}

const newKey = (): string => randomBytes(24).toString('hex');

/** The settings of a server of the folder `root`, which keeps the keys of `earlier`. */
export async function serverSettings(
  settings: Settings & ProxySettings,
  wanted: Pick<ServerSecret['settings'], 'root' | 'readOnly' | 'bucket' | 'chosenFor'>,
  earlier: ServerSecret | undefined,
): Promise<ServerSecret['settings']> {
  const { key = newKey(), operatorKey = newKey() } = earlier?.settings ?? {};
  const variables = wanted.bucket ? await proxyEnvironment(settings, wanted.bucket.endpoint) : {};
  const proxies = Object.entries(variables).map(([name, value]) => [name.replace('_proxy', ''), value] as const);
  return settingsSchema.parse({
    ...wanted,
    port: serverPort,
    key,
    operatorKey,
    folder: folderPath,
    proxies: Object.fromEntries(proxies),
  });
}
