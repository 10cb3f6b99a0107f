import { dispatcherFor } from '@trimtab/controller-host';
import { request } from 'undici';
import { z } from 'zod';
import type { AzureProvider } from '../api/provider.ts';
import type { Context } from '../context.ts';
import type { KeyService } from '../sops/keyring.ts';
import { SopsError } from '../sops/sops-error.ts';
import { azureCredential, azureError, keyVaultUrl } from '../stores/azure/credential.ts';
import type { Identity } from '../stores/identity.ts';
import { sdkCall } from '../stores/sdk-calls.ts';
import { failureOf, StoreError, type Call } from '../stores/store.ts';
import { matching, parseEntry } from './entries.ts';

const vaultKey = z.object({
  vault_url: z.url(),
  name: matching(/^[A-Za-z0-9-]+$/),
  version: matching(/^\w*$/).default(''),
  enc: z.base64url(),
});
const answer = z
  .object({ value: z.string().optional(), error: z.object({ message: z.string() }).optional() })
  .catch({});

export async function azureKeys(
  provider: AzureProvider,
  identity: Identity,
  settings: Context['settings'],
  limited: Call,
): Promise<KeyService> {
  const call = sdkCall(limited, azureError);
  const credential = await azureCredential(provider, identity, settings);
  const vault = keyVaultUrl(provider.vaultName, settings).replace(/\/$/, '');
  // A sovereign cloud has its own audience, which is its vaults' domain.
  const scope = `https://${/\.(vault\.[a-z.]+)$/.exec(vault)?.[1] ?? 'vault.azure.net'}/.default`;

  return async (entry) => {
    const { vault_url: named, name, version, enc } = parseEntry(vaultKey, entry, 'Azure Key Vault');
    if (new URL(named).hostname.split('.')[0] !== provider.vaultName.toLowerCase())
      throw new SopsError(
        'wrong_key',
        `is encrypted for another Key Vault than ${provider.vaultName}, which spec.decryption.azure names`,
      );
    return call('read', async (signal) => {
      const access = await credential.getToken(scope, { abortSignal: signal });
      const { statusCode, body } = await request(`${vault}/keys/${name}/${version}/decrypt?api-version=7.4`, {
        method: 'POST',
        headers: { authorization: `Bearer ${access?.token ?? ''}`, 'content-type': 'application/json' },
        body: JSON.stringify({ alg: 'RSA-OAEP-256', value: enc }),
        dispatcher: await dispatcherFor(vault, settings, { maxResponseSize: 2 ** 20 }),
        signal,
      });
      const { value, error } = answer.parse(await body.json().catch(() => undefined));
      if (statusCode === 200 && value !== undefined) return Buffer.from(value, 'base64url');
      throw new StoreError(failureOf(statusCode), `Azure: ${statusCode}: ${error?.message ?? 'no cause was given'}`);
    });
  };
}
