// Catalog zones (RFC 9432): the list, itself a zone, from which a BIND server learns what to serve.
import { hash } from 'node:crypto';
import { CATALOG_NAME, type DomainName } from '@trimtab/zone-data/names';
import { toWire, type Soa, type WireRecord } from '@trimtab/zone-data/wire-record';

export const CATALOG_SOA: Soa = {
  ttl: 0,
  mname: 'invalid',
  rname: 'invalid',
  refresh: 60,
  retry: 10,
  expire: 2 ** 31 - 1,
  minimum: 0,
};

/** A catalog's members: the uid of the DNSZone behind each name. */
export type Members = ReadonlyMap<DomainName, string>;

export function catalogRecords(members: Members): WireRecord[] {
  // A new label makes BIND drop its copy. So when another DNSZone takes over a name, no serial is mistaken for its own.
  const label = (name: DomainName, uid: string): string => hash('sha256', `${uid} ${name}`).slice(0, 32);
  return [
    toWire({ type: 'NS', name: CATALOG_NAME, data: 'invalid' }),
    toWire({ type: 'TXT', name: `version.${CATALOG_NAME}`, data: '2' }),
    ...[...members].map(([name, uid]) =>
      toWire({ type: 'PTR', name: `${label(name, uid)}.zones.${CATALOG_NAME}`, data: name }),
    ),
  ];
}

export function catalogHash(members: Members): string {
  return hash(
    'sha256',
    [...members]
      .map(([name, uid]) => `${name} ${uid}\n`)
      .sort()
      .join(''),
  );
}
