import { RetryLater } from '@trimtab/http-api';
import pLimit from 'p-limit';

export type ConcurrencyLimit = <T>(work: () => Promise<T>) => Promise<T>;

/** For costly work that anyone can ask for: some runs, more waits, and the rest is refused at once. */
export function concurrencyLimit(what: string, limits: { running: number; waiting: number }): ConcurrencyLimit {
  const limit = pLimit(limits.running);
  return async (work) => {
    if (limit.pendingCount >= limits.waiting) throw new RetryLater(429, `too many ${what} at once`);
    return limit(work);
  };
}
