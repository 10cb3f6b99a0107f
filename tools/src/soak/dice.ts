import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** A choice's weight, and what to do. */
export type Moves = Record<string, [weight: number, move: () => Promise<unknown>]>;

/** Seeded choices. A seed repeats each workload's choices, but not how they interleave with the faults. */
export class Dice {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.#generator = xoroshiro128plus(seed);
    // Neighbouring seeds begin alike.
    this.#generator.jump();
  }

  between(least: number, most: number): number {
    return uniformInt(this.#generator, least, most);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }

  /** Makes one of the moves, and returns its name. */
  async play(moves: Moves): Promise<string> {
    const lots = Object.entries(moves).flatMap((entry) => Array.from({ length: entry[1][0] }, () => entry));
    const [name, [, move]] = this.pick(lots);
    await move();
    return name;
  }
}
