import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { DecisionError, PolicyRejected } from './errors.ts';
import type { RuleResults } from './rules.ts';

interface Question extends PromiseWithResolvers<RuleResults> {
  json: string;
}

/** `.ts` in the source, and `.js` beside the bundle. */
const workerFile = new URL(`evaluator.worker${extname(import.meta.url)}`, import.meta.url);

/** Runs a compiled policy in a thread. WebAssembly cannot be interrupted, so a deadline ends the whole thread. */
export class Evaluator {
  readonly #wasm: Uint8Array;
  readonly #timeoutMs: number;
  /** The thread answers in order, so the first of these is the one that it is working on. */
  readonly #unanswered: Question[] = [];
  /** Set while there is a thread that has started. Time spent starting counts against no question. */
  #worker: Worker | undefined;
  #isStarting = false;
  #deadline: NodeJS.Timeout | undefined;

  constructor(wasm: Uint8Array, timeoutMs: number) {
    this.#wasm = wasm;
    this.#timeoutMs = timeoutMs;
  }

  evaluate(input: object): Promise<RuleResults> {
    const question = { json: JSON.stringify(input), ...Promise.withResolvers<RuleResults>() };
    this.#unanswered.push(question);
    this.#worker?.postMessage(question.json);
    if (this.#unanswered.length === 1) this.#attendToFirst();
    return question.promise;
  }

  /** Ends the thread, once what has been asked is answered. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#unanswered.map(({ promise }) => promise));
    await this.#dismissWorker();
  }

  #attendToFirst(): void {
    clearTimeout(this.#deadline);
    const [first] = this.#unanswered;
    if (!first) return;
    if (!this.#worker) {
      if (!this.#isStarting) void this.#startWorker();
      return;
    }
    const expire = (): void => {
      const late = new DecisionError('aborted', undefined, `was stopped after ${this.#timeoutMs} ms`);
      if (this.#unanswered[0] === first) this.#abortFirst(late);
    };
    // If it was this thread that was held up, the answer is waiting, and is read before an immediate runs.
    this.#deadline = setTimeout(() => setImmediate(expire), this.#timeoutMs);
  }

  #abortFirst(error: Error): void {
    void this.#dismissWorker();
    this.#unanswered.shift()?.reject(error);
    this.#attendToFirst();
  }

  async #dismissWorker(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.removeAllListeners('message').terminate();
  }

  async #startWorker(): Promise<void> {
    this.#isStarting = true;
    const resourceLimits = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 };
    const worker = new Worker(workerFile, { workerData: this.#wasm, resourceLimits });
    try {
      const [missing] = (await once(worker, 'message')) as [string[]];
      if (missing.length > 0) {
        throw new PolicyRejected('unsupported_builtin', `WebAssembly has no built-in ${missing.join(', ')}`);
      }
      worker.on('error', (error: Error) => (this.#worker === worker ? this.#abortFirst(error) : undefined));
      worker.on('message', (json: string) => {
        this.#unanswered.shift()?.resolve(JSON.parse(json) as RuleResults);
        this.#attendToFirst();
      });
      this.#worker = worker;
      for (const { json } of this.#unanswered) worker.postMessage(json);
    } catch (error) {
      void worker.terminate();
      for (const question of this.#unanswered.splice(0)) question.reject(error);
    }
    this.#isStarting = false;
    this.#attendToFirst();
  }
}
