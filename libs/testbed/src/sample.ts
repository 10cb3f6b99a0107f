import { hash } from 'node:crypto';

/** Under `npm test -- --full`, which runs every trial that is otherwise sampled. */
export const isFullRun: boolean = Boolean(process.env.TRIMTAB_TEST_FULL);

/** The one of these that the run's seed picks. `name` keeps picks independent of each other. */
export function pick<T>(name: string, choices: readonly T[]): T {
  const seed = process.env.TRIMTAB_TEST_SEED ?? '';
  const choice = choices[hash('sha256', `${seed} ${name}`, 'buffer').readUInt32BE() % choices.length];
  if (choice === undefined) throw new Error(`There is nothing to pick for ${name}.`);
  return choice;
}

/** All of these trials in a full run, and otherwise the one that the seed picks. */
export function sample<T>(name: string, trials: readonly T[]): readonly T[] {
  return isFullRun ? trials : [pick(name, trials)];
}
