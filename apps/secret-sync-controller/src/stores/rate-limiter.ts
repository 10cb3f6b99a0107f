import { pause, systemClock, type Clock } from '@trimtab/reconcile-kit';
import { LRUCache } from 'lru-cache';
import { storeRules, type Rates, type StoreKind } from './rules.ts';
import { AccountPaused, StoreError } from './store.ts';

const burstMs = 1000;
const firstPauseMs = 250;
const longestPauseMs = 30_000;
/** Sitting out a longer pause would hold a worker for nothing. The run ends instead, and the work queue does the waiting. */
const longestWaitMs = 5000;
const maxAttempts = 6;

/** Paces all requests to one account, from whichever config. When the store throttles one, all of them pause. */
export class RateLimiter {
  readonly #rates: Rates;
  readonly #clock: Clock;
  readonly #nextSlot = { read: -Infinity, write: -Infinity, access: -Infinity };
  #pausedUntil = -Infinity;

  constructor(rates: Rates, clock = systemClock) {
    this.#rates = rates;
    this.#clock = clock;
  }

  async run<Result>(kind: keyof Rates, signal: AbortSignal, send: () => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      await this.#takeSlot(kind, signal);
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof StoreError) || error.failure !== 'throttled') throw error;
        const pauseMs = Math.min(Math.max(error.retryAfterMs ?? 0, firstPauseMs * 2 ** (attempt - 1)), longestPauseMs);
        this.#pausedUntil = Math.max(this.#pausedUntil, this.#clock.now() + pauseMs);
        if (attempt === maxAttempts || pauseMs > longestWaitMs) throw error;
      }
    }
  }

  async #takeSlot(kind: keyof Rates, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    do {
      const now = this.#clock.now();
      if (this.#pausedUntil - now > longestWaitMs) throw new AccountPaused(this.#pausedUntil - now);
      const slot = Math.max(this.#nextSlot[kind], this.#pausedUntil, now - burstMs);
      this.#nextSlot[kind] = slot + 1000 / (this.#rates[kind] ?? this.#rates.read);
      if (slot > now) await pause(slot - now, signal, this.#clock);
      // An abort ends the pause early, and the request must not go out then.
      signal.throwIfAborted();
    } while (this.#pausedUntil > this.#clock.now());
  }
}

export class RateLimiters {
  readonly #clock: Clock;
  readonly #byAccount = new LRUCache<string, RateLimiter, StoreKind>({
    max: 10_000,
    memoMethod: (_key, _stale, { context: kind }) => new RateLimiter(storeRules[kind].rates, this.#clock),
  });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  of(kind: StoreKind, account: string): RateLimiter {
    return this.#byAccount.memo(`${kind} ${account}`, { context: kind });
  }
}
