import type { Counter } from '@opentelemetry/api';
import { abandonOnAbort, Alarm, backoffMs, deadline, pause, type Logger } from '@trimtab/reconcile-kit';
import { Queue, type JobsOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import type { BusEvent, EventType } from './contracts.ts';
import type { Subscribers } from './subscribers.ts';

type Batch = [id: string, event: BusEvent][];

export interface PublisherParts {
  type: EventType;
  subscribers: Subscribers;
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

/** Posts one type of event to its subscribers through an outbox in memory, so that the caller never waits for Redis. */
export class Publisher {
  readonly #parts: PublisherParts;
  readonly #outbox = new Map<string, BusEvent>();
  readonly #alarm = new Alarm();
  readonly #queues = new Map<string, Queue<BusEvent>>();

  constructor(parts: PublisherParts) {
    this.#parts = parts;
  }

  post(event: BusEvent): void {
    const id = [this.#parts.type, event.apiVersion, event.kind, event.namespace, event.name].join('|');
    if (this.#outbox.size >= mostWaitingEvents && !this.#outbox.has(id)) this.#count('dropped', 1);
    else this.#outbox.set(id, event);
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

  /**
   * False if no subscriber has room. That is no failure of Redis: none may be installed. One whose queue is full must not
   * hold up the others, so what they are sent is left to its sweep.
   */
  async #send(batch: Batch): Promise<boolean> {
    const { type, subscribers, log } = this.#parts;
    const queues = (await subscribers.of(type)).map((app) => this.#queueOf(app));
    const withRoom = [];
    for (const queue of queues) {
      if ((await queue.getWaitingCount()) < mostWaitingEvents) withRoom.push(queue);
      else log.debug({ queue: queue.name }, 'the queue is full');
    }
    if (withRoom.length === 0) return false;
    const jobs = batch.map(([id, event]) => ({
      name: type,
      data: event,
      // Without `keepLastIfActive`, an event that arrives while its predecessor is handled would be lost.
      opts: { ...jobOptions, deduplication: { id, keepLastIfActive: true } },
    }));
    await Promise.all(withRoom.map((queue) => queue.addBulk(jobs)));
    this.#count('sent', batch.length * withRoom.length);
    this.#count('dropped', batch.length * (queues.length - withRoom.length));
    return true;
  }

  #noteSent(batch: Batch): void {
    // A newer event for the object may have come meanwhile.
    for (const [id, event] of batch) if (this.#outbox.get(id) === event) this.#outbox.delete(id);
  }

  /** Made only on a live connection, with no start-up checks: BullMQ keeps a failed start for good. */
  #queueOf(app: string): Queue<BusEvent> {
    const { prefix, connection, onFailure } = this.#parts;
    const queue =
      this.#queues.get(app) ??
      new Queue<BusEvent>(app, {
        connection,
        prefix,
        skipVersionCheck: true,
        skipWaitingForReady: true,
        streams: { events: { maxLen: 100 } },
      }).on('error', onFailure);
    this.#queues.set(app, queue);
    return queue;
  }

  #count(result: 'sent' | 'dropped', count: number): void {
    this.#parts.outcomes.add(count, { event: this.#parts.type, result });
  }
}
