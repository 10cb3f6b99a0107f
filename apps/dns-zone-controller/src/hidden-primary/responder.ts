import { isWithin, type DomainName } from '@trimtab/zone-data/names';
import { HEADER_BYTES, type WireRecord } from '@trimtab/zone-data/wire-record';
import {
  buildMessage,
  CLASS,
  FLAG,
  OPCODE,
  parseMessage,
  RCODE,
  serialIn,
  TYPE,
  uint16s,
  withAdditional,
  type Message,
} from './message.ts';
import type { ServedZone } from './served-zone.ts';
import {
  algorithmOf,
  attachSignature,
  isSignedBy,
  isTimely,
  readSignature,
  Signer,
  TSIG_ERROR,
  uint48,
  unixTime,
  type ReceivedSignature,
  type TsigKey,
} from './tsig.ts';

/** What the holder of some keys may do. */
export interface View {
  /** The current key, and during a rotation the one before it. */
  readonly keys: readonly TsigKey[];
  /** A zone to transfer. `pending` stands for one that is, or may be, the holder's, but of which there is no sure copy yet. */
  zone(name: DomainName): ServedZone | 'pending' | undefined;
  /** A zone to update. `apply` resolves to the reply's code. */
  readonly updates?:
    { readonly zone: ServedZone | undefined; apply: (request: Message) => Promise<number> } | undefined;
}

export interface Views {
  /** Several zones may have keys of one name. `pending` means that the name's keys are not loaded yet. */
  of(keyName: string): readonly View[] | 'pending';
  /** The nearest zone around a name that takes updates. */
  updatable(name: DomainName): ServedZone | undefined;
}

export type Transport = 'udp' | 'tcp';

export const RESULTS = ['soa', 'axfr', 'ixfr', 'update', 'pending', 'refused', 'unauthenticated', 'malformed'] as const;

export interface Response {
  /** For metrics. */
  readonly result: (typeof RESULTS)[number];
  /** The zone of an `axfr` or `ixfr`. */
  readonly transferred?: ServedZone;
  /** Built as they are read, so that a slow reader holds back the work. */
  readonly messages: Iterable<Buffer>;
  /** The reply to an update, once that is stored. */
  readonly later?: Promise<Buffer>;
}

const TRANSFER_MESSAGE_BYTES = 16_384;
const PLAIN_UDP_BYTES = 512;
const EDNS_UDP_BYTES = 1232;
const OPT_RECORD = Buffer.concat([Buffer.of(0), uint16s(TYPE.OPT, EDNS_UDP_BYTES, 0, 0, 0)]);

function reply(
  request: Message,
  flags: number,
  answers: readonly WireRecord[] = [],
  authorities: readonly WireRecord[] = [],
): Buffer {
  const message = buildMessage(
    request.id,
    FLAG.RESPONSE | (request.opcode << 11) | flags,
    request.question.bytes,
    answers,
    authorities,
  );
  return request.additionals.some(({ type }) => type === TYPE.OPT) ? withAdditional(message, OPT_RECORD) : message;
}

function* transferMessages(request: Message, signer: Signer, records: readonly WireRecord[]): Generator<Buffer> {
  let batch: WireRecord[] = [];
  let bytes = 0;
  for (const record of records) {
    if (batch.length > 0 && bytes + record.length > TRANSFER_MESSAGE_BYTES) {
      yield signer.sign(reply(request, FLAG.AUTHORITATIVE, batch));
      [batch, bytes] = [[], 0];
    }
    batch.push(record);
    bytes += record.length;
  }
  yield signer.sign(reply(request, FLAG.AUTHORITATIVE, batch));
}

/** A client finds the zone to update by asking its server for an SOA. The SOA is public, so this needs no key. */
function enclosingSoa(request: Message, zone: ServedZone | undefined): Buffer | undefined {
  const { name, type, class: klass } = request.question;
  if (!zone || request.opcode !== OPCODE.QUERY || type !== TYPE.SOA || klass !== CLASS.IN) return undefined;
  return name === zone.name
    ? reply(request, FLAG.AUTHORITATIVE, [zone.soa])
    : reply(request, FLAG.AUTHORITATIVE, [], [zone.soa]);
}

function update(request: Message, views: readonly View[], signer: () => Signer): Response {
  const { name, type, class: klass } = request.question;
  const updates = views.flatMap((view) => view.updates ?? []);
  const target = updates.find(({ zone }) => zone?.name === name);
  const isPending = updates.some(({ zone }) => !zone);
  const refusal =
    type !== TYPE.SOA || klass !== CLASS.IN
      ? RCODE.FORMERR
      : target
        ? undefined
        : isPending
          ? RCODE.SERVFAIL
          : RCODE.REFUSED;
  if (refusal !== undefined || !target)
    return { result: 'refused', messages: [signer().sign(reply(request, refusal ?? RCODE.REFUSED))] };
  return {
    result: 'update',
    messages: [],
    later: target.apply(request).then((rcode) => signer().sign(reply(request, rcode))),
  };
}

function answer(request: Message, transport: Transport, views: readonly View[], signer: () => Signer): Response {
  const only = (result: Response['result'], flags: number): Response => ({
    result,
    messages: [signer().sign(reply(request, flags))],
  });
  const { name, type } = request.question;
  if (request.opcode === OPCODE.UPDATE) return update(request, views, signer);
  if (request.opcode !== OPCODE.QUERY) return only('refused', RCODE.NOTIMP);
  const [zone] = request.question.class === CLASS.IN ? views.flatMap((view) => view.zone(name) ?? []) : [];
  if (zone === 'pending') return only('pending', RCODE.SERVFAIL);
  if (zone === undefined) {
    const around = views.flatMap(({ updates }) => updates?.zone ?? []).filter((each) => isWithin(name, each.name));
    const soa = enclosingSoa(request, around.sort((a, b) => b.name.length - a.name.length)[0]);
    return soa ? { result: 'soa', messages: [signer().sign(soa)] } : only('refused', RCODE.REFUSED);
  }

  // To an IXFR over UDP, the SOA alone means "ask again over TCP" (RFC 1995).
  if (type === TYPE.SOA || (type === TYPE.IXFR && transport === 'udp')) {
    const message = signer().sign(reply(request, FLAG.AUTHORITATIVE, [zone.soa]));
    const offered = request.additionals.find((record) => record.type === TYPE.OPT)?.class ?? 0;
    const fits = transport === 'tcp' || message.length <= Math.max(PLAIN_UDP_BYTES, Math.min(offered, EDNS_UDP_BYTES));
    return fits ? { result: 'soa', messages: [message] } : only('soa', FLAG.AUTHORITATIVE | FLAG.TRUNCATED);
  }
  if (transport === 'udp' || (type !== TYPE.AXFR && type !== TYPE.IXFR)) return only('refused', RCODE.REFUSED);
  const fromSerial = type === TYPE.IXFR ? serialIn(request, request.authorities) : undefined;
  if (type === TYPE.IXFR && fromSerial === undefined) return only('malformed', RCODE.FORMERR);
  return {
    result: type === TYPE.IXFR ? 'ixfr' : 'axfr',
    transferred: zone,
    messages: transferMessages(request, signer(), zone.transfer(fromSerial)),
  };
}

function authenticate(
  request: Message,
  signature: ReceivedSignature | undefined,
  transport: Transport,
  views: Views,
): Response {
  if (!signature) {
    const soa = enclosingSoa(request, views.updatable(request.question.name));
    return soa
      ? { result: 'soa', messages: [soa] }
      : { result: 'unauthenticated', messages: [reply(request, RCODE.REFUSED)] };
  }
  const named = views.of(signature.keyName);
  if (named === 'pending') return { result: 'pending', messages: [reply(request, RCODE.SERVFAIL)] };
  const proven = named.flatMap((view) =>
    view.keys.filter((key) => isSignedBy(signature, key)).map((key) => ({ view, key })),
  );
  const key = proven[0]?.key;
  if (!key) {
    const isKnown = named.some(({ keys }) => keys.some((each) => algorithmOf(each) === signature.algorithm));
    const error = isKnown ? TSIG_ERROR.BADSIG : TSIG_ERROR.BADKEY;
    const unsigned = { ...signature, error, mac: Buffer.alloc(0), other: Buffer.alloc(0) };
    return { result: 'unauthenticated', messages: [attachSignature(reply(request, RCODE.NOTAUTH), unsigned)] };
  }
  const signer = (): Signer => new Signer(key, signature.mac);
  if (!isTimely(signature, unixTime())) {
    const fields = { time: signature.time, error: TSIG_ERROR.BADTIME, other: uint48(unixTime()) };
    return { result: 'unauthenticated', messages: [signer().sign(reply(request, RCODE.NOTAUTH), fields)] };
  }
  return answer(
    request,
    transport,
    proven.map(({ view }) => view),
    signer,
  );
}

/** Answers one packet from anyone. It never throws, and gives zone data only to a timely, well-signed request. */
export function respond(packet: Buffer, transport: Transport, views: Views): Response {
  // Replying to a reply could start an endless exchange.
  if (packet.length < HEADER_BYTES || packet.readUInt16BE(2) & FLAG.RESPONSE)
    return { result: 'malformed', messages: [] };
  let request: Message;
  let signature: ReceivedSignature | undefined;
  try {
    request = parseMessage(packet);
    signature = readSignature(request);
  } catch {
    return { result: 'malformed', messages: [buildMessage(packet.readUInt16BE(0), FLAG.RESPONSE | RCODE.FORMERR)] };
  }
  return authenticate(request, signature, transport, views);
}
