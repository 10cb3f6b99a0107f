import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compile } from './compile.ts';
import { decisionOf, type Decision } from './decision.ts';
import { DecisionError, PolicyRejected } from './errors.ts';
import { Evaluator } from './evaluator.ts';
import { trialSamples, type PolicyInput } from './input.ts';
import { readSource, type PolicySource } from './source.ts';

export const defaultPolicyFile: string = join(import.meta.dirname, 'default.rego');

/** It cannot change while the process runs, so replicas that share a process compile it once. */
let defaultWasm: Uint8Array | undefined;

/** One version of a policy. It never changes, so all that it decides belongs to its hash. */
export class Policy {
  readonly hash: string;
  readonly #evaluator: Evaluator;

  private constructor(hash: string, evaluator: Evaluator) {
    this.hash = hash;
    this.#evaluator = evaluator;
  }

  /** Compiles a policy, and tries it on sample signals. Throws `PolicyRejected`. */
  static async load(source: PolicySource, timeoutMs: number): Promise<Policy> {
    const policy = new Policy(source.hash, new Evaluator(await compile(source), timeoutMs));
    try {
      await policy.#trySamples();
      return policy;
    } catch (error) {
      await policy.close();
      throw error;
    }
  }

  /** The build puts it beside the bundle already compiled, so that only a policy of one's own needs `opa`. */
  static async loadDefault(timeoutMs: number): Promise<Policy> {
    const [source, built] = [await readSource(defaultPolicyFile), join(import.meta.dirname, 'default.wasm')];
    defaultWasm ??= await (existsSync(built) ? readFile(built) : compile(source));
    return new Policy(source.hash, new Evaluator(defaultWasm, timeoutMs));
  }

  /** Throws `DecisionError` for the policy's own failures. */
  async decide(input: PolicyInput): Promise<Decision> {
    return decisionOf(await this.#evaluator.evaluate(input), input);
  }

  /** Waits for the decisions under way. */
  close(): Promise<void> {
    return this.#evaluator.close();
  }

  /** A policy may leave some signals undecided on purpose. It may not crash, nor give only wrong answers. */
  async #trySamples(): Promise<void> {
    let decided = false;
    let invalid: PolicyRejected | undefined;
    for (const { input } of trialSamples) {
      try {
        await this.decide(input);
        decided = true;
      } catch (error) {
        if (!(error instanceof DecisionError)) throw error;
        const rejection = new PolicyRejected(
          'evaluation_error',
          `${error.message}. The input was ${JSON.stringify(input)}`,
        );
        if (error.kind === 'aborted') throw rejection;
        if (error.kind === 'invalid') invalid ??= rejection;
      }
    }
    if (invalid && !decided) throw invalid;
  }
}
