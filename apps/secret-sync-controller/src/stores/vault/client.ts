import { dispatcherFor, proxyFor, type ProxySettings } from '@trimtab/controller-host';
import { request } from 'undici';
import { z } from 'zod';
import { failureOf, StoreError } from '../store.ts';

export interface VaultServer {
  readonly address: string;
  readonly namespace?: string;
  readonly caBundle?: string;
  readonly proxy?: ProxySettings;
}

export interface VaultRequest {
  readonly method: 'GET' | 'POST' | 'DELETE';
  readonly path: string;
  readonly token?: string;
  readonly body?: unknown;
  readonly signal?: AbortSignal;
}

/** OpenBao and older Vaults answer a revoked token just as they do a path that its policy lacks. */
export class Denied extends StoreError {}

/** Sends a request with a config's token. */
export type Send = (request: Omit<VaultRequest, 'token'>) => Promise<unknown>;

const limits = { headersTimeout: 30_000, bodyTimeout: 30_000, maxResponseSize: 32 * 2 ** 20 };

/** OpenSSL's codes for a chain that ends in no trusted authority. */
const unknownAuthority = /SELF_SIGNED_CERT|UNABLE_TO_GET_ISSUER_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE/;

/** For a failure that may be the proxy's, so that the reader thinks of NO_PROXY. */
async function routeTo({ address, proxy = {} }: VaultServer): Promise<string> {
  const isProxied = URL.canParse(address) && (await proxyFor(address, proxy)) !== undefined;
  return isProxied ? `${address} (through the outbound proxy)` : address;
}

const answer = z.looseObject({ errors: z.array(z.string()).optional(), warnings: z.array(z.string()).nullish() });

/** The answer's body. A 404 with no error in it is an answer too: Vault describes a deleted secret that way. */
export async function vaultRequest(server: VaultServer, options: VaultRequest): Promise<unknown> {
  const { method, path, token, body, signal } = options;
  let status, text, retryAfter;
  try {
    const response = await request(`${server.address.replace(/\/$/, '')}/v1/${path}`, {
      method,
      headers: { 'x-vault-token': token, 'x-vault-namespace': server.namespace },
      body: body === undefined ? undefined : JSON.stringify(body),
      dispatcher: await dispatcherFor(server.address, server.proxy ?? {}, { ...limits, ca: server.caBundle }),
      signal,
    });
    [status, retryAfter] = [response.statusCode, Number(response.headers['retry-after'] ?? 0) || 0];
    text = await response.body.text();
  } catch (error) {
    signal?.throwIfAborted();
    const { message, code = '' } = error as NodeJS.ErrnoException;
    const advice = unknownAuthority.test(code)
      ? ". Set caBundle to the PEM of the CA that signed Vault's certificate"
      : '';
    throw new StoreError('unavailable', `cannot reach Vault at ${await routeTo(server)}: ${message}${advice}`);
  }
  if (status === 204) return {};

  const parsed = parseAnswer(text);
  if (parsed === undefined) {
    const failure = status === 429 ? 'throttled' : 'unavailable';
    throw new StoreError(failure, `${await routeTo(server)} answered ${status}, and not as Vault does`);
  }
  const complaints = parsed.errors ?? parsed.warnings ?? [];
  if (status === 200 || (status === 404 && method === 'GET' && complaints.length === 0)) return parsed;
  const cause = complaints.join('; ');
  const concernsAllNames = status === 404 || cause.includes('invalid token');
  const message = `Vault answered ${status} to ${method} ${path}: ${cause}`;
  if (status === 403) throw new Denied(concernsAllNames ? 'unavailable' : 'refused', message);
  throw new StoreError(concernsAllNames ? 'unavailable' : failureOf(status), message, retryAfter * 1000);
}

function parseAnswer(text: string): z.output<typeof answer> | undefined {
  try {
    return answer.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function expectAnswer<Shape>(schema: z.ZodType<Shape>, body: unknown): Shape {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  throw new StoreError('unavailable', 'Vault gave an unexpected answer; the mount must be a KV version 2 engine');
}
