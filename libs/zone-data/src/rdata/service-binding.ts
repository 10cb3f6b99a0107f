// The parameters of SVCB and HTTPS records (RFC 9460).
import { isUtf8 } from 'node:buffer';
import { InvalidData } from '../names.ts';
import { base64, bytesOf, ipv4, ipv6, numberIn, parseWith, refuse, uint, withLength, type Field } from './fields.ts';
import { Reader } from './reader.ts';
import { quoted, unescape } from './tokens.ts';

/** A parameter's value, from and to its text with the quotes and escapes of a zone file taken off. */
interface Value {
  parse: (text: string) => Buffer;
  print: (wire: Reader) => string;
}

const single = (field: Field): Value => ({ parse: (text) => parseWith(field, text), print: field.print });

function list(item: Value, isSorted = false): Value {
  return {
    parse(text) {
      if (!/^(?:\\[^]|[^,\\])+(?:,(?:\\[^]|[^,\\])+)*$/.test(text))
        refuse(text, 'a list with commas between its items');
      const items = (text.match(/(?:\\[^]|[^,\\])+/g) ?? []).map((each) =>
        item.parse(each.replaceAll(/\\([^])/g, '$1')),
      );
      return Buffer.concat(isSorted ? items.sort((a, b) => a.compare(b)) : items);
    },
    print: (wire) => wire.each(() => item.print(wire).replaceAll(/[,\\]/g, '\\$&')).join(),
  };
}

const raw: Value = { parse: (text) => Buffer.from(text, 'latin1'), print: (wire) => wire.rest().toString('latin1') };
const none: Value = { ...raw, parse: (text) => (text === '' ? Buffer.alloc(0) : refuse(text, 'allowed for this key')) };
const protocol: Value = {
  parse: (text) => withLength(raw.parse(text)),
  print: (wire) => wire.take(wire.uint(1)).toString('latin1'),
};
const key: Value = { parse: (text) => bytesOf(keyOf(text), 2), print: (wire) => nameOf(wire.uint(2)) };
const dohPath: Value = {
  ...raw,
  parse(text) {
    const isTemplate = /^\/[^{}%]*(\{[?&]?(\w+,)*dns(,\w+)*\})[^{}%]*$/.test(text) && isUtf8(raw.parse(text));
    return isTemplate ? raw.parse(text) : refuse(text, 'a path with the variable dns, such as /dns-query{?dns}');
  },
};

/** In the order of their numbers. */
const values = Object.entries({
  mandatory: list(key, true),
  alpn: list(protocol),
  'no-default-alpn': none,
  port: single(uint(2)),
  ipv4hint: list(single(ipv4)),
  ech: single(base64),
  ipv6hint: list(single(ipv6)),
  dohpath: dohPath,
  ohttp: none,
});
const KEY = { MANDATORY: 0, ALPN: 1, NO_DEFAULT_ALPN: 2 };

const nameOf = (number: number): string => values[number]?.[0] ?? `key${number}`;

function keyOf(word: string): number {
  const known = values.findIndex(([name]) => name === word);
  if (known !== -1) return known;
  return /^key\d+$/.test(word)
    ? numberIn(word.slice(3), 65_534)
    : refuse(word, `keyNNNNN or one of ${values.map(([name]) => name).join(', ')}`);
}

function parseParameter(word: string): [number, Buffer] {
  const [, name = '', given = ''] = /^([^=]*)=?([^]*)$/.exec(word) ?? [];
  const [number, bytes] = [keyOf(name), unescape(given)];
  const value = values[number]?.[1] ?? raw;
  if (name === nameOf(number)) return [number, value.parse(bytes.toString('latin1'))];
  // Under its number, a known key takes its wire form.
  return value.parse(value.print(new Reader(bytes))).equals(bytes)
    ? [number, bytes]
    : refuse(word, `a valid ${nameOf(number)}`);
}

export const parameters: Field = {
  parse(text) {
    const given = text
      .rest()
      .map(parseParameter)
      .sort(([a], [b]) => a - b);
    const byKey = new Map(given);
    const listed = new Reader(byKey.get(KEY.MANDATORY) ?? Buffer.alloc(0));
    const mandatory = listed.each(() => listed.uint(2));
    if (byKey.size < given.length || new Set(mandatory).size < mandatory.length)
      throw new InvalidData('a key is given twice');
    if (mandatory.some((each) => each === KEY.MANDATORY || !byKey.has(each)))
      throw new InvalidData('mandatory may list only other keys of the record');
    if (byKey.has(KEY.NO_DEFAULT_ALPN) && !byKey.has(KEY.ALPN)) throw new InvalidData('no-default-alpn needs alpn');
    return Buffer.concat(given.flatMap(([number, value]) => [bytesOf(number, 2), withLength(value, 2)]));
  },
  print(wire) {
    const printOne = (): string => {
      const number = wire.uint(2);
      const text = (values[number]?.[1] ?? raw).print(new Reader(wire.take(wire.uint(2))));
      return text === '' ? nameOf(number) : `${nameOf(number)}=${quoted(raw.parse(text))}`;
    };
    return wire.each(printOne).join(' ');
  },
};
