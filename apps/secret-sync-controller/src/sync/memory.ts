import { durationMs, type Clock } from '@trimtab/reconcile-kit';
import { LRUCache } from 'lru-cache';
import type { Config } from '../api/config.ts';
import type { LastRead } from '../sources/read-archive.ts';
import type { StoreKind } from '../stores/rules.ts';
import type { Connection } from '../stores/store.ts';
import { Ledger } from './ledger.ts';

/** What a replica remembers of one config between passes. It only saves work: losing it costs reads, never writes. */
export interface Memory {
  readonly generation: number | undefined;
  readonly connections: Map<StoreKind, Connection>;
  credentialsVersion?: string;
  lastRead?: LastRead;
  ledger: Ledger;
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
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  of(config: Config): Memory {
    const { uid, generation } = config.metadata;
    const known = this.#byUid.get(uid);
    const memory =
      known && known.generation === generation
        ? known
        : { generation, connections: new Map(), ledger: new Ledger(config, this.#clock) };
    // Another replica has had the config meanwhile, and may have written.
    if (memory.ledger.revision !== config.status?.sourceRevision) memory.ledger = new Ledger(config, this.#clock);
    this.#byUid.set(uid, memory, { ttl: intervalMsOf(config) + graceMs });
    return memory;
  }

  forget({ metadata }: Config): void {
    this.#byUid.delete(metadata.uid);
  }
}
