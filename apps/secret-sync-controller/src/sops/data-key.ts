import type { Keyring } from './keyring.ts';
import type { KeyGroup, Metadata } from './metadata.ts';
import { combineShares } from './shamir.ts';
import { mayPass, SopsError } from './sops-error.ts';

const keyServices = [
  ['kms', 'AWS KMS (spec.decryption.aws)'],
  ['gcp_kms', 'GCP KMS (spec.decryption.gcp)'],
  ['azure_kv', 'Azure Key Vault (spec.decryption.azure)'],
  ['hc_vault', 'Vault transit (spec.decryption.vault)'],
  ['hckms', 'Huawei Cloud KMS (not supported)'],
] as const;

/** Clouds charge for each call, and the file's author chooses how many keys there are. */
const maxServiceCalls = 16;

interface Attempt {
  readonly group: KeyGroup;
  open(): Promise<Uint8Array | undefined>;
}

/** Private keys go first, since they cost no request. */
function attemptsOn(groups: readonly KeyGroup[], keyring: Keyring): Attempt[] {
  const local = groups.filter(({ age, pgp }) => age.length + pgp.length > 0);
  const remote = groups.flatMap((group) =>
    keyServices.flatMap(([field]) => {
      const service = keyring.services[field];
      return service ? group[field].map((entry) => ({ group, open: () => service(entry) })) : [];
    }),
  );
  return [...local.map((group) => ({ group, open: () => keyring.open(group) })), ...remote.slice(0, maxServiceCalls)];
}

/** Any one key opens a group. One group holds the data key itself; several hold shares of it. */
export async function recoverDataKey(metadata: Metadata, keyring: Keyring): Promise<Uint8Array> {
  const groups = metadata.key_groups.length > 0 ? metadata.key_groups : [metadata];
  const threshold = metadata.shamir_threshold ?? 0;
  const needed = groups.length === 1 || threshold === 0 ? groups.length : threshold;

  const shares = new Map<KeyGroup, Uint8Array>();
  const errors: SopsError[] = [];
  for (const attempt of attemptsOn(groups, keyring)) {
    if (shares.has(attempt.group)) continue;
    const share = await attempt.open().catch((error: unknown) => {
      if (!(error instanceof SopsError)) throw error;
      errors.push(error);
    });
    if (!share) continue;
    if (groups.length === 1) return share;
    if (shares.set(attempt.group, share).size === needed) return combineShares([...shares.values()]);
  }
  const closed = groups.filter((group) => !shares.has(group));
  const progress = groups.length > 1 ? `; ${shares.size} of the ${needed} key groups needed were opened` : '';
  throw errors.find(mayPass) ?? explain(closed, keyring, errors.at(-1), progress);
}

function explain(closed: KeyGroup[], keyring: Keyring, error: SopsError | undefined, progress: string): SopsError {
  const wanted = closed.flatMap(({ age, pgp }) => [...age.map((key) => key.recipient), ...pgp.map((key) => key.fp)]);
  const unset = keyServices
    .filter(([field]) => !keyring.services[field] && closed.some((group) => group[field].length > 0))
    .map(([, name]) => name)
    .join(' or ');
  const otherWay = unset && `; it also opens with ${unset}`;
  if (error) return new SopsError(error.reason, error.message + otherWay);
  if (wanted.length === 0 && unset) return new SopsError('unsupported_format', `needs ${unset}${progress}`);
  const names = wanted.slice(0, 3).map((name) => name.slice(0, 100));
  return new SopsError(
    'wrong_key',
    `is encrypted for ${names.join(', ')}, and ${keyring.origin} has no such key${progress}${otherWay}`,
  );
}
