// The Secret that holds a zone's private keys. It has no owner, so that it outlives the zone, and is written only with its
// version as a guard, so that no key is ever overwritten.
import {
  durationMs,
  isOutcome,
  kinds,
  SecretData,
  stalled,
  timestamp,
  type Outcome,
  type Run,
  type SecretReader,
} from '@trimtab/reconcile-kit';
import { GROUP } from '@trimtab/zone-data/specs';
import type { SigningState } from '../api/dnssec.ts';
import type { Zone } from '../api/zone.ts';
import { generateKey, parseKey, toPem, type SigningKey } from './keys.ts';
import { canSign } from './plan.ts';

const KEYS_OF = `${GROUP}/dnssec-keys`;
/** These entries are about the newest key. */
const [CREATED_AT, ROLLOVER] = ['created-at', 'rollover'];

export interface Keys {
  /** The newest last. */
  readonly all: Stored['keys'];
  readonly nextRolloverAt?: number | undefined;
  /** What is wrong with the supplied key, or with the Secret. */
  readonly problem?: Outcome | undefined;
}

interface Stored {
  readonly keys: readonly (SigningKey & { readonly number: number })[];
  readonly texts: Record<string, string>;
}

export const keySecretName = ({ metadata }: Zone): string =>
  `${metadata.name.slice(0, 246).replace(/[.-]+$/, '')}-dnssec`;

/** Parsing a key takes longer than the rest of a run. The reader keeps one object for each version of a Secret. */
const parsed = new WeakMap<SecretData, Stored>();

function storedIn(secret: SecretData | undefined): Stored {
  if (!secret) return { keys: [], texts: {} };
  const known = parsed.get(secret);
  if (known) return known;
  const texts = secret.texts();
  const keys = Object.entries(texts).flatMap(([entry, text]) => {
    const number = /^key-(\d+)\.pem$/.exec(entry)?.[1];
    const key = number === undefined ? undefined : parseKey(text);
    return key ? { ...key, number: Number(number) } : [];
  });
  const stored = { keys: keys.sort((a, b) => a.number - b.number), texts };
  parsed.set(secret, stored);
  return stored;
}

export interface KeyFacts {
  readonly zone: Zone;
  readonly state: SigningState | undefined;
  readonly isWanted: boolean;
  readonly run: Run<Zone>;
  readonly secrets: SecretReader;
}

async function suppliedKey({ zone, run, secrets, isWanted }: KeyFacts): Promise<SigningKey | Outcome | undefined> {
  const ref = zone.spec.dnssec?.keySecretRef;
  if (!ref || !isWanted) return undefined;
  const text = await secrets.key(run, zone.metadata.namespace ?? '', ref);
  if (isOutcome(text)) return text;
  const expected = "an ECDSA P-256 private key, in PEM or as BIND's .private file";
  return parseKey(text) ?? stalled('InvalidKey', `The entry ${ref.key} of the Secret ${ref.name} must be ${expected}`);
}

function rolloverTime({ spec: { dnssec } }: Zone, { texts }: Stored): number | undefined {
  if (dnssec?.keyLifetime === undefined || dnssec.keySecretRef) return undefined;
  return Math.min((Date.parse(texts[CREATED_AT] ?? '') || 0) + durationMs(dnssec.keyLifetime), Date.UTC(9999, 0));
}

/** The entries to write, with `null` for one to remove. */
function editsOf(
  { zone, state, isWanted, run }: KeyFacts,
  stored: Stored,
  supplied: SigningKey | Outcome | undefined,
): Record<string, string | null> {
  const { keys, texts } = stored;
  const { rollover = 0 } = zone.spec.dnssec ?? {};
  const own = isOutcome(supplied) ? undefined : supplied;
  const add = (key: SigningKey): Record<string, string> => ({
    [`key-${(keys.at(-1)?.number ?? 0) + 1}.pem`]: btoa(toPem(key)),
    [CREATED_AT]: btoa(timestamp(run.now())),
    [ROLLOVER]: btoa(String(rollover)),
  });
  const publicKeys = keys.map(({ publicKey }) => publicKey);
  const isNew = own !== undefined && !publicKeys.includes(own.publicKey);
  // What is lost can come back only as the same key.
  if (state && !canSign(state, publicKeys)) return isNew && state.dnskeys.includes(own.publicKey) ? add(own) : {};

  const newest = keys.at(-1);
  const isAtRest = state
    ? state.phase === 'Signed' && state.dnskeys.includes(newest?.publicKey ?? '')
    : keys.length === 0;
  if (!isAtRest) return !state && isNew ? add(own) : {};
  if (keys.length > 1) return Object.fromEntries(keys.slice(0, -1).map(({ number }) => [`key-${number}.pem`, null]));
  if (!isWanted || isOutcome(supplied)) return {};
  if (own) return isNew ? add(own) : {};
  const isDue =
    rollover > Number(texts[ROLLOVER] ?? 0) || run.now().getTime() >= (rolloverTime(zone, stored) ?? Infinity);
  return !newest || isDue ? add(generateKey()) : {};
}

/** Returns the zone's keys, after adding one that is due and removing those that are retired. */
export async function ensureKeys(facts: KeyFacts): Promise<Keys> {
  const { zone, state, run, secrets } = facts;
  const ref = { namespace: zone.metadata.namespace ?? '', name: keySecretName(zone) };
  const supplied = await suppliedKey(facts);
  let stored = storedIn(await secrets.find(run, ref.namespace, ref.name));
  const isLost =
    state !== undefined &&
    !canSign(
      state,
      stored.keys.map(({ publicKey }) => publicKey),
    );
  if (isLost || Object.keys(editsOf(facts, stored, supplied)).length > 0) {
    // The zone is confirmed first: by a stale status, a key that is in use could look retired.
    await run.checkpoint('ChangeKeys');
    const live = await run.client.find(kinds.Secret, ref);
    stored = storedIn(live && new SecretData(live));
    if (!state && stored.keys.length === 0 && Object.keys(stored.texts).length > 0)
      return {
        all: [],
        problem: stalled(
          'InvalidKey',
          `The Secret ${ref.name} holds no entry key-1.pem with a key. Correct it, or delete it`,
        ),
      };
    const data = editsOf(facts, stored, supplied) as Record<string, string>;
    if (Object.keys(data).length > 0) {
      const written = await (live
        ? run.client.patch(kinds.Secret, ref, { metadata: { resourceVersion: live.metadata.resourceVersion }, data })
        : run.client.create(kinds.Secret, { metadata: { ...ref, labels: { [KEYS_OF]: 'true' } }, data }));
      stored = storedIn(new SecretData(written));
    }
  }
  return {
    all: stored.keys,
    nextRolloverAt: rolloverTime(zone, stored),
    problem: isOutcome(supplied) ? supplied : undefined,
  };
}
