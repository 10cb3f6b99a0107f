import { keyOf, type SecretData } from '@trimtab/reconcile-kit';
import type { Tenant } from '../tenancy/tenant.ts';
import { Keyring } from './keyring.ts';

const secretNames = ['sops-private-key', 'sops-gpg-key', 'gpg-key'] as const;
const dataKeys = ['private-key', 'key', 'gpg-key'];
const keyrings = new WeakMap<SecretData, Keyring>();

export interface NamespaceKeys {
  readonly keyring: Keyring;
  readonly secret?: SecretData;
}

/** The keys of the config's own namespace, and never another's. */
export async function namespaceKeys(tenant: Tenant): Promise<NamespaceKeys> {
  for (const name of secretNames) {
    const secret = await tenant.findSecret(name);
    if (secret === undefined) continue;
    const keyring = keyrings.get(secret) ?? keyringOf(secret);
    keyrings.set(secret, keyring);
    return { keyring, secret };
  }
  return { keyring: new Keyring(undefined, `Secret ${tenant.namespace}/${secretNames[0]}`) };
}

function keyringOf(secret: SecretData): Keyring {
  const text = dataKeys.map((key) => secret.credential(key)).find(Boolean);
  const origin = `Secret ${keyOf(secret.ref)}`;
  return new Keyring(text, text === undefined ? `key "private-key" in the ${origin}` : `the ${origin}`);
}
