// Fields that only one type has, and whose parts depend on each other.
import {
  base64,
  bitmapOf,
  bytesOf,
  decode,
  ipv4,
  ipv6,
  name,
  numberIn,
  numbersIn,
  parseWith,
  refuse,
  repeated,
  uint,
  withLength,
  type Field,
} from './fields.ts';
import { Reader } from './reader.ts';

const u8 = uint(1);

const nobody: Field = {
  parse: (text) => (text.next('"."') === '.' ? Buffer.alloc(0) : refuse('The gateway', '".", as its type is 0')),
  print: () => '.',
};
const gatewayOf = (type: number): Field =>
  [nobody, ipv4, ipv6, name][type] ?? refuse(String(type), 'a type of gateway');

/** RFC 4025. */
export const ipsecKey: Field = {
  parse(text) {
    const head = Buffer.concat([u8.parse(text), u8.parse(text), u8.parse(text)]);
    return Buffer.concat([head, gatewayOf(head.readUInt8(1)).parse(text), base64.parse(text)]);
  },
  print(wire) {
    const head = wire.take(3);
    return [...head, gatewayOf(head.readUInt8(1)).print(wire), base64.print(wire)].join(' ');
  },
};

/** RFC 8777. */
export const amtRelay: Field = {
  parse(text) {
    const [precedence, flag, type] = [
      u8.parse(text),
      numberIn(text.next('0 or 1'), 1),
      numberIn(text.next('a type'), 3),
    ];
    const relay = type === 0 && text.peek() === undefined ? Buffer.alloc(0) : gatewayOf(type).parse(text);
    return Buffer.concat([precedence, Buffer.of(flag * 128 + type), relay]);
  },
  print(wire) {
    const [precedence, both] = [wire.uint(1), wire.uint(1)];
    return [precedence, both >> 7, both & 127, gatewayOf(both & 127).print(wire)].join(' ');
  },
};

/** RFC 8005. */
export const hostIdentity: Field = {
  parse(text) {
    const [algorithm, tag, key] = [
      u8.parse(text),
      decode(text.next('a tag'), 'hex'),
      decode(text.next('a key'), 'base64'),
    ];
    return Buffer.concat([
      withLength(tag).subarray(0, 1),
      algorithm,
      bytesOf(key.length, 2),
      tag,
      key,
      repeated(name).parse(text),
    ]);
  },
  print(wire) {
    const [tagLength, algorithm, keyLength] = [wire.uint(1), wire.uint(1), wire.uint(2)];
    return [
      algorithm,
      wire.take(tagLength).toString('hex'),
      wire.take(keyLength).toString('base64'),
      repeated(name).print(wire),
    ]
      .join(' ')
      .trim();
  },
};

/** An item of an APL record (RFC 3123), such as `!1:192.0.2.0/24`. */
export const addressPrefix: Field = {
  parse(text) {
    const word = text.next('a prefix');
    const [, negation, family, address = '', length = ''] =
      /^(!?)([12]):(.+)\/(\d+)$/.exec(word) ?? refuse(word, 'a prefix such as 1:192.0.2.0/24');
    const whole = parseWith(family === '1' ? ipv4 : ipv6, address);
    const part = whole.subarray(0, whole.findLastIndex((byte) => byte !== 0) + 1);
    return Buffer.concat([
      Buffer.of(0, Number(family), numberIn(length, whole.length * 8), part.length + (negation ? 128 : 0)),
      part,
    ]);
  },
  print(wire) {
    const [family, length, both] = [wire.uint(2), wire.uint(1), wire.uint(1)];
    const address = (family === 1 ? ipv4 : ipv6).print(new Reader(Buffer.concat([wire.take(both & 127)], 16)));
    return `${both > 127 ? '!' : ''}${family}:${address}/${length}`;
  },
};

/** The ports of a WKS record, by number. */
export const ports: Field = {
  parse: (text) => bitmapOf(text.rest().map((word) => numberIn(word, 65_535))),
  print: (wire) => numbersIn(wire.rest()).join(' '),
};

/** RFC 1706. */
export const nsap: Field = {
  parse(text) {
    const word = text.next('an address');
    return /^0x\w/i.test(word)
      ? decode(word.slice(2).replaceAll('.', ''), 'hex')
      : refuse(word, 'hexadecimal after "0x"');
  },
  print: (wire) => `0x${wire.rest().toString('hex')}`,
};
