import { isOutcome, keyOf, type Outcome, type SecretData } from '@trimtab/reconcile-kit';
import type { Tenant } from '../tenancy/tenant.ts';

const secretNames = ['sops-private-key', 'sops-gpg-key', 'gpg-key'] as const;
const dataKeys = ['private-key', 'key', 'gpg-key'];

export interface NamespaceKeys {
  readonly text?: string | undefined;
  readonly origin: string;
  readonly secret?: SecretData;
}

/** The private keys of the config's own namespace, and never another's. */
export async function namespaceKeys(
  tenant: Tenant,
  ref: { name: string } | undefined,
): Promise<NamespaceKeys | Outcome> {
  if (ref) {
    const secret = await tenant.secret({ name: ref.name });
    if (isOutcome(secret)) return secret;
    return { secret, text: Object.values(secret.texts()).join('\n'), origin: `the Secret ${keyOf(secret.ref)}` };
  }
  for (const name of secretNames) {
    const secret = await tenant.findSecret(name);
    if (secret === undefined) continue;
    const text = dataKeys.map((key) => secret.credential(key)).find(Boolean);
    return {
      secret,
      text,
      origin: `${text === undefined ? 'key "private-key" in ' : ''}the Secret ${keyOf(secret.ref)}`,
    };
  }
  return { origin: `Secret ${tenant.namespace}/${secretNames[0]}` };
}
