import { isOutcome, secretMissing, stalled, type Outcome, type SecretData } from '@trimtab/reconcile-kit';
import type { Spec } from '../api/config.ts';
import type { AwsProvider, AzureProvider, GcpProvider, VaultProvider } from '../api/provider.ts';
import type { Tenant, TokenSource } from '../tenancy/tenant.ts';

/** Who a config is to its store: a Secret, a ServiceAccount, or with neither, the controller itself. */
export interface Identity {
  /** It has every key that the store's login needs. */
  readonly secret?: SecretData;
  readonly token?: TokenSource;
}

/** A store, or a key service. */
interface Login {
  readonly vault?: Pick<VaultProvider, 'auth'>;
  readonly aws?: Pick<AwsProvider, 'auth'>;
  readonly gcp?: Pick<GcpProvider, 'auth'>;
  readonly azure?: Pick<AzureProvider, 'auth'>;
}

const azuresOwnAddress = /^https:\/\/[a-z0-9-]+\.azconfig\.(io|azure\.us|azure\.cn)\/?$/i;

/** A config cannot choose the audience freely: a token for the API server could be sent to a "Vault" of its own. */
function audienceOf({ aws, azure, gcp }: Login): string {
  if (aws) return 'sts.amazonaws.com';
  if (azure) return 'api://AzureADTokenExchange';
  if (!gcp) return 'vault';
  const provider = gcp.auth?.audience ?? '';
  return /^identitynamespace:([^:]+)/.exec(provider)?.[1] ?? provider;
}

/** The keys that each store's login reads from its Secret. */
function requiredKeys({ vault, aws, gcp }: Login): string[] {
  if (vault) return vault.auth.tokenSecretRef ? [vault.auth.tokenSecretRef.key] : [];
  if (aws) return ['access-key-id', 'secret-access-key'];
  return [gcp ? 'credentials.json' : 'client-secret'];
}

function secretIdentity(secret: SecretData, provider: Login): Identity | Outcome {
  const missing = requiredKeys(provider).find((key) => secret.credential(key) === undefined);
  return missing === undefined ? { secret } : stalled('InvalidCredentials', secretMissing(secret.ref, missing).message);
}

export async function identityOf(
  { provider, configs }: { provider: Login } & Pick<Spec, 'configs'>,
  tenant: Tenant,
): Promise<Identity | Outcome> {
  const { vault, aws, gcp, azure } = provider;
  const cloudAuth = (aws ?? gcp ?? azure)?.auth;
  const secretRef = cloudAuth?.secretRef ?? vault?.auth.tokenSecretRef;
  const serviceAccountRef = cloudAuth?.serviceAccountRef ?? vault?.auth.kubernetes?.serviceAccountRef;
  if (secretRef) {
    const secret = await tenant.secret(secretRef);
    return isOutcome(secret) ? secret : secretIdentity(secret, provider);
  }
  if (serviceAccountRef) {
    const token = tenant.tokens(serviceAccountRef, audienceOf(provider));
    return isOutcome(token) ? token : { token };
  }
  if (!tenant.trusted)
    return tenant.forbid("with no auth.serviceAccountRef or auth.secretRef, using the controller's own cloud identity");
  if (azure && configs?.enabled && configs.appConfigEndpoint && !azuresOwnAddress.test(configs.appConfigEndpoint)) {
    const message =
      "configs.appConfigEndpoint is not an address of Azure's, so the controller's own token is not sent there";
    return stalled('Forbidden', message);
  }
  return {};
}
