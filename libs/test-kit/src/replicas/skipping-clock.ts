import { systemClock, type Clock, type Timer } from '@trimtab/reconcile-kit';

/** Runs as real time does, since the servers beside it do, and can also be moved ahead. */
export class SkippingClock implements Clock {
  readonly #rearmers = new Set<() => void>();
  #skippedMs = 0;

  now(): number {
    return systemClock.now() + this.#skippedMs;
  }

  date(): Date {
    return new Date(Date.now() + this.#skippedMs);
  }

  after(ms: number, callback: () => void): Timer {
    const dueAt = this.now() + ms;
    let timer: Timer | undefined;
    let holdsProcess = true;
    const clear = (): void => {
      timer?.clear();
      this.#rearmers.delete(arm);
    };
    const arm = (): void => {
      timer?.clear();
      timer = systemClock.after(Math.max(0, dueAt - this.now()), () => {
        clear();
        callback();
      });
      if (!holdsProcess) timer.unref();
    };
    this.#rearmers.add(arm);
    arm();
    return {
      clear,
      unref() {
        holdsProcess = false;
        timer?.unref();
      },
    };
  }

  /** The timers that fall due fire in the next turn of the event loop. */
  skip(ms: number): void {
    this.#skippedMs += ms;
    for (const rearm of this.#rearmers) rearm();
  }
}
