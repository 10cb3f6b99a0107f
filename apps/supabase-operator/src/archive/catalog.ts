import { z } from 'zod';

const segmentBytes = 16n * 2n ** 20n;

const lsn = z
  .string()
  .regex(/^[\dA-F]{1,8}\/[\dA-F]{1,8}$/, 'must be a position in the WAL')
  .transform((text) => BigInt(`0x${text.replace(/\/(.*)/, (_, low: string) => low.padStart(8, '0'))}`));
const epochSeconds = z
  .int()
  .min(0)
  .max(2 ** 33)
  .transform((seconds) => seconds * 1000);
const place = { system: z.string().regex(/^\d{1,20}$/, 'must be a system identifier'), timeline: z.int().min(1) };

/** What pod-files/catalog.py found, with times in milliseconds. A project's superuser can write all of it. */
export const catalogSchema = z.object({
  backups: z
    .array(
      z.object({
        ...place,
        label: z.string().regex(/^[\d_FDI-]{16,33}$/, 'must be a label of pgBackRest'),
        type: z.enum(['full', 'diff', 'incr']),
        postgresVersion: z.string().regex(/^\d{2,3}$/, 'must be a major version'),
        startLsn: lsn,
        stopLsn: lsn,
        // pgBackRest leaves out the fraction of the second.
        stoppedAt: epochSeconds.transform((time) => time + 1000),
        storedBytes: z.int(),
      }),
    )
    .max(10_000),
  timelines: z
    .array(
      z.object({
        ...place,
        parent: z.int(),
        forkLsn: lsn,
        restoredAt: z.iso.datetime({ offset: true }).transform(Date.parse).nullable(),
      }),
    )
    .max(2000),
  runs: z.array(z.object({ ...place, first: z.int(), last: z.int(), archivedAt: epochSeconds })).max(4000),
});

export type Catalog = z.infer<typeof catalogSchema>;
export type BaseBackup = Catalog['backups'][number];

export const segmentAt = (position: bigint): number => Number(position / segmentBytes);

/** The last 16 digits of a segment's name. */
export function segmentName(segment: number): string {
  const halves = [Math.floor(segment / 256), segment % 256];
  return halves.map((half) => half.toString(16).toUpperCase().padStart(8, '0')).join('');
}

/** Postgres makes a system identifier of the seconds and microseconds at which initdb ran. */
export function creationTimeOf(system: string): number {
  return Number(BigInt(system) >> 32n) * 1000 + Math.floor(Number((BigInt(system) >> 12n) & 0xfffffn) / 1000);
}
