import type { ProxySettings } from '@trimtab/controller-host';
import { messageOf, type Clock } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { VaultProvider } from '../../api/provider.ts';
import type { Identity } from '../identity.ts';
import { StoreError, type Connection } from '../store.ts';
import { expectAnswer, vaultRequest } from './client.ts';
import { vaultStore } from './kv.ts';

const loginAnswer = z.object({ auth: z.object({ client_token: z.string(), lease_duration: z.number() }) });

function withoutSlashes(path: string): string {
  return path.replace(/^\/|\/$/g, '');
}

export function connectVault(
  provider: VaultProvider,
  identity: Identity,
  proxy: ProxySettings,
  clock: Clock,
): Connection {
  const vault = { ...provider, mount: withoutSlashes(provider.mount), proxy };
  const { tokenSecretRef, kubernetes } = provider.auth;
  let session: Promise<string> | undefined;
  let renewAt = Infinity;

  async function logIn(): Promise<string> {
    if (tokenSecretRef && identity.secret) return identity.secret.credential(tokenSecretRef.key) ?? '';
    if (!kubernetes || !identity.token)
      throw new StoreError('unavailable', 'provider.vault.auth names no way to log in');
    renewAt = Infinity;
    const path = `auth/${withoutSlashes(kubernetes.mount)}/login`;
    const answer = await identity
      .token()
      .then((jwt) => vaultRequest(vault, { method: 'POST', path, body: { role: kubernetes.role, jwt } }))
      .catch((error: unknown) => {
        throw new StoreError('unavailable', `cannot log in to Vault: ${messageOf(error)}`);
      });
    const { client_token: token, lease_duration: seconds } = expectAnswer(loginAnswer, answer).auth;
    if (seconds > 0) renewAt = clock.now() + (seconds * 1000 * 2) / 3;
    return token;
  }

  function token(): Promise<string> {
    if (session === undefined || clock.now() >= renewAt) session = logIn();
    return session;
  }

  return { account: vault.address, open: (context) => vaultStore(vault, token, context) };
}
