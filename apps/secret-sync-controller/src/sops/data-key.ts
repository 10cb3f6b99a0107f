import type { Keyring } from './keyring.ts';
import type { KeyGroup, Metadata } from './metadata.ts';
import { combineShares } from './shamir.ts';
import { SopsError } from './sops-error.ts';

const keyServices = [
  ['kms', 'AWS KMS'],
  ['gcp_kms', 'GCP KMS'],
  ['azure_kv', 'Azure Key Vault'],
  ['hc_vault', 'Vault transit'],
  ['hckms', 'Huawei Cloud KMS'],
] as const;

/** Any one key opens a group. One group holds the data key itself; several hold shares of it. */
export async function recoverDataKey(metadata: Metadata, keyring: Keyring): Promise<Uint8Array> {
  const groups = metadata.key_groups.length > 0 ? metadata.key_groups : [metadata];
  const threshold = metadata.shamir_threshold ?? 0;
  const needed = groups.length === 1 || threshold === 0 ? groups.length : threshold;
  const local = groups.filter(({ age, pgp }) => age.length + pgp.length > 0);
  const services = keyServices.filter(([field]) => groups.some((group) => group[field].length > 0));
  const serviceNames = services.map(([, name]) => name).join(' or ');
  if (local.length < needed && services.length > 0) {
    throw new SopsError('unsupported_format', `needs ${serviceNames}, which is not supported; add an age or PGP key`);
  }

  const shares: Uint8Array[] = [];
  const closed: KeyGroup[] = [];
  for (const group of local) {
    const share = await keyring.open(group);
    if (share === undefined) closed.push(group);
    else if (groups.length === 1) return share;
    else if (shares.push(share) === needed) return combineShares(shares);
  }
  const wanted = closed.flatMap(({ age, pgp }) => [...age.map((key) => key.recipient), ...pgp.map((key) => key.fp)]);
  const progress = groups.length > 1 ? `; ${shares.length} of the ${needed} key groups needed were opened` : '';
  const unsupported = services.length > 0 ? `; ${serviceNames} is not supported` : '';
  throw new SopsError(
    'wrong_key',
    `is encrypted for ${wanted.slice(0, 3).join(', ')}, and ${keyring.origin} has no such key${progress}${unsupported}`,
  );
}
