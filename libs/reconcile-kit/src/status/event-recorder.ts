import type { Logger } from 'pino';
import type { KubeClient } from '../client/client.ts';
import { isNotFound, messageOf } from '../client/errors.ts';
import { kinds } from '../resources/built-in.ts';
import type { KubeObject } from '../resources/objects.ts';
import { dateOf, systemClock, type Clock } from '../time/clock.ts';

export interface KubeEvent {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

interface History {
  /** The object may record as many events as it has whole tokens. */
  tokens: number;
  refilledAt: number;
  last?: KubeEvent & { name: string; count: number };
  /** An object's events are sent in turn, so that a repeat finds the Event that it counts on. */
  sending: Promise<void>;
}

const burst = 25;
const refillMs = 5 * 60_000;
const rememberedObjects = 4096;
const longestBacklog = 1000;
const longestMessage = 1024;

/** Records Kubernetes Events: per object a burst of 25, then one in 5 minutes. Losing one never fails a run. */
export class EventRecorder {
  readonly #client: KubeClient;
  readonly #component: string;
  readonly #log: Logger;
  readonly #clock: Clock;
  readonly #histories = new Map<string, History>();
  #backlog = 0;

  constructor(client: KubeClient, component: string, log: Logger, clock: Clock = systemClock) {
    this.#client = client;
    this.#component = component;
    this.#log = log;
    this.#clock = clock;
  }

  record(object: KubeObject, event: KubeEvent): void {
    const history = this.#historyOf(object.metadata.uid);
    if (history.tokens < 1 || this.#backlog >= longestBacklog) return;
    history.tokens -= 1;
    this.#backlog += 1;
    history.sending = history.sending
      .then(() => this.#send(object, { ...event, message: event.message.slice(0, longestMessage) }, history))
      .catch((error: unknown) => this.#log.warn({ cause: messageOf(error) }, 'could not record an Event'))
      .finally(() => (this.#backlog -= 1));
  }

  #historyOf(uid: string): History {
    const now = this.#clock.now();
    const history = this.#histories.get(uid) ?? { tokens: burst, refilledAt: now, sending: Promise.resolve() };
    history.tokens = Math.min(burst, history.tokens + (now - history.refilledAt) / refillMs);
    history.refilledAt = now;
    this.#histories.delete(uid);
    this.#histories.set(uid, history);
    const [leastRecent = ''] = this.#histories.keys();
    if (this.#histories.size > rememberedObjects) this.#histories.delete(leastRecent);
    return history;
  }

  async #send({ apiVersion, kind, metadata }: KubeObject, event: KubeEvent, history: History): Promise<void> {
    const namespace = metadata.namespace ?? 'default';
    const now = dateOf(this.#clock).toISOString();
    const { last } = history;
    if (last?.reason === event.reason && last.message === event.message) {
      try {
        last.count += 1;
        await this.#client.patch(
          kinds.Event,
          { namespace, name: last.name },
          { count: last.count, lastTimestamp: now },
        );
        return;
      } catch (error) {
        // Events expire after an hour.
        if (!isNotFound(error)) throw error;
      }
    }
    const created = await this.#client.create(kinds.Event, {
      metadata: { name: '', generateName: `${metadata.name}-`, namespace },
      involvedObject: { apiVersion, kind, name: metadata.name, namespace: metadata.namespace, uid: metadata.uid },
      ...event,
      count: 1,
      firstTimestamp: now,
      lastTimestamp: now,
      source: { component: this.#component },
    });
    history.last = { ...event, name: created.metadata.name, count: 1 };
  }
}
