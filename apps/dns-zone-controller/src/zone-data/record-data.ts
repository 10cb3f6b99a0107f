import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import type { Answer } from 'dns-packet';
import type { RecordSpecs, RecordType } from '../api/records.ts';
import { InvalidData, parseOwner, parseTarget, quote, type DomainName } from './names.ts';
import { toWire, type WireRecord } from './wire-record.ts';

/** The checked data that one object adds to the set of one name and type. */
export interface RecordData {
  readonly owner: DomainName;
  readonly type: RecordType;
  /** Unset: the zone's. */
  readonly ttl: number | undefined;
  /** Each as `dns-packet` takes it. That library checks nothing, so every check is made here. */
  readonly values: readonly unknown[];
  /** The host that an NS, MX or SRV record relies on. */
  readonly host?: DomainName;
}

type Values = Pick<RecordData, 'values' | 'host'>;

export const MAX_STRING_BYTES = 255;

function addresses(list: readonly string[] = [], single: string | undefined, version: 4 | 6): Values {
  const values = [...list, ...(single === undefined ? [] : [single])].map((address) => address.trim());
  if (values.length === 0) throw new InvalidData(`ipv${version}Addresses needs at least one address`);
  const invalid = values.find((address) =>
    version === 4 ? !isIPv4(address) : !isIPv6(address) || address.includes('%'),
  );
  if (invalid !== undefined) throw new InvalidData(`${quote(invalid)} is not an IPv${version} address`);
  // `dns-packet` misreads some spellings, such as a "::" that stands for one group.
  return {
    values: version === 4 ? values : values.map((address) => new SocketAddress({ address, family: 'ipv6' }).address),
  };
}

function characterStrings(text: string): Buffer[] {
  const bytes = Buffer.from(text);
  const length = Math.max(1, Math.ceil(bytes.length / MAX_STRING_BYTES));
  return Array.from({ length }, (_, index) => bytes.subarray(index * MAX_STRING_BYTES, (index + 1) * MAX_STRING_BYTES));
}

/** MX and SRV records name the root to say that there is no such service (RFC 7505, RFC 2782). */
function hostOrRoot(text: string, zone: DomainName): DomainName {
  return text.trim() === '.' ? '' : parseTarget(text, zone);
}

const parsers: { [T in RecordType]: (spec: RecordSpecs[T], zone: DomainName) => Values } = {
  A: (spec) => addresses(spec.ipv4Addresses, spec.ipv4Address, 4),
  AAAA: (spec) => addresses(spec.ipv6Addresses, spec.ipv6Address, 6),
  CNAME: (spec, zone) => ({ values: [parseTarget(spec.target, zone)] }),
  PTR: (spec, zone) => ({ values: [parseTarget(spec.target, zone)] }),
  TXT: (spec) => ({ values: [spec.text.flatMap(characterStrings)] }),
  NS(spec, zone) {
    const host = parseTarget(spec.nameserver, zone);
    return { host, values: [host] };
  },
  MX(spec, zone) {
    const host = hostOrRoot(spec.mailServer, zone);
    return { host, values: [{ preference: spec.priority, exchange: host || '.' }] };
  },
  SRV({ priority, weight, port, target }, zone) {
    const host = hostOrRoot(target, zone);
    return { host, values: [{ priority, weight, port, target: host || '.' }] };
  },
  CAA({ flags, tag, value }) {
    if (!/^[a-z0-9]{1,15}$/i.test(tag))
      throw new InvalidData(`the tag ${quote(tag)} is not 1 to 15 letters and digits`);
    return { values: [{ flags, tag, value }] };
  },
};

/** The most bytes of one name and type. A set must fit in a DNS message, with room for the rest of it. */
export const MAX_SET_BYTES = 60_000;

/** Checks a record's spec for use in a zone. Throws `InvalidData`. */
export function parseRecord<T extends RecordType>(type: T, spec: RecordSpecs[T], zone: DomainName): RecordData {
  const owner = parseOwner(spec.name, zone);
  if (type === 'CNAME' && owner === zone) {
    throw new InvalidData("a CNAME cannot stand at the zone's apex; use an ARecord or AAAARecord");
  }
  if (type === 'NS' && owner.startsWith('*')) throw new InvalidData('a wildcard cannot be delegated');
  if ((type === 'A' || type === 'AAAA') && /[_/]/.test(owner.slice(0, -zone.length))) {
    throw new InvalidData(`${quote(spec.name)} is not a host name: use only letters, digits and "-"`);
  }
  const text = 'text' in spec ? spec.text : 'value' in spec ? [spec.value] : [];
  if (text.reduce((bytes, part) => bytes + 1 + Buffer.byteLength(part), 0) > MAX_SET_BYTES) {
    throw new InvalidData(`the record holds more than ${MAX_SET_BYTES} bytes`);
  }
  return { owner, type, ttl: spec.ttl, ...parsers[type](spec, zone) };
}

export function encodeRecords({ owner, type, values }: RecordData, ttl: number): WireRecord[] {
  return values.map((data) => toWire({ name: owner, type, ttl, data } as Answer));
}
