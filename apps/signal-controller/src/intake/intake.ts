import { hash } from 'node:crypto';
import {
  dateOf,
  isConflict,
  isNotFound,
  settleWithin,
  traceAnnotations,
  type Informer,
  type Manager,
} from '@trimtab/reconcile-kit';
import pLimit from 'p-limit';
import { SignalProcessing, type Signal } from '../api/signal-processing.ts';
import type { AuditBacklog } from '../audit/audit-backlog.ts';
import type { AuditStore } from '../audit/audit-store.ts';
import { auditFinalizer } from '../audit/audit-trail.ts';
import { lastActiveAt, lastReportedAnnotation } from '../processing/expiry.ts';

/** One stretch of time in which one thing was wrong. */
export interface Episode {
  /** The same in every report of it. It is the correlation id, and names the object. */
  id: string;
  signal: Omit<Signal, 'fingerprint' | 'targetType' | 'receivedTime'>;
}

export function episodeId(source: string, identity: unknown): string {
  return `${source}-${hash('sha256', JSON.stringify(identity)).slice(0, 24)}`;
}

export const intakeConcurrency = 16;
const mostWaitingEpisodes = 10_000;
const auditLookUpMs = 2000;

/** Gives each episode one signal. The name decides, so replicas and repeated reports need no other agreement. */
export class Intake {
  readonly #manager: Manager;
  readonly #signals: Informer<SignalProcessing>;
  readonly #ttlMs: number;
  readonly #audit: AuditStore | undefined;
  readonly #backlog: AuditBacklog | undefined;
  readonly #limit = pLimit(intakeConcurrency);
  #waiting = 0;

  constructor(manager: Manager, ttlMs: number, audit: AuditStore | undefined, backlog: AuditBacklog | undefined) {
    this.#manager = manager;
    this.#signals = manager.informer(SignalProcessing);
    this.#ttlMs = ttlMs;
    this.#audit = audit;
    this.#backlog = backlog;
  }

  /**
   * Resolves once each has its signal, with how many of those are new. Throws if any may not, or too many wait.
   * A full audit backlog refuses new episodes only if their sender retries, since any other would be lost.
   */
  async open(episodes: Episode[], { senderRetries = false } = {}): Promise<number> {
    const backlog = senderRetries ? this.#backlog : undefined;
    if (this.#waiting + episodes.length > mostWaitingEpisodes)
      throw new Error(`${this.#waiting} signals are already waiting to be created`);
    this.#waiting += episodes.length;
    try {
      // Looked up now: a signal that expires while its report waits in line must not be opened again.
      const known = new Map(episodes.map((episode) => [episode.id, this.#known(episode)]));
      const expired = await this.#expiredAmong(episodes.filter(({ id }) => !known.get(id)));
      const current = episodes.filter(({ id }) => !expired.has(id));
      const results = await Promise.allSettled(
        current.map((episode) => this.#limit(() => this.#openOne(episode, known.get(episode.id), backlog))),
      );
      for (const result of results) if (result.status === 'rejected') throw result.reason;
      return results.filter((result) => result.status === 'fulfilled' && result.value).length;
    } finally {
      this.#waiting -= episodes.length;
    }
  }

  #now(): Date {
    return dateOf(this.#manager.clock);
  }

  #known({ id }: Episode): SignalProcessing | undefined {
    return this.#signals.synced
      ? this.#signals.get({ namespace: this.#manager.namespace, name: `sp-${id}` })
      : undefined;
  }

  /** The audit remembers episodes whose signals have come and gone. Without its answer, a second signal beats none. */
  async #expiredAmong(episodes: Episode[]): Promise<Set<string>> {
    const isOld = ({ signal }: Episode): boolean =>
      this.#now().getTime() - Date.parse(signal.firingTime ?? '') >= this.#ttlMs;
    const ids = episodes.filter(isOld).map(({ id }) => id);
    let expired = new Set<string>();
    if (this.#audit && ids.length > 0) {
      await settleWithin(
        this.#audit.finishedAmong(ids, this.#manager.namespace).then((found) => (expired = found)),
        auditLookUpMs,
      );
    }
    return expired;
  }

  async #openOne(
    episode: Episode,
    knownOnArrival: SignalProcessing | undefined,
    backlog: AuditBacklog | undefined,
  ): Promise<boolean> {
    const known = this.#known(episode) ?? knownOnArrival;
    if (!known) return backlog ? backlog.admit(() => this.#create(episode)) : this.#create(episode);
    await this.#keepAlive(known);
    return false;
  }

  async #create({ id, signal }: Episode): Promise<boolean> {
    const { client, namespace } = this.#manager;
    const { kind, name, namespace: targetNamespace = '' } = signal.targetResource;
    const fingerprint = hash('sha256', `${targetNamespace}:${kind}:${name}`);
    try {
      const created = await client.create(SignalProcessing, {
        metadata: {
          name: `sp-${id}`,
          namespace,
          annotations: traceAnnotations(),
          finalizers: this.#audit && [auditFinalizer],
        },
        spec: {
          remediationRequestRef: { name: id },
          signal: { ...signal, fingerprint, targetType: 'kubernetes', receivedTime: this.#now().toISOString() },
        },
      });
      // The backlog counts what is in the cache, and the watch may be slower than the next alert.
      this.#signals.remember(created);
      return true;
    } catch (error) {
      if (isConflict(error)) return false;
      throw error;
    }
  }

  /** Most repeats write nothing. */
  async #keepAlive(signal: SignalProcessing): Promise<void> {
    if (this.#now().getTime() - lastActiveAt(signal) < this.#ttlMs / 2) return;
    const patch = { metadata: { annotations: { [lastReportedAnnotation]: this.#now().toISOString() } } };
    await this.#manager.client.patch(SignalProcessing, signal.metadata, patch).catch((error: unknown) => {
      if (!isNotFound(error)) throw error;
    });
  }
}
