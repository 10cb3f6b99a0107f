import { isDeepStrictEqual } from 'node:util';
import { isReady } from '@trimtab/reconcile-kit';
import type { Config } from '../api/config.ts';
import { isFileSource } from '../api/source-kinds.ts';
import { type Wanted } from '../plan/wanted.ts';
import type { StoreKind } from '../stores/rules.ts';
import type { KeyResult } from './sync-store.ts';

interface Known {
  readonly wanted: Wanted;
  readonly result: KeyResult;
  readonly isStale: boolean;
}

/** What a pass has to do, most urgent first. */
export interface Agenda {
  /** New or changed. */
  readonly unknown: Wanted[];
  /** Settled before, and due to be checked for drift. */
  readonly due: Wanted[];
  /** Failed for a cause that may have passed, the longest ago first. */
  readonly failed: Wanted[];
}

function idOf({ store, name }: Wanted): string {
  return `${store} ${name}`;
}

/** The name under which `status.sync` lists a key. */
export function listedName({ store, key, name }: Wanted): string {
  return store === 'aws-parameter-store' || store === 'azure-app-configuration' ? key : name;
}

function countId(wanted: Wanted): string {
  return `${wanted.group} ${listedName(wanted)}`;
}

function asksTheSame(before: Wanted, now: Wanted | undefined): boolean {
  if (now?.value !== before.value || now.disabled !== before.disabled) return false;
  return isDeepStrictEqual(now.structure, before.structure) && isDeepStrictEqual(now.keepsAllBut, before.keepsAllBut);
}

/**
 * How each key of one config fared. A commit then costs requests only for the keys that it changes, and a pass that
 * was cut short goes on where it stopped. It is a cache and knows no time: the reconciler says when results go stale.
 */
export class Results {
  revision: string | undefined;
  /** The names that were wanted when pruning last succeeded. */
  prunedFor: string | undefined;
  #inSyncAt: string | undefined;
  #hasExpired = false;
  /** In the order in which they were last tried. */
  readonly #known = new Map<string, Known>();
  #updateCounts = new Map<string, number>();

  constructor(config: Config) {
    this.revision = config.status?.sourceRevision;
    this.#inSyncAt = isReady(config) && isFileSource(config.spec.sourceRef.kind) ? this.revision : undefined;
    for (const group of ['secrets', 'properties'] as const) {
      for (const [name, { updateCount = 0 }] of Object.entries(config.status?.sync?.[group] ?? {})) {
        this.#updateCounts.set(`${group} ${name}`, updateCount);
      }
    }
  }

  /** Takes in a revision's keys, and forgets the results of those that it changes. */
  update(revision: string, keys: readonly Wanted[]): void {
    this.revision = revision;
    if (revision !== this.#inSyncAt) this.#inSyncAt = undefined;
    // A name that comes and goes again between two prunings leaves the same names, and yet one too many.
    if (keys.some((wanted) => !this.#updateCounts.has(countId(wanted)))) this.prunedFor = undefined;
    this.#updateCounts = new Map(keys.map((wanted) => [countId(wanted), this.updateCountOf(wanted)]));

    const byId = new Map(keys.map((wanted) => [idOf(wanted), wanted]));
    for (const [id, { wanted: before }] of this.#known) {
      if (!asksTheSame(before, byId.get(id))) this.#known.delete(id);
    }
  }

  /** Every key is to be compared with its store again, except those of `spared`. */
  expire(spared?: StoreKind): void {
    this.#hasExpired = true;
    for (const [id, known] of this.#known)
      if (known.wanted.store !== spared) this.#known.set(id, { ...known, isStale: true });
  }

  agenda(keys: readonly Wanted[]): Agenda {
    const mayPass = ({ result }: Known): boolean => result.state === 'failed' && result.transient;
    const { unknown = [], due = [] } = Object.groupBy(keys, (wanted) => {
      const known = this.#known.get(idOf(wanted));
      if (known === undefined) return 'unknown';
      return known.isStale && !mayPass(known) ? 'due' : 'other';
    });
    const stores = new Set(keys.map(({ store }) => store));
    const failed = this.#known.values().filter((known) => mayPass(known) && stores.has(known.wanted.store));
    return { unknown, due, failed: failed.map(({ wanted }) => wanted).toArray() };
  }

  resultOf(wanted: Wanted): KeyResult | undefined {
    return this.#known.get(idOf(wanted))?.result;
  }

  /** Whether the store is known to have held this very value, so that a difference now is drift. */
  wasInSync(wanted: Wanted): boolean {
    const result = this.resultOf(wanted);
    return result ? result.state === 'in-sync' : this.isUnchangedSinceReady && !this.#hasExpired;
  }

  /** The config was Ready at this revision when this replica took it on. */
  get isUnchangedSinceReady(): boolean {
    return this.#inSyncAt !== undefined;
  }

  updateCountOf(wanted: Wanted): number {
    return this.#updateCounts.get(countId(wanted)) ?? 0;
  }

  record(wanted: Wanted, result: KeyResult): void {
    this.#known.delete(idOf(wanted));
    this.#known.set(idOf(wanted), { wanted, result, isStale: false });
    if (result.state === 'in-sync' && result.wrote) {
      this.#updateCounts.set(countId(wanted), this.updateCountOf(wanted) + 1);
    }
  }
}
