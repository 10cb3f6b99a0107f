import { hash } from 'node:crypto';

const sampleSize = 4;

/**
 * The writes, counted from 1, that each get a crash trial. A trial plays the whole scenario, so trying every write takes
 * time in the square of their number, and is left to `TRIMTAB_TEST_FULL`. Otherwise `TRIMTAB_TEST_SEED` picks one write
 * from each of a few equal stretches, so that every sample reaches the start, the middle and the end of the scenario.
 */
export function writesToCrashAfter(writes: number, env: NodeJS.ProcessEnv): number[] {
  const stretches = env.TRIMTAB_TEST_FULL ? writes : Math.min(writes, sampleSize);
  const writesBefore = (stretch: number): number => Math.floor((stretch * writes) / stretches);
  return Array.from({ length: stretches }, (_, stretch) => {
    const random = hash('sha256', `${env.TRIMTAB_TEST_SEED ?? ''} ${stretch}`, 'buffer').readUInt32BE();
    return writesBefore(stretch) + 1 + (random % (writesBefore(stretch + 1) - writesBefore(stretch)));
  });
}
