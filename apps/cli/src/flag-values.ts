import { InvalidArgumentError } from 'commander';

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, from 1.');
  return Number(text);
}

/** In milliseconds. */
export function parseDuration(text: string): number {
  const [, amount, unit = ''] = /^(\d+) ?([smhd])$/.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError('Give a number and one of s, m, h and d, such as 10m.');
  return Number(amount) * ({ s: 1, m: 60, h: 3600 }[unit] ?? 86_400) * 1000;
}

/** Takes a time as RFC 3339, `date` and Postgres write it, or `10m ago`. It keeps fractions finer than a millisecond. */
export function parseMoment(text: string): string {
  const given = text.trim().toUpperCase();
  if (given.endsWith(' AGO'))
    return new Date(Date.now() - parseDuration(given.slice(0, -4).toLowerCase())).toISOString();
  const parts = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:[.,]\d{1,9})?)? ?(Z|UTC|([+-]\d\d):?(\d\d)?)?$/.exec(given);
  const [, day = '', minute = '', second = ':00', zone, hours, minutes = '00'] = parts ?? [];
  const moment = `${day}T${minute}${second.replace(',', '.')}${hours ? `${hours}:${minutes}` : 'Z'}`;
  // JavaScript takes 30 February for a day in March.
  if (!parts || Number.isNaN(Date.parse(moment)) || !new Date(day).toISOString().startsWith(day))
    throw new InvalidArgumentError('Give a time such as 2027-01-05T09:30:00Z, or "10m ago".');
  if (zone === undefined)
    throw new InvalidArgumentError('It has no time zone. Add Z for UTC, or an offset such as +01:00.');
  return moment;
}
