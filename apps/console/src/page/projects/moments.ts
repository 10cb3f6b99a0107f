// Between an input of the type datetime-local, which knows no time zone, and an instant.
export type Zone = 'local' | 'UTC';

export const localZoneName = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Such as `2027-01-05T09:30:00`. */
export function wallClockAt(instant: number, zone: Zone): string {
  const offsetMs = zone === 'UTC' ? 0 : new Date(instant).getTimezoneOffset() * 60_000;
  return new Date(instant - offsetMs).toISOString().slice(0, 19);
}

/** The instant, or else why there is not exactly one. Twice a year, clocks skip or repeat an hour. */
export function instantOf(wallClock: string, zone: Zone): number | string {
  const instant = Date.parse(zone === 'UTC' ? `${wallClock}Z` : wallClock);
  if (Number.isNaN(instant)) return 'Give a date and a time.';
  const shows = (at: number): boolean => wallClockAt(at, zone).startsWith(wallClock.slice(0, 16));
  if (!shows(instant)) return `The clocks of ${localZoneName} skipped this time.`;
  const isRepeated = [30, 60].some((minutes) => shows(instant + minutes * 60_000));
  return isRepeated ? `The clocks of ${localZoneName} showed this time twice. Give it in UTC.` : instant;
}
