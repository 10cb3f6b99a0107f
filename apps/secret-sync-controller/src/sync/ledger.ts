import { isReady, type Clock } from '@trimtab/reconcile-kit';
import type { Config } from '../api/config.ts';
import { isFileSource } from '../api/source-kinds.ts';
import type { Wanted } from '../plan/plan.ts';
import type { KeyResult } from './sync-store.ts';

interface Line {
  readonly wanted: Wanted;
  readonly result: KeyResult;
  readonly round: number;
  readonly at: number;
}

/** What a pass has to do, most urgent first. */
export interface Agenda {
  /** New or changed. */
  readonly unknown: Wanted[];
  /** Settled in an earlier round, and due to be checked for drift. */
  readonly due: Wanted[];
  /** Failed for a cause that may have passed, the longest ago first. */
  readonly failed: Wanted[];
}

/** A timer may fire a little early. */
const timerSlackMs = 250;

function idOf({ store, name }: Wanted): string {
  return `${store} ${name}`;
}

/** The name under which `status.sync` lists a key. */
export function listedName({ store, key, name }: Wanted): string {
  return store === 'aws-parameter-store' || store === 'azure-app-configuration' ? key : name;
}

/**
 * How each key of one config fared. A commit then costs requests only for the keys that it changes, and a pass that
 * was cut short goes on where it stopped. Each round checks every key against the store once.
 */
export class Ledger {
  revision: string | undefined;
  /** The names that were wanted when pruning last succeeded. */
  prunedFor: string | undefined;
  readonly #clock: Clock;
  #inSyncAt: string | undefined;
  #lines = new Map<string, Line>();
  #updateCounts = new Map<string, number>();
  #round = 0;
  #roundEndedAt: number | undefined;
  #request: string | undefined;

  constructor(config: Config, clock: Clock) {
    this.#clock = clock;
    this.revision = config.status?.sourceRevision;
    this.#inSyncAt = isReady(config) && isFileSource(config.spec.sourceRef.kind) ? this.revision : undefined;
    for (const group of ['secrets', 'properties'] as const) {
      for (const [name, { updateCount = 0 }] of Object.entries(config.status?.sync?.[group] ?? {})) {
        this.#updateCounts.set(`${group} ${name}`, updateCount);
      }
    }
  }

  /** Takes in a revision's keys. A new round begins when the interval is over, or on a request not seen before. */
  begin(revision: string, keys: readonly Wanted[], intervalMs: number, request: string | undefined): void {
    const isRequested = request !== undefined && request !== this.#request;
    if (isRequested) this.prunedFor = undefined;
    if (isRequested || (this.#roundEndedAt !== undefined && this.msUntilRound(intervalMs) <= timerSlackMs)) {
      this.#round += 1;
      this.#roundEndedAt = undefined;
    }
    this.#request = request;
    this.revision = revision;
    if (revision !== this.#inSyncAt) this.#inSyncAt = undefined;

    const [lines, counts] = [this.#lines, this.#updateCounts];
    [this.#lines, this.#updateCounts] = [new Map<string, Line>(), new Map<string, number>()];
    for (const wanted of keys) {
      const line = lines.get(idOf(wanted));
      // A name that comes and goes again between two prunings leaves the same names, and yet one too many.
      if (!counts.has(countId(wanted))) this.prunedFor = undefined;
      const isSame = line?.wanted.value === wanted.value && line.wanted.disabled === wanted.disabled;
      if (isSame) this.#lines.set(idOf(wanted), line);
      this.#updateCounts.set(countId(wanted), counts.get(countId(wanted)) ?? 0);
    }
  }

  agenda(keys: readonly Wanted[]): Agenda {
    const {
      unknown = [],
      failed = [],
      due = [],
    } = Object.groupBy(keys, (wanted) => {
      const line = this.#lines.get(idOf(wanted));
      if (line === undefined) return 'unknown';
      if (line.result.state === 'failed' && line.result.transient) return 'failed';
      return line.round === this.#round ? 'settled' : 'due';
    });
    const triedAt = (wanted: Wanted): number => this.#lines.get(idOf(wanted))?.at ?? 0;
    return { unknown, due, failed: failed.sort((left, right) => triedAt(left) - triedAt(right)) };
  }

  resultOf(wanted: Wanted): KeyResult | undefined {
    return this.#lines.get(idOf(wanted))?.result;
  }

  /** Whether the store is known to have held this very value, so that a difference now is drift. */
  wasInSync(wanted: Wanted): boolean {
    const result = this.resultOf(wanted);
    return result ? result.state === 'in-sync' : this.isUnchangedSinceReady && this.#round === 0;
  }

  /** The config was Ready at this revision when this replica took it on. */
  get isUnchangedSinceReady(): boolean {
    return this.#inSyncAt !== undefined;
  }

  updateCountOf(wanted: Wanted): number {
    return this.#updateCounts.get(countId(wanted)) ?? 0;
  }

  record(wanted: Wanted, result: KeyResult): void {
    this.#lines.set(idOf(wanted), { wanted, result, round: this.#round, at: this.#clock.now() });
    if (result.state === 'in-sync' && result.wrote) {
      this.#updateCounts.set(countId(wanted), this.updateCountOf(wanted) + 1);
    }
  }

  endRound(): void {
    this.#roundEndedAt ??= this.#clock.now();
  }

  msUntilRound(intervalMs: number): number {
    return this.#roundEndedAt === undefined ? 0 : Math.max(this.#roundEndedAt + intervalMs - this.#clock.now(), 0);
  }
}

function countId(wanted: Wanted): string {
  return `${wanted.group} ${listedName(wanted)}`;
}
