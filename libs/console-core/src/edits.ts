import { hasCode, isRecord, sameJson } from '@trimtab/reconcile-kit/objects';
import type { Kind, KindNames, KubeObject, ObjectRef } from '@trimtab/reconcile-kit/objects';
import { kindOf, type Manifest } from './manifests.ts';
import type { Resource } from './readiness.ts';

/** The calls that change things. The kit's client has them, and so has the page, through the console's server. */
export interface Cluster {
  get: <T extends KubeObject>(kind: Kind<T>, ref: ObjectRef) => Promise<T>;
  create: <T extends KubeObject>(kind: Kind<T, Manifest>, manifest: Manifest) => Promise<T>;
  patch: <T extends KubeObject>(kind: Kind<T>, ref: ObjectRef, patch: object) => Promise<T>;
  delete: (kind: KindNames, ref: ObjectRef, options: { uid: string }) => Promise<boolean>;
}

/** Someone else has changed a field that an edit would set. Nothing was written. */
export class ConcurrentEdit extends Error {
  override readonly name = 'ConcurrentEdit';
  readonly current: Resource;

  constructor(current: Resource, changes: readonly string[]) {
    super(`Someone else changed this meanwhile: ${changes.join(', and ')}. Nothing was saved.`);
    this.current = current;
  }
}

const mostAttempts = 5;

/** The fields that the patch sets, and that are no longer as they were seen. */
function changesUnder(patch: unknown, seen: unknown, current: unknown, path: string): string[] {
  if (patch === undefined || sameJson(seen, current)) return [];
  if (!isRecord(patch)) return [`${path} is now ${current === undefined ? 'unset' : JSON.stringify(current)}`];
  const field = (of: unknown, name: string): unknown => (isRecord(of) ? of[name] : undefined);
  return Object.entries(patch).flatMap(([name, value]) =>
    changesUnder(value, field(seen, name), field(current, name), `${path}.${name}`),
  );
}

export function create(cluster: Cluster, manifest: Manifest): Promise<Resource> {
  return cluster.create(kindOf(manifest) as Kind<Resource, Manifest>, manifest);
}

/**
 * Patches the spec of an object that someone saw as `seen`, or throws `ConcurrentEdit`. The resource version alone cannot
 * tell, since it also moves with each write of the status. So that only guards the moment between comparing and writing.
 */
export async function edit<T extends Resource>(cluster: Cluster, seen: T, patch: object): Promise<T> {
  const kind = kindOf(seen) as Kind<T>;
  for (let attempt = 1; ; attempt += 1) {
    const current = await cluster.get(kind, seen.metadata);
    const { uid, resourceVersion } = current.metadata;
    const changes =
      uid === seen.metadata.uid
        ? changesUnder(patch, seen.spec, current.spec, 'spec')
        : ['it was deleted and made anew'];
    if (changes.length > 0) throw new ConcurrentEdit(current, changes);
    try {
      return await cluster.patch(kind, seen.metadata, { metadata: { resourceVersion }, spec: patch });
    } catch (error) {
      if (!hasCode(error, 409) || attempt === mostAttempts) throw error;
    }
  }
}

/** Deletes this very object, and never a later one of its name. */
export async function remove(cluster: Cluster, seen: Resource): Promise<void> {
  await cluster.delete(kindOf(seen), seen.metadata, { uid: seen.metadata.uid });
}

/** Has the controller look at the object now, where it would otherwise wait for its next turn. Returns the request. */
export async function requestReconcile(cluster: Cluster, object: Resource): Promise<string> {
  const request = new Date().toISOString();
  const annotations = { 'reconcile.fluxcd.io/requestedAt': request };
  await cluster.patch(kindOf(object), object.metadata, { metadata: { annotations } });
  return request;
}
