import {
  abandonOnAbort,
  backoffMs,
  currentTraceparent,
  deadline,
  messageOf,
  pause,
  type Kind,
  type KubeObject,
  type Manager,
} from '@trimtab/reconcile-kit';
import { eventTypes, sourceCategories, type EventType } from './contracts.ts';
import { failingSince } from './readiness.ts';
import { Publisher } from './publisher.ts';
import { Receiver, type Subscription } from './receiver.ts';
import { RedisConnections } from './redis-connections.ts';
import type { SentinelOptions } from './redis-options.ts';
import { SourceKinds } from './source-kinds.ts';
import { Subscribers } from './subscribers.ts';

export interface EventBusOptions {
  /** Without it no events are sent or taken, and sweeps alone carry changes. */
  redisUrl?: string | undefined;
  /** With it, `redisUrl` has the address of a Sentinel, and the user, password and database of the primary. */
  sentinel?: SentinelOptions | undefined;
  /** Starts every key in Redis. Default `trimtab`. */
  prefix?: string | undefined;
  /** Default 60 s. */
  sweepEveryMs?: number | undefined;
}

const sweepDeadlineMs = 5 * 60_000;

function isReadinessSource({ categories = [] }: Kind & { categories?: string[] }): boolean {
  return categories.includes(sourceCategories['readiness.changed']);
}

/** Hints between controllers. They make changes travel fast; the receivers' sweeps make them arrive for certain. */
export class EventBus {
  readonly sources: SourceKinds;
  readonly #manager: Manager;
  readonly #sweepEveryMs: number;
  readonly #subscriptions: Subscription[] = [];
  readonly #publishers = new Map<EventType, Publisher>();

  /** The bus starts and stops with the manager. Its name names the app's queue. */
  constructor(
    manager: Manager,
    { redisUrl, sentinel, prefix = 'trimtab', sweepEveryMs = 60_000 }: EventBusOptions = {},
  ) {
    this.sources = new SourceKinds(manager);
    this.#manager = manager;
    this.#sweepEveryMs = sweepEveryMs;
    if (redisUrl === undefined) return;
    const redis = new RedisConnections(redisUrl, sentinel, manager.log);
    manager.onStatusWritten((after, before, kind) => {
      if (isReadinessSource(kind) && failingSince(after) !== failingSince(before))
        this.publish('readiness.changed', after);
    });
    manager.whileRunning('publish events', (signal) => this.#publishUntil(signal, redis, prefix));
    manager.whileRunning('receive events', async (signal) => {
      if (this.#subscriptions.length > 0)
        await new Receiver(manager, this.#subscriptions, this.sources).run(redis, prefix, signal);
    });
  }

  /** Returns at once and never throws. Events for one object merge, and the last one is kept until Redis has it. */
  publish(type: EventType, { apiVersion, kind, metadata }: KubeObject): void {
    const { namespace, name, uid } = metadata;
    const event = { apiVersion, kind, namespace, name, uid, traceparent: currentTraceparent() };
    this.#publishers.get(type)?.post(event);
  }

  /** Call it before the manager starts. */
  subscribe<Event extends EventType>(subscription: Subscription<Event>): void {
    const { event } = subscription;
    this.#manager.whileLeading(`sweep for ${event}`, (signal) => this.#sweepUntil(signal, subscription));
    this.#subscriptions.push(subscription);
  }

  async #publishUntil(signal: AbortSignal, redis: RedisConnections, prefix: string): Promise<void> {
    const { name, log, meter } = this.#manager;
    const connection = redis.open({
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      socketTimeout: 10_000,
    });
    const outcomes = meter.createCounter('trimtab_events_published_total', { description: 'Events sent or dropped' });
    for (const event of eventTypes) {
      for (const result of ['sent', 'dropped']) outcomes.add(0, { event, result });
    }
    const onFailure = (error: unknown): void => redis.reportFailure(error);
    const subscribers = new Subscribers(connection, prefix);
    for (const type of eventTypes) {
      this.#publishers.set(type, new Publisher({ type, subscribers, prefix, connection, log, outcomes, onFailure }));
    }
    const subscribed = this.#subscriptions.map(({ event }) => event);
    await Promise.all([
      ...this.#publishers.values().map((publisher) => publisher.run(signal)),
      subscribers.keepRegistered(name, subscribed, { signal, onFailure }),
      redis.watchForRecovery(connection, `${prefix}:probe`, signal),
    ]);
    connection.disconnect();
  }

  async #sweepUntil(leading: AbortSignal, subscription: Subscription): Promise<void> {
    const { event } = subscription;
    let failures = 0;
    while (!leading.aborted) {
      const { signal, clear } = deadline(sweepDeadlineMs, `the sweep for ${event}`, leading);
      try {
        await abandonOnAbort(subscription.sweep(signal), signal);
        failures = 0;
      } catch (error) {
        failures += 1;
        if (leading.reason === undefined) this.#manager.log.warn({ event, cause: messageOf(error) }, 'a sweep failed');
      } finally {
        clear();
      }
      const retryMs = backoffMs(failures, { firstMs: 1000, longestMs: this.#sweepEveryMs });
      await pause(failures === 0 ? this.#sweepEveryMs : retryMs, leading, this.#manager.clock);
    }
  }
}
