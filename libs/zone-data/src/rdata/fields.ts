// The parts that records' data is made of, each in its zone-file spelling and in its wire form.
import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import ipaddr from 'ipaddr.js';
import { InvalidData, isWithin, quote } from '../names.ts';
import type { Reader } from './reader.ts';
import { escape, quoted, Tokens, unescape } from './tokens.ts';

export interface Field {
  /** Makes every check. Wire data is checked by printing it and parsing that. */
  parse: (text: Tokens) => Buffer;
  print: (wire: Reader) => string;
}

export const MAX_STRING_BYTES = 255;

export function refuse(word: string, what: string): never {
  throw new InvalidData(`${quote(word)} is not ${what}`);
}

export function bytesOf(value: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  bytes.writeUIntBE(value, 0, length);
  return bytes;
}

export function numberIn(word: string, most: number): number {
  return /^\d+$/.test(word) && Number(word) <= most ? Number(word) : refuse(word, `a number from 0 to ${most}`);
}

/** A number, which may also be given by one of these names. */
export function uint(length: number, names: Record<string, number> = {}): Field {
  return {
    parse(text) {
      const word = text.next('a number');
      return bytesOf(names[word.toUpperCase()] ?? numberIn(word, 256 ** length - 1), length);
    },
    print: (wire) => String(wire.uint(length)),
  };
}

export function sequence(...fields: Field[]): Field {
  return {
    parse: (text) => Buffer.concat(fields.map((field) => field.parse(text))),
    print: (wire) => fields.flatMap((field) => field.print(wire) || []).join(' '),
  };
}

export function repeated(field: Field): Field {
  return {
    parse(text) {
      const parts = [];
      while (text.peek() !== undefined) parts.push(field.parse(text));
      return Buffer.concat(parts);
    },
    print: (wire) => wire.each(() => field.print(wire)).join(' '),
  };
}

export function optional(field: Field): Field {
  return {
    parse: (text) => (text.peek() === undefined ? Buffer.alloc(0) : field.parse(text)),
    print: (wire) => (wire.isAtEnd ? '' : field.print(wire)),
  };
}

/** `problemOf` returns what is wrong with the wire form, if anything. */
export function checked(field: Field, problemOf: (bytes: Buffer) => string | false | undefined): Field {
  return {
    ...field,
    parse(text) {
      const bytes = field.parse(text);
      const problem = problemOf(bytes);
      if (problem) throw new InvalidData(problem);
      return bytes;
    },
  };
}

/** Parses a part of a word. */
export function parseWith(field: Field, word: string): Buffer {
  const text = new Tokens(word, '');
  const bytes = field.parse(text);
  text.finish();
  return bytes;
}

function labelsOf(word: string, { origin }: Tokens): string[] {
  const originLabels = origin === '' ? [] : origin.split('.');
  if (word === '@') return originLabels;
  if (word === '.') return [];
  if (!/^(?:(?:\\[^]|[!#-\-/-[\]-~])+(?:\.|$))+$/.test(word)) refuse(word, 'a name in ASCII, with no empty label');
  const labels: string[] = word.match(/(?:\\[^]|[^.\\])+/g) ?? [];
  if (labels.join('.') !== word) return labels;
  // The other kinds take this as a full name, and a zone file would not.
  if (labels.length > 1 && (/\.[a-z]+$/i.test(word) || isWithin(word.toLowerCase(), origin)))
    throw new InvalidData(`${quote(word)} has no final dot. Write "${word}." or "${word}.${origin}."`);
  return [...labels, ...originLabels];
}

export const lowerCased = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.map((byte) => (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte)));

/** It is put in lower case, which is the form that DNSSEC signs for most types. */
export const name: Field = {
  parse(text) {
    const word = text.next('a name');
    const labels = labelsOf(word, text).map(unescape);
    const bytes = Buffer.concat([
      ...labels.flatMap((label) => [Buffer.of(label.length), lowerCased(label)]),
      Buffer.of(0),
    ]);
    return bytes.length > 255 || labels.some(({ length }) => length > 63)
      ? refuse(word, 'short enough for a name')
      : bytes;
  },
  print: (wire) =>
    wire
      .labels()
      .map((label) => `${escape(label, /["\\.;()@$ ]/g)}.`)
      .join('') || '.',
};

export function withLength(bytes: Buffer, length = 1): Buffer {
  if (bytes.length >= 256 ** length) throw new InvalidData(`a part of it is over ${256 ** length - 1} bytes long`);
  return Buffer.concat([bytesOf(bytes.length, length), bytes]);
}

export const string: Field = {
  parse: (text) => withLength(unescape(text.next('a string'))),
  print: (wire) => quoted(wire.take(wire.uint(1))),
};

/** One with no length before it, which takes the rest of the data. */
export const lastString: Field = {
  parse: (text) => unescape(text.next('a string')),
  print: (wire) => quoted(wire.rest()),
};

/** A text of any length, as the strings of a TXT record. */
export function characterStrings(bytes: Buffer): Buffer[] {
  const length = Math.max(1, Math.ceil(bytes.length / MAX_STRING_BYTES));
  return Array.from({ length }, (_, index) => bytes.subarray(index * MAX_STRING_BYTES, (index + 1) * MAX_STRING_BYTES));
}

export const strings: Field = {
  ...repeated(string),
  parse(text) {
    const words = [text.next('a string'), ...text.rest()];
    // Clients join the strings with nothing between them, so the spaces of an SPF record would be lost.
    if (words.length > 1 && !words.some((word) => word.startsWith('"')))
      throw new InvalidData('its words would be joined with no spaces. Put the text in double quotes');
    return Buffer.concat(
      words
        .map(unescape)
        .flatMap(characterStrings)
        .map((part) => withLength(part)),
    );
  },
};

export function decode(word: string, encoding: 'hex' | 'base64'): Buffer {
  const bytes = Buffer.from(word, encoding);
  // Node passes over what it cannot read.
  const isExact = bytes.toString(encoding) === (encoding === 'hex' ? word.toLowerCase() : word);
  return isExact ? bytes : refuse(word, encoding === 'hex' ? 'hexadecimal, with two digits for each byte' : 'base64');
}

/** Takes the rest of the data, which may have spaces anywhere. */
function encoded(encoding: 'hex' | 'base64'): Field {
  return {
    parse: (text) => decode(text.next(`data in ${encoding}`) + text.rest().join(''), encoding),
    print: (wire) => (encoding === 'hex' ? wire.rest().toString('hex').toUpperCase() : wire.rest().toString('base64')),
  };
}

export const [hex, base64] = [encoded('hex'), encoded('base64')];

/** So many groups of so many bytes in hexadecimal. */
export function groups(count: number, length: number, separator: string): Field {
  return {
    parse(text) {
      const word = text.next('an identifier');
      const parts = word.split(separator);
      if (parts.length !== count || parts.some((part) => part === '' || part.length > 2 * length))
        refuse(word, `${count} hexadecimal numbers with "${separator}" between them`);
      return decode(parts.map((part) => part.padStart(2 * length, '0')).join(''), 'hex');
    },
    print: (wire) => Array.from({ length: count }, () => wire.take(length).toString('hex')).join(separator),
  };
}

export const ipv4: Field = {
  parse(text) {
    const word = text.next('an IPv4 address');
    return isIPv4(word) ? Buffer.from(word.split('.').map(Number)) : refuse(word, 'an IPv4 address');
  },
  print: (wire) => wire.take(4).join('.'),
};

export const ipv6: Field = {
  parse(text) {
    const word = text.next('an IPv6 address');
    if (!isIPv6(word) || word.includes('%')) refuse(word, 'an IPv6 address');
    // The library would read `::192.0.2.1` as `::ffff:192.0.2.1`.
    const inHex = word.replace(/\d+\.[\d.]+$/, (quad) => parseWith(ipv4, quad).toString('hex').replace(/^..../, '$&:'));
    return Buffer.from(ipaddr.IPv6.parse(inHex).toByteArray());
  },
  print: (wire) => new SocketAddress({ address: groups(8, 2, ':').print(wire), family: 'ipv6' }).address,
};

/** Sets one bit for each number. */
export function bitmapOf(numbers: readonly number[]): Buffer {
  const bytes = Buffer.alloc((numbers.reduce((most, each) => Math.max(most, each), -1) >> 3) + 1);
  for (const number of numbers) bytes[number >> 3] = (bytes[number >> 3] ?? 0) | (0x80 >> (number & 7));
  return bytes;
}

export function numbersIn(bitmap: Buffer): number[] {
  return [...bitmap].flatMap((byte, index) =>
    [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bit) => (byte & (0x80 >> bit) ? index * 8 + bit : [])),
  );
}

/** The set of types in an NSEC or CSYNC record (RFC 4034, section 4.1.2). */
export function typeBitmap(codes: readonly number[]): Buffer {
  const windows = Map.groupBy(
    codes.toSorted((a, b) => a - b),
    (code) => code >> 8,
  );
  return Buffer.concat(
    [...windows].flatMap(([window, within]) => [
      Buffer.of(window),
      withLength(bitmapOf(within.map((code) => code & 255))),
    ]),
  );
}
