import { HEADER_BYTES, type WireRecord } from '@trimtab/zone-data/wire-record';
import dnsPacket from 'dns-packet';

export const TYPE = { SOA: 6, OPT: 41, TSIG: 250, IXFR: 251, AXFR: 252, ANY: 255 } as const;
export const CLASS = { IN: 1, NONE: 254, ANY: 255 } as const;
export const OPCODE = { QUERY: 0, NOTIFY: 4, UPDATE: 5 } as const;
export const RCODE = {
  NOERROR: 0,
  FORMERR: 1,
  SERVFAIL: 2,
  NXDOMAIN: 3,
  NOTIMP: 4,
  REFUSED: 5,
  YXDOMAIN: 6,
  YXRRSET: 7,
  NXRRSET: 8,
  NOTAUTH: 9,
  NOTZONE: 10,
} as const;
export const FLAG = {
  RESPONSE: 0x8000,
  AUTHORITATIVE: 0x0400,
  TRUNCATED: 0x0200,
  RECURSION_DESIRED: 0x0100,
  RECURSION_AVAILABLE: 0x0080,
} as const;

/** In each section of a request, or of a secondary's reply. Only a dynamic update has more than a handful. */
const MAX_RECORDS = 256;

interface NameCodec {
  encode(name: string): Buffer;
  decode: ((bytes: Buffer, offset: number) => string) & { bytes: number };
}

// The library exports this, but its typings leave it out.
const nameCodec = (dnsPacket as unknown as { name: NameCodec }).name;

export function encodeName(name: string): Buffer {
  return nameCodec.encode(name);
}

export function readName(bytes: Buffer, offset: number): { name: string; end: number } {
  const name = nameCodec.decode(bytes, offset).toLowerCase();
  return { name, end: offset + nameCodec.decode.bytes };
}

/** Where a record lies in a message. Its data is left unread, so nothing is decoded for a stranger. */
export interface RecordSpan {
  readonly name: string;
  readonly type: number;
  readonly class: number;
  readonly start: number;
  readonly dataStart: number;
  readonly end: number;
}

export interface Message {
  readonly bytes: Buffer;
  readonly id: number;
  readonly flags: number;
  readonly opcode: number;
  readonly rcode: number;
  readonly question: { readonly name: string; readonly type: number; readonly class: number; readonly bytes: Buffer };
  readonly answers: readonly RecordSpan[];
  readonly authorities: readonly RecordSpan[];
  readonly additionals: readonly RecordSpan[];
}

/** Lays out a message that has one question. Throws on anything else. */
export function parseMessage(bytes: Buffer): Message {
  if (bytes.readUInt16BE(4) !== 1) throw new Error('a message needs exactly one question');
  return parseReply(bytes, MAX_RECORDS);
}

const NO_QUESTION = { name: '', type: 0, class: 0, bytes: Buffer.alloc(0) };

function questionIn(bytes: Buffer): Message['question'] {
  const { name, end } = readName(bytes, HEADER_BYTES);
  return {
    name,
    type: bytes.readUInt16BE(end),
    class: bytes.readUInt16BE(end + 2),
    bytes: bytes.subarray(HEADER_BYTES, end + 4),
  };
}

/** The later messages of a transfer have no question, and any number of records. */
export function parseReply(bytes: Buffer, maxRecords = Infinity): Message {
  const question = bytes.readUInt16BE(4) === 0 ? NO_QUESTION : questionIn(bytes);
  let offset = HEADER_BYTES + question.bytes.length;
  const readSection = (countOffset: number): RecordSpan[] => {
    const length = bytes.readUInt16BE(countOffset);
    if (length > maxRecords) throw new Error('too many records');
    return Array.from({ length }, () => {
      const start = offset;
      const owner = readName(bytes, start);
      const dataStart = owner.end + 10;
      offset = dataStart + bytes.readUInt16BE(owner.end + 8);
      const [type, klass] = [bytes.readUInt16BE(owner.end), bytes.readUInt16BE(owner.end + 2)];
      return { name: owner.name, type, class: klass, start, dataStart, end: offset };
    });
  };
  const sections = { answers: readSection(6), authorities: readSection(8), additionals: readSection(10) };
  if (offset !== bytes.length) throw new Error('the records do not fill the message');
  const flags = bytes.readUInt16BE(2);
  return {
    bytes,
    id: bytes.readUInt16BE(0),
    flags,
    opcode: (flags >> 11) & 15,
    rcode: flags & 15,
    question,
    ...sections,
  };
}

/** The serial of the asked zone's SOA in one section of a message, if it is there and whole. */
export function serialIn({ bytes, question }: Message, section: readonly RecordSpan[]): number | undefined {
  const soa = section.find(({ type, name }) => type === TYPE.SOA && name === question.name);
  // An SOA is two names, of a byte or more each, and then five 32-bit numbers. The serial is the first.
  return soa && soa.end - soa.dataStart >= 22 ? bytes.readUInt32BE(soa.end - 20) : undefined;
}

export function uint16s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 2);
  values.forEach((value, index) => bytes.writeUInt16BE(value, index * 2));
  return bytes;
}

export function buildMessage(
  id: number,
  flags: number,
  question?: Buffer,
  answers: readonly WireRecord[] = [],
  authorities: readonly WireRecord[] = [],
): Buffer {
  const header = uint16s(id, flags, question ? 1 : 0, answers.length, authorities.length, 0);
  return Buffer.concat([
    header,
    question ?? Buffer.alloc(0),
    Buffer.from([...answers, ...authorities].join(''), 'latin1'),
  ]);
}

export function withAdditional(message: Buffer, record: Buffer): Buffer {
  const extended = Buffer.concat([message, record]);
  extended.writeUInt16BE(message.readUInt16BE(10) + 1, 10);
  return extended;
}
