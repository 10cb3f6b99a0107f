import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { storeRules, type Rates, type StoreKind } from './rules.ts';
import { StoreError } from './store.ts';

const burstMs = 1000;
const firstPauseMs = 250;
const longestPauseMs = 30_000;
const maxAttempts = 6;

export interface Clock {
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

const realClock: Clock = { now: () => performance.now(), sleep: (ms, signal) => sleep(ms, undefined, { signal }) };

/** Paces all requests to one account, from whichever config. When the store throttles one, all of them pause. */
export class RateLimiter {
  readonly #rates: Rates;
  readonly #clock: Clock;
  readonly #nextSlot = { read: -Infinity, write: -Infinity, access: -Infinity };
  #pausedUntil = -Infinity;

  constructor(rates: Rates, clock = realClock) {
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
        const pause = Math.min(Math.max(error.retryAfterMs ?? 0, firstPauseMs * 2 ** (attempt - 1)), longestPauseMs);
        this.#pausedUntil = Math.max(this.#pausedUntil, this.#clock.now() + pause);
        if (attempt === maxAttempts) throw error;
      }
    }
  }

  async #takeSlot(kind: keyof Rates, signal: AbortSignal): Promise<void> {
    do {
      signal.throwIfAborted();
      const now = this.#clock.now();
      const slot = Math.max(this.#nextSlot[kind], this.#pausedUntil, now - burstMs);
      this.#nextSlot[kind] = slot + 1000 / (this.#rates[kind] ?? this.#rates.read);
      if (slot > now) await this.#clock.sleep(slot - now, signal);
    } while (this.#pausedUntil > this.#clock.now());
  }
}

export class RateLimiters {
  readonly #byAccount = new LRUCache<string, RateLimiter, StoreKind>({
    max: 10_000,
    memoMethod: (_key, _stale, { context: kind }) => new RateLimiter(storeRules[kind].rates),
  });

  of(kind: StoreKind, account: string): RateLimiter {
    return this.#byAccount.memo(`${kind} ${account}`, { context: kind });
  }
}
