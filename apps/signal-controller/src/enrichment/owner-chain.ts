import type { Owner } from '../api/context.ts';
import type { ClusterView, ObjectSummary } from './cluster-view.ts';

export interface Lineage {
  /** Nearest first. The last may be known from a reference alone. */
  chain: Owner[];
  /** The target, and those of its owners that could be read. */
  objects: ObjectSummary[];
  /** The top was reached, so what none of these objects has, the workload lacks. */
  complete: boolean;
}

const longestChain = 5;

/** Follows controller references of any kind. It stops, with what it has, at an owner that cannot be read. */
export async function lineageOf(target: ObjectSummary, view: ClusterView): Promise<Lineage> {
  const chain: Owner[] = [];
  const objects = [target];
  let child = target;
  while (child.controller && chain.length < longestChain) {
    const { apiVersion, kind, name, uid } = child.controller;
    if (objects.some((seen) => seen.uid === uid)) return { chain, objects, complete: true };
    const names = await view.kindNamed(kind, apiVersion).catch(() => undefined);
    const namespace = names?.namespaced === false ? undefined : child.namespace;
    chain.push({ namespace, kind, name, api_version: apiVersion });
    const owner = names && (await view.find(names, { namespace, name }).catch(() => undefined));
    if (owner?.uid !== uid) break;
    objects.push(owner);
    child = owner;
  }
  return { chain, objects, complete: child.controller === undefined };
}
