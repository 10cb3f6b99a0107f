import { abandonOnAbort } from '@trimtab/reconcile-kit';
import type { Caches } from './caches.ts';

/**
 * A standby's caches may trail what the last leader published. Publishing from them would take live names away for a
 * moment, so a leader that is about to contradict its predecessor first makes sure of what it sees.
 */
export class CacheRefresh {
  readonly #caches: Caches;
  #refreshed: Promise<unknown> | undefined;

  constructor(caches: Caches) {
    this.#caches = caches;
  }

  /** Resolves once the caches hold all that earlier leaders saw. They are listed again at most once in a term. */
  async ensureFresh(signal: AbortSignal): Promise<void> {
    const { zones, instances, records } = this.#caches;
    const informers = [zones, instances, ...Object.values(records).map(({ informer }) => informer)];
    this.#refreshed ??= Promise.all(informers.map((informer) => informer.refresh()));
    await abandonOnAbort(this.#refreshed, signal);
  }

  endTerm(): void {
    this.#refreshed = undefined;
  }
}
