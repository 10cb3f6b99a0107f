import pLimit, { type LimitFunction } from 'p-limit';

/** Runs at most so many tasks of one key at once, and the others in their order. */
export class KeyedLimit {
  readonly #concurrency: number;
  readonly #byKey = new Map<string, { limit: LimitFunction; tasks: number }>();

  constructor(concurrency: number) {
    this.#concurrency = concurrency;
  }

  async run<T>(key: string, task: () => Promise<T>): Promise<T> {
    const line = this.#byKey.get(key) ?? { limit: pLimit(this.#concurrency), tasks: 0 };
    this.#byKey.set(key, line);
    line.tasks += 1;
    try {
      return await line.limit(task);
    } finally {
      if (--line.tasks === 0) this.#byKey.delete(key);
    }
  }
}
