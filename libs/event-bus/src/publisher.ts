import type { Counter } from '@opentelemetry/api';
import { abandonOnAbort, Alarm, backoffMs, deadline, pause, type Logger } from '@trimtab/reconcile-kit';
import { Queue, type JobsOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import type { BusEvent, EventType } from './contracts.ts';

interface Posting {
  type: EventType;
  event: BusEvent;
}

export interface PublisherParts {
  receiver: string;
  prefix: string;
  connection: Redis;
  log: Logger;
  outcomes: Counter;
  /** Hears of each failure of Redis. */
  onFailure: (error: unknown) => void;
}

/** For a queue that nobody reads, and for the outbox behind it. What neither can hold is left to the receiver's sweep. */
const mostWaitingEvents = 10_000;
const batchSize = 200;
const sendDeadlineMs = 3000;
const lastSendDeadlineMs = 1000;

const jobOptions: JobsOptions = {
  attempts: 5,
  backoff: { type: 'exponential', delay: 250 },
  removeOnComplete: true,
  removeOnFail: { count: 100 },
};

function idOf({ type, event }: Posting): string {
  return [type, event.apiVersion, event.kind, event.namespace, event.name].join('|');
}

/** Posts events to one receiver's queue through an outbox in memory, so that the caller never waits for Redis. */
export class Publisher {
  readonly #parts: PublisherParts;
  readonly #outbox = new Map<string, Posting>();
  readonly #alarm = new Alarm();
  #queue: Queue<BusEvent> | undefined;

  constructor(parts: PublisherParts) {
    this.#parts = parts;
  }

  post(type: EventType, event: BusEvent): void {
    const posting = { type, event };
    const id = idOf(posting);
    if (this.#outbox.size >= mostWaitingEvents && !this.#outbox.has(id)) this.#count(posting, 'dropped');
    else this.#outbox.set(id, posting);
    this.#alarm.ring();
  }

  /** Sends until `signal` aborts, and then tries once more for what is left. */
  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#alarm.ring());
    let failures = 0;
    while (!signal.aborted) {
      if (this.#outbox.size === 0) await this.#alarm.sleep(60_000);
      failures = (await this.#emptyOutbox(sendDeadlineMs, signal)) ? 0 : failures + 1;
      if (failures > 0) await pause(backoffMs(failures, { firstMs: 100, longestMs: 2000 }), signal);
    }
    await this.#emptyOutbox(lastSendDeadlineMs);
  }

  async #emptyOutbox(deadlineMs: number, parent?: AbortSignal): Promise<boolean> {
    while (this.#outbox.size > 0) {
      if (this.#parts.connection.status !== 'ready') return false;
      // BullMQ can wait for ever on a Redis that is frozen.
      const { signal, clear } = deadline(deadlineMs, 'publishing', parent);
      try {
        const batch = this.#outbox.entries().take(batchSize).toArray();
        if (!(await abandonOnAbort(this.#send(batch), signal))) return false;
        this.#noteSent(batch);
      } catch (error) {
        this.#parts.onFailure(error);
        return false;
      } finally {
        clear();
      }
    }
    return true;
  }

  /** False if the queue is full. That is no failure of Redis: the receiver may simply not be installed. */
  async #send(batch: [string, Posting][]): Promise<boolean> {
    const queue = this.#openQueue();
    if ((await queue.getWaitingCount()) >= mostWaitingEvents) {
      this.#parts.log.debug({ queue: queue.name }, 'the queue is full');
      return false;
    }
    const jobs = batch.map(([id, { type, event }]) => ({
      name: type,
      data: event,
      // Without `keepLastIfActive`, an event that arrives while its predecessor is handled would be lost.
      opts: { ...jobOptions, deduplication: { id, keepLastIfActive: true } },
    }));
    await queue.addBulk(jobs);
    return true;
  }

  #noteSent(batch: [string, Posting][]): void {
    for (const [id, posting] of batch) {
      // A newer event for the object may have come meanwhile.
      if (this.#outbox.get(id) === posting) this.#outbox.delete(id);
      this.#count(posting, 'sent');
    }
  }

  /** Made only on a live connection, with no start-up checks: BullMQ keeps a failed start for good. */
  #openQueue(): Queue<BusEvent> {
    const { receiver, prefix, connection, onFailure } = this.#parts;
    this.#queue ??= new Queue<BusEvent>(receiver, {
      connection,
      prefix,
      skipVersionCheck: true,
      skipWaitingForReady: true,
      streams: { events: { maxLen: 100 } },
    }).on('error', onFailure);
    return this.#queue;
  }

  #count({ type }: Posting, result: 'sent' | 'dropped'): void {
    this.#parts.outcomes.add(1, { event: type, result });
  }
}
