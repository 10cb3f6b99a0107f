// What a user can see of Trimtab, which decides what the page offers at first.
import { DNSZone, SecretManagerConfig, SignalProcessing, SupabaseProject, trimtabKinds } from '@trimtab/console-core';
import type { Access, SignedIn } from '@trimtab/console-core';
import { discoverKinds, hasRight, qualifiedPlural, type KubeClient } from '@trimtab/reconcile-kit';
import pLimit from 'p-limit';
import type { Session } from './sessions.ts';

export function isAllowed(client: KubeClient, { resource: qualified, ...access }: Access): Promise<boolean> {
  const [resource = '', ...group] = qualified.split('.');
  return hasRight(client, { ...access, resource, group: group.join('.') });
}

async function servedKinds(client: KubeClient): Promise<string[]> {
  const served = await discoverKinds(client);
  return trimtabKinds
    .filter(({ apiVersion, kind }) => served.some((each) => each.apiVersion === apiVersion && each.kind === kind))
    .map(({ kind }) => kind);
}

/** Kubernetes has no call for "my namespaces", so the likely ones are tried: the `hints`, and that of a service account. */
export async function reachOf({ client, user }: Session, hints: readonly string[]): Promise<SignedIn> {
  const mayListIn = async (namespace?: string): Promise<boolean> => {
    for (const kind of [SupabaseProject, DNSZone, SecretManagerConfig, SignalProcessing])
      if (await isAllowed(client, { verb: 'list', resource: qualifiedPlural(kind), namespace })) return true;
    return false;
  };
  const [kinds, seesAllNamespaces] = await Promise.all([servedKinds(client), mayListIn()]);
  const own = /^system:serviceaccount:([^:]+):/.exec(user)?.slice(1) ?? [];
  const likely = seesAllNamespaces ? [] : [...new Set([...own, ...hints])];
  const allowed = await pLimit(16).map(likely, (namespace) => mayListIn(namespace));
  return { user, kinds, seesAllNamespaces, namespaces: likely.filter((_, index) => allowed[index]) };
}
