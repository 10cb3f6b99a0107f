import { QueryClient } from '@tanstack/react-query';
import type { Cluster } from '@trimtab/console-core';
import { KubeError, type FailureStatus, type KindNames, type ObjectRef } from '@trimtab/reconcile-kit/objects';

type Query = Record<string, string | boolean | undefined>;

/** The console may well be on loopback, so a browser that thinks itself offline is no reason to hold a call back. */
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always', gcTime: 0 } },
});

export const sessionKey = ['session'];

/** The server has already put its refusal into words for people, so the request is not named before them. */
class Refusal extends KubeError {
  constructor(status: FailureStatus) {
    super('', status);
    this.message = status.message ?? this.reason;
  }
}

export function queryString(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export async function call<T>(method: string, path: string, query: Query = {}, body?: unknown): Promise<T> {
  const sent =
    body === undefined ? {} : { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const answer = await fetch(`/api/${path}${queryString(query)}`, { method, ...sent }).catch(() => {
    throw new Refusal({ code: 502, message: "The console's server cannot be reached." });
  });
  if (answer.ok) return (answer.status === 204 ? undefined : await answer.json()) as T;
  if (answer.status === 401 && path !== 'session') void queries.invalidateQueries({ queryKey: sessionKey });
  // An Ingress in front of the server answers in HTML.
  const status = (await answer.json().catch(() => ({ message: `The answer was HTTP ${answer.status}.` }))) as object;
  throw new Refusal({ ...status, code: answer.status });
}

const pathOf = ({ kind }: KindNames): string => `objects/${kind}`;
const only = ({ name, namespace }: ObjectRef): Query => ({ name, namespace });

export const cluster: Cluster = {
  get: (kind, ref) => call('GET', pathOf(kind), only(ref)),
  create: (kind, manifest) => call('POST', pathOf(kind), {}, manifest),
  patch: (kind, ref, patch) => call('PATCH', pathOf(kind), only(ref), patch),
  delete: async (kind, ref, { uid }) =>
    (await call<{ deleted: boolean }>('DELETE', pathOf(kind), { ...only(ref), uid })).deleted,
};
