// The data of a LOC record (RFC 1876).
import { bytesOf, numberIn, refuse, type Field } from './fields.ts';
import type { Reader } from './reader.ts';
import type { Tokens } from './tokens.ts';

/** Angles count thousandths of a second from here. */
const EQUATOR = 2 ** 31;
const MS_IN_A_DEGREE = 3_600_000;
/** Altitude counts centimetres from 100 km below the surface. */
const SURFACE = 10_000_000;
/** Of the size, and of the horizontal and vertical precision. */
const DEFAULTS = ['1m', '10000m', '10m'];

function parseAngle(text: Tokens, [positive, negative]: string, mostDegrees: number): Buffer {
  const parts: string[] = [];
  while (parts.length < 3 && /^\d/.test(text.peek() ?? '')) parts.push(text.next('an angle'));
  const [degrees = '', minutes = '0', seconds = '0'] = parts;
  if (!/^[0-5]?\d(\.\d{0,3})?$/.test(seconds)) refuse(seconds, 'a number of seconds');
  const ms =
    numberIn(degrees, mostDegrees) * MS_IN_A_DEGREE +
    numberIn(minutes, 59) * 60_000 +
    Math.round(Number(seconds) * 1000);
  if (ms > mostDegrees * MS_IN_A_DEGREE) refuse(parts.join(' '), `within ${mostDegrees} degrees`);
  const side = text.next('a direction').toUpperCase();
  if (side !== positive && side !== negative) refuse(side, `${positive ?? ''} or ${negative ?? ''}`);
  return bytesOf(EQUATOR + (side === positive ? ms : -ms), 4);
}

function printAngle(wire: Reader, sides: string): string {
  const angle = wire.uint(4) - EQUATOR;
  const ms = Math.abs(angle);
  return [
    Math.floor(ms / MS_IN_A_DEGREE),
    Math.floor(ms / 60_000) % 60,
    ((ms % 60_000) / 1000).toFixed(3),
    sides[Number(angle < 0)],
  ].join(' ');
}

function centimetres(word: string, least: number, most: number): number {
  const value = Math.round(Number(word.replace(/m$/, '')) * 100);
  return /^-?\d+(\.\d{0,2})?m?$/.test(word) && value >= least && value <= most
    ? value
    : refuse(word, `from ${least / 100}m to ${most / 100}m`);
}

export const location: Field = {
  parse(text) {
    const position = [parseAngle(text, 'NS', 90), parseAngle(text, 'EW', 180)];
    const altitude = SURFACE + centimetres(text.next('an altitude'), -SURFACE, 2 ** 32 - 1 - SURFACE);
    // Each is one digit and a power of ten.
    const sizes = DEFAULTS.map((usual) =>
      String(centimetres(text.peek() === undefined ? usual : text.next('a size'), 0, 9e9)),
    );
    return Buffer.concat([
      Buffer.of(0, ...sizes.map((digits) => Number(digits[0]) * 16 + digits.length - 1)),
      ...position,
      bytesOf(altitude, 4),
    ]);
  },
  print(wire) {
    const sizes = [...wire.take(4).subarray(1)].map((byte) => (byte >> 4) * 10 ** (byte & 15));
    const position = [printAngle(wire, 'NS'), printAngle(wire, 'EW')];
    return [...position, ...[wire.uint(4) - SURFACE, ...sizes].map((length) => `${(length / 100).toFixed(2)}m`)].join(
      ' ',
    );
  },
};
