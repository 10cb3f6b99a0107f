import { abandonOnAbort, pause } from '@trimtab/reconcile-kit';
import type { Redis } from 'ioredis';
import type { EventType } from './contracts.ts';

const [registerEveryMs, retryAfterMs] = [10_000, 200];

/** Which apps take each event. BullMQ does not fan out, so each of them has a queue of its own, named after it. */
export class Subscribers {
  readonly #connection: Redis;
  readonly #prefix: string;
  /** Redis may lose its data, and a subscriber takes some seconds to register again. */
  readonly #seen = new Map<EventType, Set<string>>();

  constructor(connection: Redis, prefix: string) {
    this.#connection = connection;
    this.#prefix = prefix;
  }

  async of(event: EventType): Promise<string[]> {
    const registered = await this.#connection.smembers(this.#keyOf(event));
    const all = new Set([...(this.#seen.get(event) ?? []), ...registered]);
    this.#seen.set(event, all);
    return [...all];
  }

  async keepRegistered(
    app: string,
    events: readonly EventType[],
    { signal, onFailure }: { signal: AbortSignal; onFailure: (error: unknown) => void },
  ): Promise<void> {
    const register = (): Promise<unknown> =>
      Promise.all(events.map((event) => this.#connection.sadd(this.#keyOf(event), app)));
    while (events.length > 0 && !signal.aborted) {
      const isReady = this.#connection.status === 'ready';
      const isRegistered = isReady && (await abandonOnAbort(register(), signal).catch(onFailure)) !== undefined;
      await pause(isRegistered ? registerEveryMs : retryAfterMs, signal);
    }
  }

  #keyOf(event: EventType): string {
    return `${this.#prefix}:subscribers:${event}`;
  }
}
