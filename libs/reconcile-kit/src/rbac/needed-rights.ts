import type { Logger } from 'pino';
import type { KubeClient } from '../client/client.ts';
import { hasCode, messageOf, type KubeError } from '../client/errors.ts';
import { Alarm } from '../time/alarm.ts';
import type { Clock } from '../time/clock.ts';
import { lackingRights, refusedRight } from './access-review.ts';
import { describeLack, includesRight, rightsOf, type Need, type Right } from './rights.ts';

const askAgainMs = 5000;

/**
 * The rights that a manager has declared, and which of them it lacks. It asks the API server at the start, after a
 * refusal, and then until the right is granted. A refusal of an undeclared right is not its business: a user's object
 * can cause one, and must not make the replica unready for all the others.
 */
export class NeededRights {
  readonly #log: Logger;
  readonly #declared = new Map<string, Right>();
  readonly #reported = new Set<Right>();
  readonly #doubted = new Set<Right>();
  readonly #alarm = new Alarm();
  #lacking: Right[] = [];

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Without those that a wider one includes. */
  get all(): Right[] {
    return widest([...this.#declared.values()]);
  }

  get problems(): string[] {
    return widest(this.#lacking).map(describeLack);
  }

  declare(...need: Need): void {
    const { check = 'atStart' } = need[2] ?? {};
    for (const given of rightsOf(...need)) {
      const key = JSON.stringify(given);
      const right = this.#declared.get(key) ?? given;
      this.#declared.set(key, right);
      if (check !== 'never') this.#reported.add(right);
      if (check === 'atStart') this.#doubt(right);
    }
  }

  noteForbidden(error: KubeError): void {
    const refused = refusedRight(error);
    for (const right of this.#reported) if (refused && includesRight(right, refused)) this.#doubt(right);
  }

  /** Runs until `signal` aborts, and never rejects. */
  async watch(client: KubeClient, clock: Clock, signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#alarm.ring());
    while (!signal.aborted) {
      try {
        await this.#review(client.with({ signal }));
      } catch (error) {
        // An API server that is away is not this replica's problem, but one that refuses the question will again.
        const givesUp = hasCode(error, 403);
        this.#log[givesUp ? 'warn' : 'debug']({ cause: messageOf(error) }, 'cannot review its own RBAC permissions');
        if (givesUp) {
          this.#lacking = [];
          return;
        }
      }
      await this.#alarm.sleep(this.#doubted.size > 0 ? askAgainMs : Infinity, clock);
    }
  }

  #doubt(right: Right): void {
    if (this.#doubted.has(right)) return;
    this.#doubted.add(right);
    this.#alarm.ring();
  }

  async #review(client: KubeClient): Promise<void> {
    const [asked, known] = [[...this.#doubted], this.problems];
    this.#lacking = await lackingRights(client, asked);
    for (const right of asked) if (!this.#lacking.includes(right)) this.#doubted.delete(right);
    for (const problem of this.problems) if (!known.includes(problem)) this.#log.error(problem);
  }
}

function widest(rights: Right[]): Right[] {
  return rights.filter((right) => !rights.some((other) => other !== right && includesRight(other, right)));
}
