import { OutcomeError, stalled } from '@trimtab/reconcile-kit';
import type { Spec } from '../api/config.ts';
import type { SecretData } from '../tenancy/secret-cache.ts';
import type { Tenant, TokenSource } from '../tenancy/tenant.ts';

/** Who a config is to its store: a Secret, a ServiceAccount, or with neither, the controller itself. */
export interface Identity {
  readonly secret?: SecretData;
  readonly token?: TokenSource;
}

const azuresOwnAddress = /^https:\/\/[a-z0-9-]+\.azconfig\.(io|azure\.us|azure\.cn)\/?$/i;

/** A config cannot choose the audience freely: a token for the API server could be sent to a "Vault" of its own. */
function audienceOf({ aws, azure, gcp }: Spec['provider']): string {
  if (aws) return 'sts.amazonaws.com';
  if (azure) return 'api://AzureADTokenExchange';
  if (!gcp) return 'vault';
  const provider = gcp.auth?.audience ?? '';
  return /^identitynamespace:([^:]+)/.exec(provider)?.[1] ?? provider;
}

export async function identityOf({ provider, configs }: Spec, tenant: Tenant): Promise<Identity> {
  const { vault, aws, gcp, azure } = provider;
  const cloudAuth = (aws ?? gcp ?? azure)?.auth;
  const secretRef = cloudAuth?.secretRef ?? vault?.auth.tokenSecretRef;
  const serviceAccountRef = cloudAuth?.serviceAccountRef ?? vault?.auth.kubernetes?.serviceAccountRef;
  if (secretRef) return { secret: await tenant.secret(secretRef) };
  if (serviceAccountRef) return { token: tenant.tokens(serviceAccountRef, audienceOf(provider)) };
  tenant.requireTrust("with no auth.serviceAccountRef or auth.secretRef, using the controller's own cloud identity");
  if (azure && configs?.enabled && configs.appConfigEndpoint && !azuresOwnAddress.test(configs.appConfigEndpoint)) {
    const message =
      "configs.appConfigEndpoint is not an address of Azure's, so the controller's own token is not sent there";
    throw new OutcomeError(stalled('Forbidden', message));
  }
  return {};
}
