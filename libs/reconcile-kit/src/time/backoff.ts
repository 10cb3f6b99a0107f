export interface BackoffRange {
  firstMs: number;
  longestMs: number;
}

/** The delay after `failures` in a row: doubling, and shortened by up to a quarter so that retries spread out. */
export function backoffMs(failures: number, { firstMs, longestMs }: BackoffRange): number {
  return Math.min(firstMs * 2 ** (failures - 1), longestMs) * (1 - Math.random() / 4);
}
