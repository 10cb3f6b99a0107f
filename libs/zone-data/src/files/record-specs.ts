// From the fields of a zone file's record to the spec of an object.
import { isUtf8 } from 'node:buffer';
import type { RecordSpecs, RecordType } from '../specs.ts';
import { InvalidData } from '../names.ts';
import { MAX_STRING_BYTES } from '../rdata/fields.ts';
import { unescape } from '../rdata/tokens.ts';

function textOf(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new InvalidData('its text is not UTF-8');
  return bytes.toString();
}

/** Joins the strings that the controller would split in the same places. A split may fall inside a character. */
function rejoin(strings: readonly Buffer[]): Buffer[] {
  const groups: Buffer[][] = [];
  for (const string of strings) {
    const group = groups.at(-1);
    if (group?.at(-1)?.length === MAX_STRING_BYTES && string.length > 0) group.push(string);
    else groups.push([string]);
  }
  return groups.map((group) => Buffer.concat(group));
}

type Converter<T extends RecordType> = (fields: readonly string[]) => Omit<RecordSpecs[T], 'name' | 'ttl'>;

/** The data of each type's spec. Throws `InvalidData`. */
export const dataOf: { [T in Exclude<RecordType, 'DNS'>]: Converter<T> } = {
  A: (fields) => ({ ipv4Addresses: [...fields] }),
  AAAA: (fields) => ({ ipv6Addresses: [...fields] }),
  CNAME: ([target = '']) => ({ target }),
  PTR: ([target = '']) => ({ target }),
  NS: ([nameserver = '']) => ({ nameserver }),
  MX: ([priority, mailServer = '']) => ({ priority: Number(priority), mailServer }),
  SRV: ([priority, weight, port, target = '']) => ({
    priority: Number(priority),
    weight: Number(weight),
    port: Number(port),
    target,
  }),
  TXT: (fields) => ({ text: rejoin(fields.map(unescape)).map(textOf) }),
  CAA: ([flags, tag = '', value = '']) => ({ flags: Number(flags), tag, value: textOf(unescape(value)) }),
};
