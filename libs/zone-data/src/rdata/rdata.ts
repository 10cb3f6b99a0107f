// A record's data, between its zone-file spelling and its wire form.
import { attempt, InvalidData, type DomainName } from '../names.ts';
import { decode, lowerCased, numberIn, type Field } from './fields.ts';
import { Reader } from './reader.ts';
import { Tokens } from './tokens.ts';
import { fieldsOf } from './types.ts';

/** In wire form, a character per byte, with its names in lower case and not compressed. */
export type Rdata = string;

const GENERIC_MARK = '\\#';

const printGeneric = (bytes: Buffer): string =>
  `${GENERIC_MARK} ${bytes.length} ${bytes.toString('hex').toUpperCase()}`.trim();

function parseGeneric(text: Tokens): Buffer {
  text.next(GENERIC_MARK);
  const length = numberIn(text.next('a length'), 65_535);
  const bytes = decode(text.rest().join(''), 'hex');
  if (bytes.length !== length) throw new InvalidData(`it has ${bytes.length} bytes, and not ${length}`);
  return bytes;
}

function parseFields(fields: Field, text: Tokens): Buffer {
  const bytes = fields.parse(text);
  text.finish();
  return bytes;
}

/** The spelling of some data. Throws `InvalidData` if that is not whole, and checks no more. */
export function printRdata(code: number, wire: Reader): string {
  const text = fieldsOf(code)?.print(wire) ?? printGeneric(wire.rest());
  if (!wire.isAtEnd) throw new InvalidData('bytes follow its end');
  return text;
}

/** Takes the type's own spelling, or that of RFC 3597. Throws `InvalidData`. */
export function parseRdata(code: number, spelling: string, origin: DomainName): Rdata {
  const [fields, text] = [fieldsOf(code), new Tokens(spelling, origin)];
  if (text.peek() !== GENERIC_MARK) {
    if (!fields) throw new InvalidData(`this type takes only the form ${GENERIC_MARK} LENGTH HEX`);
    return parseFields(fields, text).toString('latin1');
  }
  const given = parseGeneric(text);
  const bytes = fields ? parseFields(fields, new Tokens(printRdata(code, new Reader(given)), origin)) : given;
  if (!lowerCased(bytes).equals(lowerCased(given)))
    throw new InvalidData('its bytes are not a valid record of this type');
  return bytes.toString('latin1');
}

export function spell(code: number, rdata: Rdata): string {
  const bytes = Buffer.from(rdata, 'latin1');
  const text = attempt(() => printRdata(code, new Reader(bytes)));
  return text instanceof InvalidData ? printGeneric(bytes) : text;
}
