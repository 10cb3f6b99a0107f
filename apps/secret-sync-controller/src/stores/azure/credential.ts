import type { Agent } from 'node:http';
import {
  AzureAuthorityHosts,
  ClientAssertionCredential,
  ClientSecretCredential,
  WorkloadIdentityCredential,
  type TokenCredential,
} from '@azure/identity';
import { agentFor, type ProxySettings } from '@trimtab/controller-host';
import type { AzureProvider } from '../../api/provider.ts';
import type { Identity } from '../identity.ts';
import { failureOf, StoreError } from '../store.ts';

/** For an SDK's client of this address. */
export async function clientOptions(
  address: string,
  settings: ProxySettings,
): Promise<{ retryOptions: { maxRetries: number }; agent: Agent | undefined }> {
  return { retryOptions: { maxRetries: 0 }, agent: await agentFor(address, settings) };
}

export async function azureCredential(
  { auth = {} }: AzureProvider,
  { secret, token }: Identity,
  settings: ProxySettings & { AZURE_AUTHORITY_HOST?: string },
): Promise<TokenCredential> {
  const authorityHost = settings.AZURE_AUTHORITY_HOST;
  const { tenantId = '', clientId = '' } = auth;
  const options = {
    ...(await clientOptions(authorityHost ?? AzureAuthorityHosts.AzurePublicCloud, settings)),
    authorityHost,
    disableInstanceDiscovery: authorityHost !== undefined,
  };
  if (secret) return new ClientSecretCredential(tenantId, clientId, secret.credential('client-secret') ?? '', options);
  if (token) return new ClientAssertionCredential(tenantId, clientId, token, options);
  return new WorkloadIdentityCredential({ ...options, tenantId: auth.tenantId, clientId: auth.clientId });
}

export function keyVaultUrl(vaultName: string, settings: { AZURE_KEY_VAULT_URL?: string }): string {
  return (settings.AZURE_KEY_VAULT_URL ?? 'https://{name}.vault.azure.net/').replace('{name}', vaultName);
}

interface RestError extends Error {
  statusCode?: number;
  response?: { headers: { get(name: string): string | undefined } };
}

/** A failed login has a status too, but it is the authority's. */
export function statusOf(error: unknown): number | undefined {
  const { name, statusCode } = error as RestError;
  return name === 'RestError' ? statusCode : undefined;
}

export function unlessMissing(error: unknown): undefined {
  if (statusOf(error) !== 404) throw error;
}

export function azureError(error: RestError): StoreError {
  const headers = error.response?.headers;
  const retryAfterMs = Number(headers?.get('retry-after-ms') ?? Number(headers?.get('retry-after')) * 1000) || 0;
  // Each failed login has ids and a time of its own, which would rewrite the status on every retry.
  const cause = error.message.replace(/Timestamp: [\d-]+ [\d:]+Z|(Trace|Correlation) ID: [\w-]+/g, '');
  return new StoreError(failureOf(statusOf(error)), `Azure: ${statusOf(error) ?? error.name}: ${cause}`, retryAfterMs);
}
