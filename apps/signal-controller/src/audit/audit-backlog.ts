import type { Manager } from '@trimtab/reconcile-kit';
import { SignalProcessing } from '../api/signal-processing.ts';
import { awaitsAudit } from './audit-trail.ts';

export class AuditBacklogFull extends Error {
  override readonly name = 'AuditBacklogFull';
}

/**
 * Bounds the signals whose audit events are not all stored. None of them can expire, so with Postgres away they would
 * fill etcd and every replica's cache. It counts finalizers in the cache, and so works on a replica that stores nothing.
 */
export class AuditBacklog {
  readonly #limit: number;
  readonly #waiting = new Set<string>();
  #beingCreated = 0;

  constructor(manager: Manager, limit: number) {
    this.#limit = limit;
    manager.informer(SignalProcessing).onChange(({ type, object }) => {
      if (type !== 'deleted' && awaitsAudit(object)) this.#waiting.add(object.metadata.uid);
      else this.#waiting.delete(object.metadata.uid);
    });
  }

  /** Runs `create`, which adds one signal, or throws `AuditBacklogFull` if there is no room for it. */
  async admit<Result>(create: () => Promise<Result>): Promise<Result> {
    if (this.#waiting.size + this.#beingCreated >= this.#limit) {
      throw new AuditBacklogFull(`${this.#limit} signals (AUDIT_BACKLOG_LIMIT) already wait to be stored in Postgres`);
    }
    this.#beingCreated += 1;
    try {
      return await create();
    } finally {
      this.#beingCreated -= 1;
    }
  }
}
