import { KeyedLimit } from '@trimtab/controller-host';
import pLimit, { type LimitFunction } from 'p-limit';

/**
 * Unpacking an archive holds up to 128 MiB of files, and a Kustomize build holds copies of them too, so only a few may
 * run at once. A namespace gets one place in line, so that its many configs delay another's by one turn at most.
 */
export class UnpackBudget {
  readonly #byNamespace = new KeyedLimit(1);
  readonly #all: LimitFunction;

  constructor(concurrency: number) {
    this.#all = pLimit(concurrency);
  }

  run<Result>(namespace: string, work: () => Promise<Result>): Promise<Result> {
    return this.#byNamespace.run(namespace, () => this.#all(work));
  }
}
