import { hash } from 'node:crypto';
import type { Informer } from '../cache/informer.ts';
import { MultiMap } from '../cache/multimap.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../resources/objects.ts';
import { fulfils } from './drift.ts';
import { ownerUidOf } from './marks.ts';

function digestOf(manifest: object): string {
  return hash('sha256', JSON.stringify(manifest), 'base64');
}

/** A label that is written along with a child, but is never a reason to write it. */
export interface IncidentalLabel {
  name: string;
  valueFor: (owner: KubeObject) => string;
}

/** A controller's children of one kind. */
export class OwnedKind<T extends KubeObject = KubeObject> {
  readonly informer: Informer<T>;
  readonly label: IncidentalLabel | undefined;
  readonly #cachedChildrenOf: (ownerUid: string) => T[];
  readonly #presumed = new MultiMap<string, T>();
  /** Children that differ from their manifest even when just applied, say through a webhook. Any change forgets one. */
  readonly #settled = new WeakMap<T, string>();
  /** The uids of children that we deleted and that are still cached. */
  readonly #deleted = new Set<string>();

  constructor(informer: Informer<T>, label?: IncidentalLabel) {
    this.informer = informer;
    this.label = label;
    this.#cachedChildrenOf = informer.index((child) => [ownerUidOf(child) ?? '']);
    informer.onChange(({ type, object }) => type === 'deleted' && this.#deleted.delete(object.metadata.uid));
  }

  childrenOf(ownerUid: string): T[] {
    const presumed = [...this.#presumed.get(ownerUid)].filter(({ metadata }) => !this.informer.get(metadata));
    const byKey = new Map(presumed.map((child) => [keyOf(child.metadata), child]));
    return [...this.#cachedChildrenOf(ownerUid), ...byKey.values()];
  }

  childOf(ownerUid: string, ref: ObjectRef): T | undefined {
    const child =
      this.informer.get(ref) ??
      [...this.#presumed.get(ownerUid)].findLast(({ metadata }) => keyOf(metadata) === keyOf(ref));
    return child && ownerUidOf(child) === ownerUid ? child : undefined;
  }

  /** Goes on showing a child that has left the cache but may still exist. To a run, that is only a cache that lags. */
  presume(child: T): void {
    this.#presumed.add(ownerUidOf(child) ?? '', child);
  }

  stopPresuming(child: T): void {
    this.#presumed.delete(ownerUidOf(child) ?? '', child);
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
