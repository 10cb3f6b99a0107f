import { systemClock, type Clock, type Timer } from '../time/clock.ts';
import { FairLine } from './fair-line.ts';

/** `change`: something happened to the object. `background`: start-up, hand-over, resync and periodic checks. */
export type Priority = 'change' | 'background';

export interface WorkItem {
  key: string;
  priority: Priority;
  /** Empty in a queue that has no tenants. */
  tenant: string;
  /** On the clock of `performance.now()`. */
  queuedAt: number;
}

/** While both kinds wait, background work gets one turn after this many changes. */
const changesPerBackgroundTurn = 7;

/**
 * Runs `work` for keys: never twice at once for one key, and for at most `concurrency` keys at once.
 * A key that is added while it waits is merged; one added while it runs is run again afterwards.
 *
 * Given `tenantOf`, tenants take turns, and one starts a run only while it holds fewer workers than are free. Turns alone
 * would not do, since a run cannot be taken back: a tenant that came first could fill every worker with runs that hang.
 * By this rule it gets half of the workers, the next such tenant half of the rest, and so on.
 */
export class WorkQueue {
  readonly #work: (item: WorkItem) => Promise<void>;
  readonly #concurrency: number;
  readonly #clock: Clock;
  readonly #tenantOf: ((key: string) => string) | undefined;
  /** Includes keys that wait for their own run to end, which are in no line yet. */
  readonly #waiting = new Map<string, WorkItem>();
  readonly #lines = { change: new FairLine<WorkItem>(), background: new FairLine<WorkItem>() };
  readonly #startedAt = new Map<string, number>();
  readonly #runsByTenant = new Map<string, number>();
  readonly #delayed = new Map<string, { timer: Timer; dueAt: number }>();
  #changesInARow = 0;
  #dispatchPlanned = false;
  #stopped = false;

  /** `work` must not reject. */
  constructor(
    work: (item: WorkItem) => Promise<void>,
    concurrency: number,
    clock: Clock = systemClock,
    tenantOf?: (key: string) => string,
  ) {
    if (!Number.isInteger(concurrency) || concurrency < 1) {
      throw new RangeError(`concurrency must be a positive integer, not ${concurrency}`);
    }
    this.#work = work;
    this.#concurrency = concurrency;
    this.#clock = clock;
    this.#tenantOf = tenantOf;
  }

  depth(priority: Priority): number {
    return this.#lines[priority].size;
  }

  /** When each run in progress began. */
  get runStarts(): number[] {
    return [...this.#startedAt.values()];
  }

  add(key: string, priority: Priority): void {
    if (this.#stopped) return;
    const item = this.#waiting.get(key) ?? {
      key,
      priority,
      tenant: this.#tenantOf?.(key) ?? '',
      queuedAt: performance.now(),
    };
    if (priority === 'change') {
      this.#lines.background.delete(item);
      item.priority = priority;
    }
    this.#waiting.set(key, item);
    if (!this.#startedAt.has(key)) this.#lineUp(item);
  }

  /** The earliest of several delays counts. Any run of the key cancels it, since that run plans its own sequel. */
  addAfter(key: string, delayMs: number, priority: Priority): void {
    const dueAt = this.#clock.now() + delayMs;
    if (this.#stopped || dueAt >= (this.#delayed.get(key)?.dueAt ?? Infinity)) return;
    this.#cancelDelay(key);
    const due = (): void => {
      this.#delayed.delete(key);
      this.add(key, priority);
    };
    this.#delayed.set(key, { timer: this.#clock.after(delayMs, due), dueAt });
  }

  /** Starts nothing more. Runs in progress go on. */
  stop(): void {
    this.#stopped = true;
    for (const key of this.#delayed.keys()) this.#cancelDelay(key);
  }

  #cancelDelay(key: string): void {
    this.#delayed.get(key)?.timer.clear();
    this.#delayed.delete(key);
  }

  #lineUp(item: WorkItem): void {
    this.#lines[item.priority].add(item);
    this.#planDispatch();
  }

  /** Waiting for the event loop merges a burst of adds, and lets I/O in between runs that never wait. */
  #planDispatch(): void {
    if (this.#dispatchPlanned) return;
    this.#dispatchPlanned = true;
    setImmediate(() => {
      this.#dispatchPlanned = false;
      while (!this.#stopped && this.#startedAt.size < this.#concurrency) {
        const item = this.#takeNext();
        if (item === undefined) return;
        void this.#run(item);
      }
    });
  }

  #takeNext(): WorkItem | undefined {
    const { change, background } = this.#lines;
    const free = this.#concurrency - this.#startedAt.size;
    const mayStart = (tenant: string): boolean => !this.#tenantOf || (this.#runsByTenant.get(tenant) ?? 0) < free;
    const item =
      this.#changesInARow >= changesPerBackgroundTurn
        ? (background.shift(mayStart) ?? change.shift(mayStart))
        : (change.shift(mayStart) ?? background.shift(mayStart));
    if (item) this.#changesInARow = item.priority === 'change' && background.size > 0 ? this.#changesInARow + 1 : 0;
    return item;
  }

  #countRuns(tenant: string, difference: 1 | -1): void {
    const runs = (this.#runsByTenant.get(tenant) ?? 0) + difference;
    if (runs === 0) this.#runsByTenant.delete(tenant);
    else this.#runsByTenant.set(tenant, runs);
  }

  async #run(item: WorkItem): Promise<void> {
    const { key, tenant } = item;
    this.#waiting.delete(key);
    this.#cancelDelay(key);
    this.#startedAt.set(key, performance.now());
    this.#countRuns(tenant, 1);
    try {
      await this.#work(item);
    } finally {
      this.#startedAt.delete(key);
      this.#countRuns(tenant, -1);
      const again = this.#waiting.get(key);
      if (again) this.#lineUp(again);
      this.#planDispatch();
    }
  }
}
