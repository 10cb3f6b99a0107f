import { parseArgs } from 'node:util';

export interface BenchOptions {
  /** `--small`: sizes that only show that the suite works. */
  small: boolean;
  /** `--size N`: the megabytes of data, in a suite that has such a size. */
  size: number | undefined;
  /** `--runs N`: how often each contender runs. Default 3, or 1 with `--small`. */
  runs: number;
  /** Whether to run this part of the suite: those named on the command line, else the usual ones, or with `--all` each. */
  wants: (part: string) => boolean;
}

/** The `slow` parts run only when they are asked for. */
export function benchOptions(usual: readonly string[] = [], slow: readonly string[] = []): BenchOptions {
  const parts = [...usual, ...slow];
  const { values, positionals } = parseArgs({
    options: {
      small: { type: 'boolean', default: false },
      all: { type: 'boolean', default: false },
      runs: { type: 'string' },
      size: { type: 'string' },
    },
    allowPositionals: true,
  });
  const runs = Number(values.runs ?? (values.small ? 1 : 3));
  const size = values.size === undefined ? undefined : Number(values.size);
  if (size !== undefined && !(size > 0)) throw new Error('--size takes a number of megabytes.');
  const unknown = positionals.find((part) => !parts.includes(part));
  if (!Number.isInteger(runs) || runs < 1) throw new Error('--runs takes a whole number, from 1.');
  if (unknown !== undefined) throw new Error(`This suite has no part "${unknown}". It has: ${parts.join(', ')}.`);
  const isUsual = (part: string): boolean => values.all || !slow.includes(part);
  return {
    small: values.small,
    size,
    runs,
    wants: (part) => (positionals.length > 0 ? positionals.includes(part) : isUsual(part)),
  };
}
