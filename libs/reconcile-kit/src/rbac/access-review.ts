import type { KubeClient } from '../client/client.ts';
import type { KubeError } from '../client/errors.ts';
import { rulesAllow, type PolicyRule, type Right } from './rights.ts';

/** A rules review must name a namespace. None can have this name, so the answer holds only cluster-wide rules. */
const noNamespace = '*';

async function review<Status>(client: KubeClient, kind: string, spec: object): Promise<Status> {
  const apiVersion = 'authorization.k8s.io/v1';
  const path = `/apis/${apiVersion}/${kind.toLowerCase()}s`;
  return (await client.json<{ status: Status }>({ method: 'POST', path, body: { apiVersion, kind, spec } })).status;
}

/** Asks the API server whether the client has this right. */
export async function hasRight(client: KubeClient, right: Right): Promise<boolean> {
  return (await review<{ allowed: boolean }>(client, 'SelfSubjectAccessReview', { resourceAttributes: right })).allowed;
}

/** Asks the API server which of these rights the client lacks. By default every authenticated user may ask. */
export async function lackingRights(client: KubeClient, rights: readonly Right[]): Promise<Right[]> {
  const lacking: Right[] = [];
  for (const [namespace, wanted] of Map.groupBy(rights, (right) => right.namespace ?? noNamespace)) {
    // One request settles most rights. It leaves out what other authorizers than RBAC allow, so the rest are asked singly.
    const rules = await review<{ resourceRules: PolicyRule[] | null }>(client, 'SelfSubjectRulesReview', { namespace });
    for (const right of wanted.filter((each) => !rulesAllow(rules.resourceRules ?? [], each)))
      if (!(await hasRight(client, right))) lacking.push(right);
  }
  return lacking;
}

const refusal =
  /cannot (?<verb>\S+) resource "(?<resource>[^"/]+)(?:\/(?<subresource>[^"]+))?" in API group "(?<group>[^"]*)"(?: in the namespace "(?<namespace>[^"]+)")?/;

/** The right whose lack a 403 names. Quotas, admission and a namespace that is ending answer 403 too, and name none. */
export function refusedRight({ message, details }: KubeError): Right | undefined {
  const named = refusal.exec(message)?.groups as Right | undefined;
  return named && { ...named, name: details?.name };
}
