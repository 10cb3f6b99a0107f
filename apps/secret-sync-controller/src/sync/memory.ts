import { durationMs } from '@trimtab/reconcile-kit';
import { LRUCache } from 'lru-cache';
import type { Config } from '../api/config.ts';
import type { Pass } from '../context.ts';
import type { SourceMemory } from '../sources/read-archive.ts';
import type { StoreKind } from '../stores/rules.ts';
import type { Connection } from '../stores/store.ts';
import { Results } from './results.ts';

/** What a replica remembers of one config between passes. It only saves work: losing it costs reads, never writes. */
export interface Memory extends SourceMemory {
  readonly generation: number | undefined;
  readonly connections: Map<StoreKind, Connection>;
  credentialsVersion?: string;
  results: Results;
  /** When the next check for drift is due. Unset while one is under way. */
  checkAt?: number | undefined;
  /** When the store for properties was last checked. */
  propertiesCheckedAt?: number;
  /** The last request for a check that was taken up. */
  request?: string | undefined;
}

export interface SyncPass extends Pass {
  readonly memory: Memory;
}

/** Timers overflow at 24 days. */
const longestIntervalMs = 7 * 86_400_000;
const graceMs = 15 * 60_000;

export function intervalMsOf({ spec }: Config): number {
  return Math.min(durationMs(spec.reconcileInterval), longestIntervalMs);
}

export class Memories {
  /** One that is no longer asked for has gone to another replica, and its values should not stay here. */
  readonly #byUid = new LRUCache<string, Memory>({ ttl: graceMs, ttlAutopurge: true });

  of(config: Config): Memory {
    const { uid, generation } = config.metadata;
    const known = this.#byUid.get(uid);
    const memory: Memory =
      known && known.generation === generation
        ? known
        : { generation, connections: new Map(), results: new Results(config) };
    // Another replica has had the config meanwhile, and may have written.
    if (memory.results.revision !== config.status?.sourceRevision)
      Object.assign(memory, { results: new Results(config), checkAt: undefined, request: undefined });
    this.#byUid.set(uid, memory, { ttl: intervalMsOf(config) + graceMs });
    return memory;
  }

  forget({ metadata }: Config): void {
    this.#byUid.delete(metadata.uid);
  }
}
