import { hash } from 'node:crypto';

/** All of these trials under `--full`, and otherwise one that the seed picks. `name` keeps samples independent. */
export function sample<T>(name: string, trials: T[]): T[] {
  const { TRIMTAB_TEST_FULL, TRIMTAB_TEST_SEED = '' } = process.env;
  const picked = hash('sha256', `${TRIMTAB_TEST_SEED} ${name}`, 'buffer').readUInt32BE() % trials.length;
  return TRIMTAB_TEST_FULL ? trials : [trials[picked]!];
}
