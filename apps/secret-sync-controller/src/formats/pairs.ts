import { FileError } from './findings.ts';

/** One key of a file. A disabled key's value comes from a comment: it is compared, but never written. */
export interface Pair {
  readonly key: string;
  readonly value: string;
  readonly line?: number;
  readonly disabled?: boolean;
}

/** Adds a key to those of one file. With two values for one key, either choice could be the wrong one. */
export function addPair(pairs: Map<string, Pair>, pair: Pair): void {
  const earlier = pairs.get(pair.key);
  if (earlier === undefined) {
    pairs.set(pair.key, pair);
  } else if (earlier.value !== pair.value) {
    throw new FileError(`repeats the key of line ${earlier.line ?? 1} with another value; remove one`, pair.line);
  }
}
