import { expect, it } from '@jest/globals';
import { parseMoment } from './flag-values.ts';

it.each([
  ['2027-01-05T09:30:00Z', '2027-01-05T09:30:00Z'],
  ['2027-01-05 09:30:00.123456+00', '2027-01-05T09:30:00.123456+00:00'],
  ['2027-01-05T10:30:00,123456789+01:00', '2027-01-05T10:30:00.123456789+01:00'],
  ['2027-01-05 04:30:00 -0500', '2027-01-05T04:30:00-05:00'],
  [' 2027-01-05 09:30 utc\n', '2027-01-05T09:30:00Z'],
])('reads the moment %j', (text, moment) => {
  expect(parseMoment(text)).toBe(moment);
});

it('counts back from now', () => {
  const [earliest, moment, latest] = [Date.now(), Date.parse(parseMoment('10m ago')), Date.now()];
  expect(moment + 600_000).toBeGreaterThanOrEqual(earliest);
  expect(moment + 600_000).toBeLessThanOrEqual(latest);
});

it.each([
  ['2027-01-05 09:30:00', 'no time zone'],
  ['2027-02-30T09:30:00Z', 'such as 2027'],
  ['2027-01-05T25:00:00Z', 'such as 2027'],
  ['yesterday', 'such as 2027'],
  ['10 minutes ago', 'such as 10m'],
])('refuses %j', (text, cause) => {
  expect(() => parseMoment(text)).toThrow(cause);
});
