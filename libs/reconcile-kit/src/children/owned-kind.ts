import { hash } from 'node:crypto';
import type { Informer } from '../cache/informer.ts';
import type { KubeObject, ObjectRef } from '../resources/objects.ts';
import { fulfils } from './drift.ts';
import { ownerUidOf } from './marks.ts';

function digestOf(manifest: object): string {
  return hash('sha256', JSON.stringify(manifest), 'base64');
}

/** A controller's children of one kind. */
export class OwnedKind<T extends KubeObject = KubeObject> {
  readonly informer: Informer<T>;
  readonly childrenOf: (ownerUid: string) => T[];
  /** Children that differ from their manifest even when just applied, say through a webhook. Any change forgets one. */
  readonly #settled = new WeakMap<T, string>();
  /** The uids of children that we deleted and that are still cached. */
  readonly #deleted = new Set<string>();

  constructor(informer: Informer<T>) {
    this.informer = informer;
    this.childrenOf = informer.index((child) => [ownerUidOf(child) ?? '']);
    informer.onChange(({ type, object }) => type === 'deleted' && this.#deleted.delete(object.metadata.uid));
  }

  /** The cached child, unless we know that it is outdated by a deletion. */
  trustedCopy(ref: ObjectRef): T | undefined {
    const cached = this.informer.get(ref);
    return cached && this.#deleted.has(cached.metadata.uid) && !cached.metadata.deletionTimestamp ? undefined : cached;
  }

  noteDeleted({ metadata }: KubeObject): void {
    if (this.informer.get(metadata)?.metadata.uid === metadata.uid) this.#deleted.add(metadata.uid);
  }

  needsApply(live: T, manifest: object): boolean {
    if (fulfils(live, manifest)) return false;
    const cached = this.#cachedCopy(live);
    return cached === undefined || this.#settled.get(cached) !== digestOf(manifest);
  }

  noteApplied(applied: T, manifest: object): void {
    this.informer.remember(applied);
    const cached = this.#cachedCopy(applied);
    if (cached && !fulfils(applied, manifest)) this.#settled.set(cached, digestOf(manifest));
  }

  #cachedCopy({ metadata }: T): T | undefined {
    const cached = this.informer.get(metadata);
    return cached?.metadata.resourceVersion === metadata.resourceVersion ? cached : undefined;
  }
}
