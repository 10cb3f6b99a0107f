// An instance's key: the user's own, or one that is generated and may rotate.
import { randomBytes } from 'node:crypto';
import { durationMs, isOutcome, kinds, timestamp, wait } from '@trimtab/reconcile-kit';
import type { ObjectOf, Outcome, Run, SecretReader } from '@trimtab/reconcile-kit';
import { GROUP } from '@trimtab/zone-data/specs';
import { keyAlgorithms, type RndcKey } from '../api/server-settings.ts';
import type { Instance } from '../api/servers.ts';
import { invalidSpec, type InstanceSettings } from './instance-settings.ts';
import { keyStatement, RNDC_KEY_NAME } from './named-conf.ts';
import { childMetadata, KEYRING_SUFFIX } from './workload.ts';

export type Secret = ObjectOf<typeof kinds.Secret>;

export interface Key {
  readonly algorithm: string;
  readonly secret: Buffer;
  /** The time until its rotation. */
  readonly recheckAfterMs?: number | undefined;
}

interface GeneratedKey extends Key {
  readonly createdAt: number;
  readonly rotationCount: number;
}

const DEFAULT_ALGORITHM = 'hmac-sha256';
const MIN_KEY_BYTES = 16;
const HOUR_MS = 3_600_000;
const CREATED_AT = `${GROUP}/rndc-created-at`;
const ROTATE_AT = `${GROUP}/rndc-rotate-at`;
const ROTATION_COUNT = `${GROUP}/rndc-rotation-count`;

export function entryOf({ data }: { data?: Record<string, string> | undefined }, name: string): string | undefined {
  const encoded = data && Object.hasOwn(data, name) ? data[name] : undefined;
  return encoded === undefined ? undefined : Buffer.from(encoded, 'base64').toString();
}

function decodeKey(text: string | undefined): Buffer | undefined {
  const base64 = text?.replaceAll(/\s/g, '') ?? '';
  const secret = Buffer.from(base64, 'base64');
  return /^[A-Za-z0-9+/]{1,700}={0,2}$/.test(base64) && secret.length >= MIN_KEY_BYTES ? secret : undefined;
}

function lifetimeMs({ autoRotate, rotateAfter = '720h' }: RndcKey): number | undefined | Outcome {
  if (!autoRotate) return undefined;
  const lifetime = durationMs(rotateAfter);
  if (lifetime >= HOUR_MS && lifetime <= 8760 * HOUR_MS) return lifetime;
  return invalidSpec(`rndcKey.rotateAfter: ${rotateAfter} is not from 1h to 8760h`);
}

/** The stored key while it is sound, of the wanted algorithm and not due; otherwise a new one. */
function keepOrRotate(
  stored: Secret | undefined,
  algorithm: string,
  lifetime: number | undefined,
  now: number,
): GeneratedKey {
  const fresh = { algorithm, secret: randomBytes(32), createdAt: now };
  if (!stored) return { ...fresh, rotationCount: 0 };
  const { annotations = {}, creationTimestamp } = stored.metadata;
  const createdAt = Date.parse(annotations[CREATED_AT] ?? '') || Date.parse(creationTimestamp);
  const rotationCount = Number.parseInt(annotations[ROTATION_COUNT] ?? '') || 0;
  const secret = entryOf(stored, 'algorithm') === algorithm ? decodeKey(entryOf(stored, 'secret')) : undefined;
  const isDue = lifetime !== undefined && now >= createdAt + lifetime;
  return secret && !isDue
    ? { algorithm, secret, createdAt, rotationCount }
    : { ...fresh, rotationCount: rotationCount + 1 };
}

async function referencedKey(
  ref: NonNullable<RndcKey['secretRef']>,
  namespace: string,
  run: Run<Instance>,
  secrets: SecretReader,
): Promise<Key | Outcome> {
  const { name, algorithm = DEFAULT_ALGORITHM, secretKey: key = 'secret' } = ref;
  const text = await secrets.key(run, namespace, { name, key });
  const secret = isOutcome(text) ? undefined : decodeKey(text);
  if (secret) return { algorithm, secret };
  const problem = isOutcome(text) ? text.message : `the Secret ${namespace}/${name} holds no usable key`;
  return wait('KeyNotFound', `${problem}. Its entry "${key}" must be ${MIN_KEY_BYTES} bytes or more, in base64`);
}

/** Returns the instance's key, after creating, repairing or rotating its Secret if that is ours. */
export async function ensureRndcKey(
  settings: InstanceSettings,
  run: Run<Instance>,
  secrets: SecretReader,
): Promise<Key | Outcome> {
  const { secretRef, secret: template } = settings.rndcKey;
  if (secretRef) {
    run.status.rndcKeyRotation = undefined;
    return referencedKey(secretRef, settings.namespace, run, secrets);
  }
  const given = (name: string): string | undefined =>
    template && (template.stringData?.[name] ?? entryOf(template, name));
  const algorithm = given('algorithm')?.trim() ?? settings.rndcKey.algorithm ?? DEFAULT_ALGORITHM;
  const inline = decodeKey(given('secret'));
  if (!keyAlgorithms.includes(algorithm))
    return invalidSpec(`rndcKey.secret: the algorithm must be one of ${keyAlgorithms.join(', ')}`);
  if (given('secret') !== undefined && !inline)
    return invalidSpec(`rndcKey.secret: the key must be ${MIN_KEY_BYTES} bytes or more, in base64`);

  // Of the other types, one would have Kubernetes put any service account's token into the Secret.
  if ((template?.type ?? 'Opaque') !== 'Opaque') return invalidSpec('rndcKey.secret: the type must be Opaque');

  const standard = childMetadata(settings, '-rndc-key');
  const name = template?.metadata.name ?? standard.name;
  if (name === settings.name + KEYRING_SUFFIX) return invalidSpec(`rndcKey.secret: the name ${name} is reserved`);
  const lifetime = inline ? undefined : lifetimeMs(settings.rndcKey);
  if (isOutcome(lifetime)) return lifetime;
  const now = run.now().getTime();
  // Past the cache if need be: a Secret that lost its label, or that bindy made, still holds the key.
  const stored =
    run.child(kinds.Secret, { name }) ?? (await run.client.find(kinds.Secret, { namespace: settings.namespace, name }));
  const { rotationCount, ...key } = keepOrRotate(stored, algorithm, lifetime, now);
  const secret = inline ?? key.secret;
  const createdAt = timestamp(key.createdAt);
  const rotateAt = lifetime === undefined ? undefined : timestamp(key.createdAt + lifetime);
  const history = {
    [CREATED_AT]: createdAt,
    [ROTATION_COUNT]: String(rotationCount),
    ...(rotateAt && { [ROTATE_AT]: rotateAt }),
  };
  await run.apply(kinds.Secret, {
    metadata: {
      name,
      labels: { ...template?.metadata.labels, ...standard.labels },
      annotations: { ...template?.metadata.annotations, ...history },
    },
    type: 'Opaque',
    data: template?.data,
    stringData: {
      ...template?.stringData,
      'key-name': given('key-name') ?? RNDC_KEY_NAME,
      algorithm,
      secret: secret.toString('base64'),
      'rndc.key': keyStatement(RNDC_KEY_NAME, algorithm, secret),
    },
  });
  run.status.rndcKeyRotation = {
    createdAt,
    rotateAt,
    rotationCount,
    lastRotatedAt: rotationCount > 0 ? createdAt : undefined,
  };
  return { algorithm, secret, recheckAfterMs: rotateAt === undefined ? undefined : Date.parse(rotateAt) - now };
}
