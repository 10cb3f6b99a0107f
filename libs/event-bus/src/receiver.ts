import { SpanKind, SpanStatusCode, type Counter } from '@opentelemetry/api';
import {
  abandonOnAbort,
  contextFrom,
  deadline,
  keyOf,
  messageOf,
  settleWithin,
  traceFields,
  type Kind,
  type Manager,
} from '@trimtab/reconcile-kit';
import { UnrecoverableError, Worker, type Job } from 'bullmq';
import { once } from 'node:events';
import { eventSchema, type BusEvent, type EventType, type SourceOf } from './contracts.ts';
import type { RedisConnections } from './redis-connections.ts';
import type { SourceKinds } from './source-kinds.ts';

export interface Subscription<Event extends EventType = EventType> {
  event: Event;
  /**
   * Runs on any replica, and perhaps twice. So it reads the named object from the API server,
   * and its only effect is an idempotent write to Kubernetes. An event whose kind is not registered never gets here.
   */
  handle(kind: Kind<SourceOf<Event>>, event: BusEvent, signal: AbortSignal): Promise<void>;
  /** Does for all sources what `handle` does for one. The leader runs it at its start and then every 60 s. */
  sweep(signal: AbortSignal): Promise<void>;
}

const handlerDeadlineMs = 30_000;
const closeDeadlineMs = 3000;
/** Ends a connection to a server that has vanished. It must outlast BullMQ's blocking reads, which take up to 10 s. */
const socketTimeoutMs = 20_000;

/** Takes events from one app's queue. One that keeps failing ends in the queue's bounded set of failed jobs. */
export class Receiver {
  readonly #manager: Manager;
  readonly #subscriptions: readonly Subscription[];
  readonly #sources: SourceKinds;
  readonly #outcomes: Counter;

  constructor(manager: Manager, subscriptions: readonly Subscription[], sources: SourceKinds) {
    this.#manager = manager;
    this.#subscriptions = subscriptions;
    this.#sources = sources;
    this.#outcomes = manager.meter.createCounter('trimtab_events_received_total', {
      description: 'Events taken from Redis: handled, retried or set_aside',
    });
  }

  async run(redis: RedisConnections, prefix: string, signal: AbortSignal): Promise<void> {
    const { name, log } = this.#manager;
    for (const { event } of this.#subscriptions) {
      for (const result of ['handled', 'retried', 'set_aside']) this.#outcomes.add(0, { event, result });
    }
    const stopped = once(signal, 'abort');
    // Handlers read caches, and would use up a healthy event's attempts while those fill.
    await Promise.race([this.#manager.whenSynced(), stopped]);
    if (signal.aborted) return;

    const connection = redis.open({ maxRetriesPerRequest: null, socketTimeout: socketTimeoutMs });
    const worker = new Worker<unknown>(name, (job) => this.#process(job, signal), {
      connection,
      prefix,
      concurrency: 8,
      skipVersionCheck: true,
      // A job stalls when its replica dies, which says nothing against the job.
      maxStalledCount: 10,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 100 },
    });
    worker.on('error', (error) => redis.reportFailure(error));
    worker.on('completed', (job) => this.#count(job, 'handled'));
    worker.on('failed', (job, error) => {
      const isFinal = job?.finishedOn !== undefined;
      this.#count(job, isFinal ? 'set_aside' : 'retried');
      if (isFinal) log.error({ job: job.id, cause: messageOf(error) }, 'set an event aside');
    });

    await stopped;
    await settleWithin(worker.close(connection.status !== 'ready'), closeDeadlineMs);
    void worker.disconnect().catch(() => undefined);
    connection.disconnect();
  }

  #subscriptionFor(job: Job | undefined): Subscription | undefined {
    return this.#subscriptions.find(({ event }) => event === job?.name);
  }

  #count(job: Job | undefined, result: string): void {
    this.#outcomes.add(1, { event: this.#subscriptionFor(job)?.event ?? 'unknown', result });
  }

  async #process(job: Job<unknown>, stopping: AbortSignal): Promise<void> {
    const subscription = this.#subscriptionFor(job);
    const event = eventSchema.safeParse(job.data).data;
    const kind = event && subscription && (await this.#sources.ofEvent(subscription.event, event));
    if (!kind) throw new UnrecoverableError('not an event that this app takes');

    const options = { kind: SpanKind.CONSUMER, attributes: { 'event.kind': event.kind, 'event.key': keyOf(event) } };
    await this.#manager.tracer.startActiveSpan(
      `receive ${job.name}`,
      options,
      contextFrom(event.traceparent),
      async (span) => {
        const { signal, clear } = deadline(handlerDeadlineMs, `handling ${job.name}`, stopping);
        try {
          await abandonOnAbort(subscription.handle(kind, event, signal), signal);
        } catch (error) {
          span.setStatus({ code: SpanStatusCode.ERROR, message: messageOf(error) });
          const fields = { event: job.name, object: keyOf(event), cause: messageOf(error), ...traceFields(span) };
          // BullMQ stores a failure's message and stack in Redis, and they may quote what the handler read.
          this.#manager.log.warn(fields, 'handling failed');
          throw new HandlerFailure();
        } finally {
          clear();
          span.end();
        }
      },
    );
  }
}

class HandlerFailure extends Error {
  override readonly message = "the handler failed: see the receiver's log";
}
