import { RetryLater } from '@trimtab/http-api';
import pLimit from 'p-limit';

export type Turnstile = <T>(work: () => Promise<T>) => Promise<T>;

/** For costly work that anyone can ask for: some runs, more waits, and the rest is refused at once. */
export function turnstile(what: string, limits: { running: number; waiting: number }): Turnstile {
  const limit = pLimit(limits.running);
  return async (work) => {
    if (limit.pendingCount >= limits.waiting) throw new RetryLater(429, `too many ${what} at once`);
    return limit(work);
  };
}
