import { once } from 'node:events';
import { deferred, type Manager, type Outcome, type SecretReader } from '@trimtab/reconcile-kit';
import type { Caches } from '../objects/caches.ts';
import type { Settings } from '../settings.ts';
import type { BurstThrottle } from './burst-throttle.ts';
import type { Term } from './term.ts';

/** Has a term while this replica leads. */
export class Leadership {
  #term: Term | undefined;

  get term(): Term | undefined {
    return this.#term;
  }

  async hold(term: Term, until: AbortSignal): Promise<void> {
    this.#term = term;
    if (!until.aborted) await once(until, 'abort');
    if (this.#term === term) this.#term = undefined;
    term.end();
  }

  /** A run keeps the term that it began in, so one that is late cannot touch the next. */
  inTerm(run: (term: Term) => Outcome | Promise<Outcome>): Outcome | Promise<Outcome> {
    return this.#term ? run(this.#term) : deferred({ recheckAfterMs: 10 });
  }
}

/** What the app's controllers share. */
export interface Context {
  readonly manager: Manager;
  readonly settings: Settings;
  readonly caches: Caches;
  readonly secrets: SecretReader;
  readonly throttle: BurstThrottle;
  readonly leadership: Leadership;
}

export type TermContext = Context & { readonly term: Term };
