import { crc32 } from 'node:zlib';
import type { Clock, Timer } from '../time/clock.ts';
import { settleWithin } from '../time/waiting.ts';

/** The right to work on some keys, until `release` or until `signal` aborts. */
export interface Permit {
  signal: AbortSignal;
  release: () => void;
}

/** One unbroken period of holding a partition. */
interface Tenure {
  ending: AbortController;
  /** Runs start only while it is `working`. */
  phase: 'loading' | 'working' | 'draining';
  runs: Set<Promise<unknown>>;
  /** Work that lasts as long as the tenure, so a drain aborts it rather than wait for it. */
  duties: Set<Promise<unknown>>;
}

const abortedWorkGraceMs = 3000;

/** The partitions that this replica holds, and the work in progress on each. Elections decide; this enforces. */
export class Ownership {
  readonly partitionCount: number;
  readonly #tenures = new Map<number, Tenure>();
  readonly #listeners: ((wasGranted: (shardKey: string) => boolean) => void)[] = [];
  readonly #duties: ((signal: AbortSignal) => Promise<void>)[] = [];
  readonly #loaders: ((held: readonly number[]) => Promise<void>)[] = [];
  readonly #clock: Clock;
  readonly #onLapse: () => void;
  #validUntil = -Infinity;
  #lapseTimer: Timer | undefined;
  #closed = false;

  constructor(partitionCount: number, clock: Clock, onLapse: () => void) {
    this.partitionCount = partitionCount;
    this.#clock = clock;
    this.#onLapse = onLapse;
  }

  get held(): number[] {
    return [...this.#tenures.keys()];
  }

  /** The part of all partitions that is held and loaded, from 0 to 1. */
  get share(): number {
    return [...this.#tenures.values()].filter(({ phase }) => phase !== 'loading').length / this.partitionCount;
  }

  /** Whoever holds the first partition leads, so that there is one leader under sharding too. */
  get leading(): boolean {
    return this.#tenures.has(0);
  }

  get valid(): boolean {
    return this.#clock.now() < this.#validUntil;
  }

  holds(shardKey: string): boolean {
    return this.holdsPartition(this.partitionOf(shardKey));
  }

  holdsPartition(partition: number): boolean {
    return this.#tenures.get(partition)?.phase === 'working';
  }

  /** Every release must hash alike, or replicas of two releases would claim one key during an upgrade. */
  partitionOf(shardKey: string): number {
    return crc32(shardKey) % this.partitionCount;
  }

  acquire(shardKey: string): Permit | undefined {
    this.enforceDeadline();
    const tenure = this.#tenures.get(this.partitionOf(shardKey));
    if (tenure?.phase !== 'working') return undefined;
    const { promise, resolve } = Promise.withResolvers<undefined>();
    tenure.runs.add(promise);
    return {
      signal: tenure.ending.signal,
      release() {
        tenure.runs.delete(promise);
        resolve(undefined);
      },
    };
  }

  onGranted(listener: (wasGranted: (shardKey: string) => boolean) => void): void {
    this.#listeners.push(listener);
  }

  /** `load` is called after each grant and hand-over. Work on new partitions waits for it. It must not reject. */
  beforeWork(load: (held: readonly number[]) => Promise<void>): void {
    this.#loaders.push(load);
  }

  /** `duty` is started each time this replica begins to lead. It must not reject. */
  whileLeading(duty: (signal: AbortSignal) => Promise<void>): void {
    this.#duties.push(duty);
  }

  /** Work may go on until this time on the manager's clock, and is aborted then. */
  extendUntil(time: number): void {
    this.enforceDeadline();
    this.#validUntil = time;
    this.#lapseTimer?.clear();
    this.#lapseTimer = this.#clock.after(time - this.#clock.now(), () => this.#lapse());
    this.#lapseTimer.unref();
  }

  /** Timers are late in a process that was frozen or busy, so each request checks the clock as well. */
  enforceDeadline(): void {
    if (!this.valid) this.#lapse();
  }

  grant(partitions: readonly number[]): void {
    const granted = new Set(partitions.filter((partition) => !this.#tenures.has(partition)));
    if (granted.size === 0 || this.#closed || !this.valid) return;
    for (const partition of granted) {
      const ending = new AbortController();
      const duties = new Set(partition === 0 ? this.#duties.map((duty) => duty(ending.signal)) : []);
      this.#tenures.set(partition, { ending, phase: 'loading', runs: new Set(), duties });
    }
    void this.#load();
  }

  /** Starts nothing more on the partitions, gives their runs `graceMs` to finish, and aborts the rest. */
  async drain(partitions: readonly number[], graceMs: number): Promise<void> {
    await Promise.all(
      partitions.map(async (partition) => {
        const tenure = this.#tenures.get(partition);
        if (tenure === undefined) return;
        tenure.phase = 'draining';
        await settleWithin(Promise.all(tenure.runs), graceMs);
        tenure.ending.abort(new Error('this replica is handing its work over'));
        await settleWithin(Promise.all([...tenure.runs, ...tenure.duties]), abortedWorkGraceMs);
        if (this.#tenures.get(partition) === tenure) this.#tenures.delete(partition);
      }),
    );
    if (!this.#closed) void this.#load();
  }

  /** Drains everything, and takes nothing more. */
  async close(graceMs: number): Promise<void> {
    this.#closed = true;
    await this.drain(this.held, graceMs);
  }

  /** Aborts all work at once. */
  revoke(): void {
    const tenures = [...this.#tenures.values()];
    this.#tenures.clear();
    this.#validUntil = -Infinity;
    for (const { ending } of tenures) ending.abort(new Error('this replica lost its lease'));
  }

  async #load(): Promise<void> {
    const tenures = [...this.#tenures];
    if (this.#loaders.length > 0) await Promise.all(this.#loaders.map((load) => load(this.held)));
    const loaded = new Set<number>();
    for (const [partition, tenure] of tenures) {
      // A partition that was lost meanwhile and granted again waits for a load of its own.
      if (this.#tenures.get(partition) !== tenure || tenure.phase !== 'loading') continue;
      tenure.phase = 'working';
      loaded.add(partition);
    }
    if (loaded.size === 0) return;
    for (const listener of this.#listeners) listener((shardKey) => loaded.has(this.partitionOf(shardKey)));
  }

  #lapse(): void {
    if (this.#tenures.size > 0) this.#onLapse();
    this.revoke();
  }
}
