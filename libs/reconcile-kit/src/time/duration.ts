import { textMatching } from '../resources/admission.ts';

const unitsMs: Partial<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** A field such as `expiresAfter: 72h`. Read it with `durationMs`. */
export const durationSchema = textMatching(
  /^[0-9]{1,9}[smhd]$/,
  'must be a whole number with s, m, h or d, such as 72h',
).max(10);

/** The length of a whole number with `s`, `m`, `h`, `d` or `w`, in either case. Throws for any other text. */
export function durationMs(duration: string): number {
  const [, count, unit = ''] = /^([0-9]+)([a-z])$/.exec(duration.toLowerCase()) ?? [];
  const unitMs = unitsMs[unit];
  if (unitMs === undefined) throw new Error(`${JSON.stringify(duration)} is not a duration, such as 90s or 72h`);
  return Number(count) * unitMs;
}
