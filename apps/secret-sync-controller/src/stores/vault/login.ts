import type { ProxySettings } from '@trimtab/controller-host';
import { messageOf, type Clock } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import type { VaultProvider } from '../../api/provider.ts';
import type { Identity } from '../identity.ts';
import { StoreError, type Connection } from '../store.ts';
import { Denied, expectAnswer, vaultRequest, type Send } from './client.ts';
import { vaultStore } from './kv.ts';

const loginAnswer = z.object({ auth: z.object({ client_token: z.string(), lease_duration: z.number() }) });

export function withoutSlashes(path: string): string {
  return path.replace(/^\/|\/$/g, '');
}

/** Keeps one login. Call it once for each pass. */
export type VaultSession = () => Send;

export function vaultSession(
  provider: Omit<VaultProvider, 'mount'>,
  identity: Identity,
  proxy: ProxySettings,
  clock: Clock,
): VaultSession {
  const vault = { ...provider, proxy };
  const { tokenSecretRef, kubernetes } = provider.auth;
  let session: Promise<string> | undefined;
  let renewAt = Infinity;

  async function logIn(): Promise<string> {
    if (tokenSecretRef && identity.secret) return identity.secret.credential(tokenSecretRef.key) ?? '';
    if (!kubernetes || !identity.token) throw new StoreError('unavailable', 'the auth of Vault names no way to log in');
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

  async function dropIfRevoked(used: Promise<string>): Promise<void> {
    await vaultRequest(vault, { method: 'GET', path: 'auth/token/lookup-self', token: await used }).catch(
      (error: unknown) => {
        if (error instanceof Denied && session === used) session = undefined;
      },
    );
  }

  return () => {
    // Once in a pass, since a role may also just lack the right to look its token up.
    let check: Promise<void> | undefined;
    return async (request) => {
      const used = token();
      try {
        return await vaultRequest(vault, { ...request, token: await used });
      } catch (error) {
        if (!(error instanceof Denied) || !kubernetes) throw error;
        await (check ??= dropIfRevoked(used));
        if (session === used) throw error;
        return vaultRequest(vault, { ...request, token: await token() });
      }
    };
  };
}

export function connectVault(
  provider: VaultProvider,
  identity: Identity,
  proxy: ProxySettings,
  clock: Clock,
): Connection {
  const session = vaultSession(provider, identity, proxy, clock);
  return {
    account: provider.address,
    open: (context) => vaultStore(withoutSlashes(provider.mount), session(), context),
  };
}
