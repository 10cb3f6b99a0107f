import { KeyedLimit } from '@trimtab/controller-host';
import pLimit, { type LimitFunction } from 'p-limit';

/** Runs a few tasks at once. A namespace gets one place in line, so its many configs delay another's by one turn at most. */
export class Turns {
  readonly #byNamespace = new KeyedLimit(1);
  readonly #all: LimitFunction;

  constructor(concurrency: number) {
    this.#all = pLimit(concurrency);
  }

  run<Result>(namespace: string, work: () => Promise<Result>): Promise<Result> {
    return this.#byNamespace.run(namespace, () => this.#all(work));
  }
}
