import { attempt, InvalidData, parseOwner, parseTarget, quote, type DomainName } from './names.ts';
import { characterStrings, ipv4, ipv6, parseWith, refuse, withLength } from './rdata/fields.ts';
import { parseRdata, spell, type Rdata } from './rdata/rdata.ts';
import { codeOf, mnemonicOf } from './rdata/types.ts';
import type { RecordSpecs, RecordType } from './specs.ts';
import { nameToWire, pack, uint16, type WireRecord } from './wire-record.ts';

/** The checked data that one object adds to the set of one name and type. */
export interface RecordData {
  readonly owner: DomainName;
  /** Such as `A` or `TYPE65280`. */
  readonly type: string;
  /** Unset: the zone's. */
  readonly ttl: number | undefined;
  readonly values: readonly Rdata[];
  /** The hosts that NS, MX or SRV records rely on. */
  readonly hosts?: readonly DomainName[] | undefined;
}

type Values = Pick<RecordData, 'values' | 'hosts'>;

/** The most bytes of one name and type. A set must fit in a DNS message, with room for the rest of it. */
export const MAX_SET_BYTES = 60_000;

function addresses(list: readonly string[] = [], single: string | undefined, version: 4 | 6): Values {
  const given = [...list, ...(single === undefined ? [] : [single])];
  if (given.length === 0) throw new InvalidData(`ipv${version}Addresses needs at least one address`);
  const values = given.map((address) => {
    const bytes = attempt(() => parseWith(version === 4 ? ipv4 : ipv6, address));
    return bytes instanceof InvalidData ? refuse(address.trim(), `an IPv${version} address`) : bytes.toString('latin1');
  });
  return { values };
}

/** MX and SRV records name the root to say that there is no such service (RFC 7505, RFC 2782). */
function hostOrRoot(text: string, zone: DomainName): DomainName {
  return text.trim() === '.' ? '' : parseTarget(text, zone);
}

function pointingAt(host: DomainName, ...numbers: number[]): Values {
  return { hosts: [host], values: [numbers.map(uint16).join('') + nameToWire(host)] };
}

function anyType({ type, values: given }: RecordSpecs['DNS'], zone: DomainName): Values {
  const code = codeOf(type);
  const values = given.map((text) => {
    const rdata = attempt(() => parseRdata(code, text, zone));
    if (!(rdata instanceof InvalidData)) return rdata;
    throw new InvalidData(`${mnemonicOf(code)} ${quote(text)}: ${rdata.message}`);
  });
  const hostOf = (rdata: Rdata): DomainName => spell(code, rdata).replaceAll(/^(\d+ )*|\.$/g, '');
  return { values, hosts: ['NS', 'MX', 'SRV'].includes(mnemonicOf(code)) ? values.map(hostOf) : undefined };
}

const parsers: { [T in RecordType]: (spec: RecordSpecs[T], zone: DomainName) => Values } = {
  A: (spec) => addresses(spec.ipv4Addresses, spec.ipv4Address, 4),
  AAAA: (spec) => addresses(spec.ipv6Addresses, spec.ipv6Address, 6),
  CNAME: (spec, zone) => ({ values: [nameToWire(parseTarget(spec.target, zone))] }),
  PTR: (spec, zone) => ({ values: [nameToWire(parseTarget(spec.target, zone))] }),
  TXT({ text }) {
    const parts = text.flatMap((each) => characterStrings(Buffer.from(each)));
    return { values: [Buffer.concat(parts.map((part) => withLength(part))).toString('latin1')] };
  },
  NS: (spec, zone) => pointingAt(parseTarget(spec.nameserver, zone)),
  MX: (spec, zone) => pointingAt(hostOrRoot(spec.mailServer, zone), spec.priority),
  SRV: ({ priority, weight, port, target }, zone) => pointingAt(hostOrRoot(target, zone), priority, weight, port),
  CAA({ flags, tag, value }) {
    if (!/^[a-z0-9]{1,15}$/i.test(tag))
      throw new InvalidData(`the tag ${quote(tag)} is not 1 to 15 letters and digits`);
    return { values: [String.fromCharCode(flags, tag.length) + Buffer.from(tag + value).toString('latin1')] };
  },
  DNS: anyType,
};

function misplacement(type: string, owner: DomainName, zone: DomainName): string | undefined {
  if (type === 'SOA') return "the SOA is the DNSZone's soaRecord";
  if (type === 'CNAME' && owner === zone)
    return "a CNAME cannot stand at the zone's apex; use an ARecord or AAAARecord";
  if (type === 'DS' && owner === zone) return "a zone's DS record belongs in its parent zone";
  return (type === 'NS' || type === 'DNAME') && owner.startsWith('*') ? 'a wildcard cannot be delegated' : undefined;
}

/** Checks a record's spec for use in a zone. Throws `InvalidData`. */
export function parseRecord<T extends RecordType>(kind: T, spec: RecordSpecs[T], zone: DomainName): RecordData {
  const owner = parseOwner(spec.name, zone);
  const type = kind === 'DNS' ? mnemonicOf(codeOf((spec as RecordSpecs['DNS']).type)) : kind;
  const problem = misplacement(type, owner, zone);
  if (problem !== undefined) throw new InvalidData(problem);
  if ((kind === 'A' || kind === 'AAAA') && /[_/]/.test(owner.slice(0, -zone.length))) {
    throw new InvalidData(`${quote(spec.name)} is not a host name: use only letters, digits and "-"`);
  }
  const data = parsers[kind](spec, zone);
  if (data.values.some(({ length }) => length > MAX_SET_BYTES))
    throw new InvalidData(`the record holds more than ${MAX_SET_BYTES} bytes`);
  if ((type === 'CNAME' || type === 'DNAME') && new Set(data.values).size > 1)
    throw new InvalidData(`a name can have only one ${type}`);
  return { owner, type, ttl: spec.ttl, ...data };
}

export function encodeRecords({ owner, type, values }: RecordData, ttl: number): WireRecord[] {
  const code = codeOf(type);
  return values.map((rdata) => pack({ owner, code, ttl, rdata }));
}

/** The values, as a zone file has them. */
export function spellValues({ type, values }: Pick<RecordData, 'type' | 'values'>): string[] {
  return values.map((rdata) => spell(codeOf(type), rdata));
}
