import { pause } from '@trimtab/reconcile-kit';

const WINDOW_MS = 500;
const CHANGES_IN_A_BURST = 10;
/** Status is held back no longer than this, however long changes keep pouring in. */
const LONGEST_HOLD_MS = 90_000;

const PUBLISH_INTERVAL_MS = 250;

/** Tells when records are changing in bulk. Our own writes then stand back, and leave the API server to the changes. */
export class BurstThrottle {
  readonly #recent: number[] = [];
  #startedAt = 0;

  noteChange(): void {
    const now = performance.now();
    if (!this.#isOn(now)) this.#startedAt = now;
    if (this.#recent.push(now) > CHANGES_IN_A_BURST) this.#recent.shift();
  }

  /** Lets a zone's changes gather, if it was published a moment ago. A quiet zone is never delayed. */
  async gather(publishedAt: number, signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const restMs = publishedAt + PUBLISH_INTERVAL_MS - now;
    if (this.#isOn(now) && restMs > 0) await pause(restMs, signal);
  }

  async untilQuiet(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.#isOn(performance.now()) && performance.now() - this.#startedAt < LONGEST_HOLD_MS) {
      await pause(WINDOW_MS / 2, signal);
    }
  }

  #isOn(now: number): boolean {
    return this.#recent.length === CHANGES_IN_A_BURST && now - (this.#recent[0] ?? 0) < WINDOW_MS;
  }
}
