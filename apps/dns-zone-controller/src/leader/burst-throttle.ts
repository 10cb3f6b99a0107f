import type { Clock } from '@trimtab/reconcile-kit';

const WINDOW_MS = 500;
const CHANGES_IN_A_BURST = 10;
/** Status is held back no longer than this, however long changes keep pouring in. */
const LONGEST_HOLD_MS = 90_000;

const PUBLISH_INTERVAL_MS = 250;

/** Tells when records are changing in bulk. Our own writes then stand back, and leave the API server to the changes. */
export class BurstThrottle {
  readonly #clock: Clock;
  readonly #recent: number[] = [];
  /** One timer serves them all: a recheck for each of thousands of records would cost more than their writes. */
  readonly #held = new Map<string, () => void>();
  #startedAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  noteChange(): void {
    const now = this.#clock.now();
    if (!this.#isOn(now)) this.#startedAt = now;
    if (this.#recent.push(now) > CHANGES_IN_A_BURST) this.#recent.shift();
  }

  /** How much longer a zone's changes should gather, if it was published a moment ago. A quiet zone is never delayed. */
  gatheringMs(publishedAt: number): number {
    const now = this.#clock.now();
    return this.#isOn(now) ? Math.max(publishedAt + PUBLISH_INTERVAL_MS - now, 0) : 0;
  }

  /** Whether an object's status should stand back. If so, `wake` is called once it need not. */
  holds(uid: string, wake: () => void): boolean {
    if (!this.#isHolding()) return false;
    if (this.#held.size === 0) this.#planRelease();
    this.#held.set(uid, wake);
    return true;
  }

  #planRelease(): void {
    const release = (): void => {
      if (this.#isHolding()) {
        this.#planRelease();
        return;
      }
      for (const wake of this.#held.values()) wake();
      this.#held.clear();
    };
    this.#clock.after(WINDOW_MS / 2, release).unref();
  }

  #isHolding(): boolean {
    const now = this.#clock.now();
    return this.#isOn(now) && now - this.#startedAt < LONGEST_HOLD_MS;
  }

  #isOn(now: number): boolean {
    return this.#recent.length === CHANGES_IN_A_BURST && now - (this.#recent[0] ?? 0) < WINDOW_MS;
  }
}
