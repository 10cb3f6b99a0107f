/** Interpolates between neighbours. `fraction` is from 0 to 1. */
export function percentile(samples: readonly number[], fraction: number): number {
  const sorted = samples.toSorted((left, right) => left - right);
  const position = (sorted.length - 1) * fraction;
  const [below = NaN, above = below] = sorted.slice(Math.floor(position));
  return below + (above - below) * (position % 1);
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** Runs each contender `runs` times. Each round starts with another one, so that drift in the machine favours none. */
export async function interleave<Name extends string>(
  contenders: Record<Name, () => Promise<number>>,
  runs: number,
): Promise<Record<Name, number[]>> {
  const names = Object.keys(contenders) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 0; round < runs; round += 1) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const sample = await contenders[name]();
      samples[name].push(sample);
      console.error(`  ${name}, run ${round + 1} of ${runs}: ${sample.toPrecision(4)}`);
    }
  }
  return samples;
}
