import { LRUCache } from 'lru-cache';

interface Read {
  startedAt: number;
  answer: Promise<unknown>;
}

/** Gives the answer of `read`, or of an earlier one with the same key. */
export type Share = <T>(key: string, read: () => Promise<T>) => Promise<T>;

/**
 * In a storm, thousands of waiting signals ask about the same few objects. They share a read only if it began after
 * they arrived, so no signal is ever given a view from before its own time.
 */
export class SharedReads {
  readonly #reads = new LRUCache<string, Read>({ max: 2000, ttl: 5000 });

  /** `arrivedAt` is on the clock of `performance.now()`. */
  since(arrivedAt: number): Share {
    return <T>(key: string, read: () => Promise<T>) => {
      const earlier = this.#reads.get(key);
      if (earlier && earlier.startedAt >= arrivedAt) return earlier.answer as Promise<T>;
      const startedAt = performance.now();
      const answer = read();
      this.#reads.set(key, { startedAt, answer });
      answer.catch(() => this.#reads.delete(key));
      return answer;
    };
  }
}
