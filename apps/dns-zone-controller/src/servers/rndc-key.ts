// An instance's key: the user's own, or one that is generated and may rotate.
import { randomBytes } from 'node:crypto';
import { kinds, OutcomeError, wait, timestamp, type ObjectOf, type Run } from '@trimtab/reconcile-kit';
import { GROUP } from '../api/group.ts';
import { keyAlgorithms, type RndcKey } from '../api/server-settings.ts';
import type { Instance } from '../api/servers.ts';
import { invalidSpec, type InstanceSettings } from './instance-settings.ts';
import { keyStatement, RNDC_KEY_NAME } from './named-conf.ts';
import { childMetadata, KEYRING_SUFFIX } from './workload.ts';

export type Secret = ObjectOf<typeof kinds.Secret>;

export interface Key {
  readonly algorithm: string;
  readonly secret: Buffer;
  /** When to look at it again: at its rotation, or soon if it lies in a Secret that is not watched. */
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

function lifetimeMs({ autoRotate, rotateAfter = '720h' }: RndcKey): number | undefined {
  if (!autoRotate) return undefined;
  const hours = Number.parseInt(rotateAfter) * (rotateAfter.endsWith('w') ? 168 : rotateAfter.endsWith('d') ? 24 : 1);
  if (hours < 1 || hours > 8760) throw invalidSpec(`rndcKey.rotateAfter: ${rotateAfter} is not from 1h to 8760h`);
  return hours * HOUR_MS;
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
): Promise<Key> {
  const { name, algorithm = DEFAULT_ALGORITHM, secretKey = 'secret' } = ref;
  const found = await run.client.find(kinds.Secret, { namespace, name });
  const secret = found && decodeKey(entryOf(found, secretKey));
  if (secret) return { algorithm, secret, recheckAfterMs: 60_000 };
  const need = `the entry "${secretKey}", with a key of ${MIN_KEY_BYTES} bytes or more in base64`;
  throw new OutcomeError(
    wait('KeyNotFound', `Secret ${name} ${found ? 'lacks' : 'is missing. Create it with'} ${need}`),
  );
}

/** Returns the instance's key, after creating, repairing or rotating its Secret if that is ours. */
export async function ensureRndcKey(settings: InstanceSettings, run: Run<Instance>): Promise<Key> {
  const { secretRef, secret: template } = settings.rndcKey;
  if (secretRef) {
    run.status.rndcKeyRotation = undefined;
    return referencedKey(secretRef, settings.namespace, run);
  }
  const given = (name: string): string | undefined =>
    template && (template.stringData?.[name] ?? entryOf(template, name));
  const algorithm = given('algorithm')?.trim() ?? settings.rndcKey.algorithm ?? DEFAULT_ALGORITHM;
  const inline = decodeKey(given('secret'));
  if (!keyAlgorithms.includes(algorithm))
    throw invalidSpec(`rndcKey.secret: the algorithm must be one of ${keyAlgorithms.join(', ')}`);
  if (given('secret') !== undefined && !inline)
    throw invalidSpec(`rndcKey.secret: the key must be ${MIN_KEY_BYTES} bytes or more, in base64`);

  // Of the other types, one would have Kubernetes put any service account's token into the Secret.
  if ((template?.type ?? 'Opaque') !== 'Opaque') throw invalidSpec('rndcKey.secret: the type must be Opaque');

  const standard = childMetadata(settings, '-rndc-key');
  const name = template?.metadata.name ?? standard.name;
  if (name === settings.name + KEYRING_SUFFIX) throw invalidSpec(`rndcKey.secret: the name ${name} is reserved`);
  const lifetime = inline ? undefined : lifetimeMs(settings.rndcKey);
  // Past the cache if need be: a Secret that lost its label, or that bindy made, still holds the key.
  const stored =
    run.child(kinds.Secret, { name }) ?? (await run.client.find(kinds.Secret, { namespace: settings.namespace, name }));
  const { rotationCount, ...key } = keepOrRotate(stored, algorithm, lifetime, Date.now());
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
  return { algorithm, secret, recheckAfterMs: rotateAt === undefined ? undefined : Date.parse(rotateAt) - Date.now() };
}
