import { isIPv6 } from 'node:net';
import {
  attempt,
  CATALOG_NAME,
  InvalidData,
  isWithin,
  parseName,
  parseTarget,
  quote,
  type DomainName,
} from './names.ts';
import type { ApexSpec } from './specs.ts';
import { parseRecord, type RecordData } from './record-data.ts';
import type { Soa } from './wire-record.ts';

const DEFAULT_RECORD_TTL = 300;
const DEFAULT_APEX_TTL = 3600;

/** What a DNSZone's own spec puts into the zone. */
export interface Apex {
  readonly name: DomainName;
  readonly soa: Soa;
  /** The TTL of records that set none. */
  readonly defaultTtl: number;
  /** The apex NS records and their glue. */
  readonly records: readonly RecordData[];
  /** Name servers whose addresses were given but lie outside the zone, where they cannot be published. */
  readonly foreignGlue: readonly DomainName[];
}

type NameServer = NonNullable<ApexSpec['nameServers']>[number];

function field<T>(path: string, parse: () => T): T {
  const parsed = attempt(parse);
  if (parsed instanceof InvalidData) throw new InvalidData(`spec.${path}: ${parsed.message}`);
  return parsed;
}

/** Takes `jo.doe@example.com` or its zone file form, `jo\.doe.example.com.`, and gives the second. */
function parseMailbox(text: string): string {
  const [, local, domain] = /^(.+)@(.+)$/.exec(text.trim()) ?? /^((?:\\\.|[^.\\])+)\.(.+)$/.exec(text.trim()) ?? [];
  const user = local?.replaceAll('\\.', '.').toLowerCase();
  if (user === undefined || domain === undefined || !/^[\w+=-][\w.+=-]{0,62}$/.test(user) || user.endsWith('.')) {
    throw new InvalidData(`${quote(text)} is not a mailbox such as "hostmaster.example.com."`);
  }
  parseName(`${'x'.repeat(user.length)}.${domain}`);
  return `${user.replaceAll('.', '\\.')}.${parseName(domain)}`;
}

function nameServersOf(spec: ApexSpec): NameServer[] {
  if (spec.nameServers !== undefined) return spec.nameServers;
  return Object.entries(spec.nameServerIps ?? {}).map(([hostname, address]) =>
    isIPv6(address) ? { hostname, ipv6Address: address } : { hostname, ipv4Address: address },
  );
}

/** Checks a zone's own fields. Throws `InvalidData`. */
export function parseApex(spec: ApexSpec): Apex {
  const name = field('zoneName', () => parseName(spec.zoneName));
  if (isWithin(name, CATALOG_NAME)) throw new InvalidData(`spec.zoneName: ${CATALOG_NAME} is reserved`);
  const { primaryNs, adminEmail, refresh, retry, expire, negativeTtl, publishPrimaryNs = true } = spec.soaRecord;
  const ttl = spec.ttl ?? DEFAULT_APEX_TTL;
  const mname = field('soaRecord.primaryNs', () => parseTarget(primaryNs, name));
  const rname = field('soaRecord.adminEmail', () => parseMailbox(adminEmail));

  const nameServers: NameServer[] = [...(publishPrimaryNs ? [{ hostname: primaryNs }] : []), ...nameServersOf(spec)];
  if (nameServers.length === 0) throw new InvalidData('spec.nameServers: needs an entry, as publishPrimaryNs is false');
  const records: RecordData[] = [];
  const foreignGlue: DomainName[] = [];
  for (const { hostname, ipv4Address, ipv6Address } of nameServers) {
    field(spec.nameServers === undefined ? 'nameServerIps' : 'nameServers', () => {
      const host = parseTarget(hostname, name);
      records.push(parseRecord('NS', { name: '@', ttl, nameserver: hostname }, name));
      if (!isWithin(host, name)) {
        if (ipv4Address !== undefined || ipv6Address !== undefined) foreignGlue.push(host);
        return;
      }
      if (ipv4Address !== undefined) records.push(parseRecord('A', { name: `${host}.`, ttl, ipv4Address }, name));
      if (ipv6Address !== undefined) records.push(parseRecord('AAAA', { name: `${host}.`, ttl, ipv6Address }, name));
    });
  }
  const soa = { ttl: spec.soaRecord.ttl ?? ttl, mname, rname, refresh, retry, expire, minimum: negativeTtl };
  return { name, soa, defaultTtl: spec.ttl ?? DEFAULT_RECORD_TTL, records, foreignGlue };
}
