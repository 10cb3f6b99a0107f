// Questions and zone transfers to another server. Over TCP, no answer is cut short, and none is easy to forge.
import { randomInt } from 'node:crypto';
import { connect, isIP } from 'node:net';
import { attempt, InvalidData, quote, type DomainName } from '@trimtab/zone-data/names';
import { parseRdata, printRdata } from '@trimtab/zone-data/rdata/rdata';
import { Reader } from '@trimtab/zone-data/rdata/reader';
import { nameToWire, type ResourceRecord } from '@trimtab/zone-data/wire-record';
import { buildMessage, CLASS, parseReply, RCODE, TYPE, uint16s, type Message, type RecordSpan } from './message.ts';
import { readSignature, Signer, Verifier, type TsigKey } from './tsig.ts';

const QUESTION_MS = 10_000;
const TRANSFER_MS = 120_000;
const MAX_TRANSFER_BYTES = 128 * 2 ** 20;

export interface Server {
  readonly address: string;
  readonly port: number;
}

/** Takes `192.0.2.1`, `192.0.2.1 port 5353`, `192.0.2.1:5353` or `[2001:db8::1]:5353`. */
export function parseServer(text: string): Server {
  const given = text.trim();
  const [, address = given, port = '53'] =
    /^(\S+)\s+port\s+(\d+)$/.exec(given) ?? /^\[(.+)\]:(\d+)$/.exec(given) ?? /^([^:]+):(\d+)$/.exec(given) ?? [];
  if (isIP(address) !== 0 && !address.includes('%') && Number(port) >= 1 && Number(port) <= 65_535)
    return { address, port: Number(port) };
  throw new InvalidData(`${quote(text)} is not an address, such as "192.0.2.1" or "192.0.2.1 port 5353"`);
}

export function printServer({ address, port }: Server): string {
  return `${isIP(address) === 6 ? `[${address}]` : address}:${port}`;
}

function question(name: DomainName, code: number, flags: number): Buffer {
  return buildMessage(
    randomInt(0x10000),
    flags,
    Buffer.concat([Buffer.from(nameToWire(name), 'latin1'), uint16s(code, CLASS.IN)]),
  );
}

/** The replies to one request, for as long as the caller reads them. It never ends but by an error. */
async function* exchange(server: Server, request: Buffer, timeoutMs: number): AsyncGenerator<Message, never> {
  const socket = connect(server.port, server.address);
  const deadline = setTimeout(
    () => socket.destroy(new Error(`${printServer(server)} did not answer within ${timeoutMs / 1000} s`)),
    timeoutMs,
  );
  try {
    socket.write(Buffer.concat([uint16s(request.length), request]));
    let buffered = Buffer.alloc(0);
    for await (const chunk of socket) {
      if (socket.bytesRead > MAX_TRANSFER_BYTES)
        throw new Error(`${printServer(server)} sent over ${MAX_TRANSFER_BYTES / 2 ** 20} MiB`);
      buffered = Buffer.concat([buffered, chunk as Buffer]);
      while (buffered.length >= 2 && buffered.length >= 2 + buffered.readUInt16BE(0)) {
        const end = 2 + buffered.readUInt16BE(0);
        yield parseReply(buffered.subarray(2, end));
        buffered = buffered.subarray(end);
      }
    }
    throw new Error(`${printServer(server)} closed the connection`);
  } finally {
    clearTimeout(deadline);
    socket.destroy();
  }
}

export async function ask(server: Server, name: DomainName, code: number, flags = 0): Promise<Message> {
  const replies = exchange(server, question(name, code, flags), QUESTION_MS);
  const { value } = await replies.next();
  await replies.return(undefined as never);
  return value;
}

/** Data that no object could give, such as a signature, stays as it came. */
export function recordsIn({ bytes }: Message, section: readonly RecordSpan[]): ResourceRecord[] {
  return section.map(({ name: owner, type: code, dataStart, end }) => {
    const rdata = attempt(() => parseRdata(code, printRdata(code, new Reader(bytes, dataStart, end)), ''));
    return {
      owner,
      code,
      ttl: bytes.readUInt32BE(dataStart - 6),
      rdata: rdata instanceof InvalidData ? bytes.toString('latin1', dataStart, end) : rdata,
    };
  });
}

/** A whole zone by AXFR, its SOA first. */
export async function transfer(server: Server, zone: DomainName, key?: TsigKey): Promise<ResourceRecord[]> {
  const [signer, request] = [key && new Signer(key), question(zone, TYPE.AXFR, 0)];
  const signed = signer?.sign(request) ?? request;
  const verifier = key && new Verifier(key, signer?.lastMac);
  const records: ResourceRecord[] = [];
  for await (const reply of exchange(server, signed, TRANSFER_MS)) {
    const [rcode] = Object.entries(RCODE).find(([, value]) => value === reply.rcode) ?? [reply.rcode];
    if (rcode !== 'NOERROR') throw new Error(`${printServer(server)} answered the transfer of ${zone} with ${rcode}`);
    records.push(...recordsIn(reply, reply.answers));
    const isLast = records.length > 1 && records.at(-1)?.code === TYPE.SOA;
    // A server may sign only some messages, but it signs the last.
    if (verifier && (!verifier.accepts(reply) || (isLast && !readSignature(reply))))
      throw new Error(`the transfer from ${printServer(server)} is not signed with the key`);
    if (records[0]?.code !== TYPE.SOA) throw new Error(`${printServer(server)} sent no zone`);
    if (isLast) break;
  }
  return records.slice(0, -1);
}
