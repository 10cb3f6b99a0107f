import { setTimeout as sleep } from 'node:timers/promises';

export interface EventuallyOptions {
  /** Default 90 s, which is enough on an overloaded machine. */
  timeoutMs?: number;
  /** Default 100 ms. */
  intervalMs?: number;
  /** Gives up at once, with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** Calls `attempt` until it no longer throws, and returns its result. When time is up, its last error is thrown. */
export async function eventually<T>(attempt: () => T | Promise<T>, options: EventuallyOptions = {}): Promise<T> {
  const { timeoutMs = 90_000, intervalMs = 100, signal } = options;
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() >= deadline) throw error;
    }
    await sleep(intervalMs);
  }
}
