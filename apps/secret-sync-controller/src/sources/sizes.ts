import { archiveLimits, ArchiveTooLarge, type ArchiveLimits } from '@trimtab/flux-sources';

const MiB = 2 ** 20;

/** So little that every worker may hold as much at once, and that unpacking it keeps nobody waiting. */
export const smallLimits: ArchiveLimits = {
  ...archiveLimits,
  packedBytes: 4 * MiB,
  unpackedBytes: 64 * MiB,
  keptBytes: 4 * MiB,
};

/** This is no failure: the source is read again under the full limits. */
export function provedLarge(error: unknown): boolean {
  return error instanceof ArchiveTooLarge && error.limits === smallLimits;
}
