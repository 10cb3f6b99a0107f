import dnsPacket, { type Answer } from 'dns-packet';
import type { DomainName } from './names.ts';
import type { Rdata } from './rdata/rdata.ts';

export const HEADER_BYTES = 12;

/**
 * One resource record in wire form, a character per byte. Names are lower-case and uncompressed, so equal records
 * are equal strings: a zone is a plain set, and a transfer is a concatenation.
 */
export type WireRecord = string;

export function toWire(record: Answer): WireRecord {
  return dnsPacket.encode({ answers: [record] }).toString('latin1', HEADER_BYTES);
}

/** The parts of a record of class IN. */
export interface ResourceRecord {
  readonly owner: DomainName;
  readonly code: number;
  readonly ttl: number;
  readonly rdata: Rdata;
}

export function uint16(value: number): string {
  return String.fromCharCode((value >> 8) & 255, value & 255);
}

export function uint32(value: number): string {
  return uint16(value >>> 16) + uint16(value);
}

export function nameToWire(name: DomainName): string {
  const labels = name === '' ? [] : name.split('.');
  return `${labels.map((label) => String.fromCharCode(label.length) + label).join('')}\0`;
}

export function pack({ owner, code, ttl, rdata }: ResourceRecord): WireRecord {
  // Joined in one step, it is one flat string and not a tree of its parts.
  return [nameToWire(owner), uint16(code), uint16(1), uint32(ttl), uint16(rdata.length), rdata].join('');
}

export function unpack(record: WireRecord): ResourceRecord {
  const labels = [];
  let at = 0;
  for (let length; (length = record.charCodeAt(at)) > 0; at += 1 + length)
    labels.push(record.slice(at + 1, at + 1 + length));
  const number = (offset: number): number => record.charCodeAt(at + offset) * 256 + record.charCodeAt(at + offset + 1);
  return {
    owner: labels.join('.'),
    code: number(1),
    ttl: number(5) * 65_536 + number(7),
    rdata: record.slice(at + 11),
  };
}

/** The difference between two versions of a zone, not counting the SOA. */
export interface Changes {
  readonly removed: readonly WireRecord[];
  readonly added: readonly WireRecord[];
}

export function difference(before: ReadonlySet<WireRecord>, after: ReadonlySet<WireRecord>): Changes {
  return { removed: [...before.difference(after)], added: [...after.difference(before)] };
}

/** A zone's SOA record, less the serial. */
export interface Soa {
  readonly ttl: number;
  readonly mname: string;
  readonly rname: string;
  readonly refresh: number;
  readonly retry: number;
  readonly expire: number;
  readonly minimum: number;
}

export function soaToWire(zone: string, { ttl, ...data }: Soa, serial: number): WireRecord {
  return toWire({ type: 'SOA', name: zone, ttl, data: { ...data, serial } });
}
