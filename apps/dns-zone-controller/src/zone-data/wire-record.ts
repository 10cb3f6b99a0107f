import dnsPacket, { type Answer } from 'dns-packet';

export const HEADER_BYTES = 12;

/**
 * One resource record in wire form, a character per byte. Names are lower-case and uncompressed, so equal records
 * are equal strings: a zone is a plain set, and a transfer is a concatenation.
 */
export type WireRecord = string;

export function toWire(record: Answer): WireRecord {
  return dnsPacket.encode({ answers: [record] }).toString('latin1', HEADER_BYTES);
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
