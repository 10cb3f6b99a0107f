import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

type Move = () => Promise<unknown>;
export type Moves = Record<string, [weight: number, move: Move]>;
export type Deck = ReturnType<Dice['deal']>;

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

  /** Deals from a deck with as many cards for a move as it weighs, so that even the rarest comes in each round. */
  *deal(moves: Moves): Generator<[name: string, move: Move], never> {
    for (;;) {
      const deck = Object.entries(moves).flatMap(([name, [weight, move]]) =>
        Array.from({ length: weight }, (): [string, Move] => [name, move]),
      );
      while (deck.length > 0) yield* deck.splice(this.between(0, deck.length - 1), 1);
    }
  }
}
