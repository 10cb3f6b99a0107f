import {
  celRules,
  defineResource,
  type CustomObject,
  type ManifestMetadata,
  type ResourceDefinition,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { groupVersion, seconds, zoneReference } from './group.ts';

const uint16 = z.int().min(0).max(65_535);
const host = z.string().describe('A full host name. The final dot is optional.');

const common = z.object({
  name: z.string().describe('Relative to the zone. `@` is the apex, and `*` a wildcard.'),
  ttl: seconds.optional().describe("Default: the zone's `ttl`, else 300."),
});

function needsOneOf(list: string, single: string): Record<string, unknown> {
  return celRules([`has(self.${list}) || has(self.${single})`, `${list} is required`]);
}

const specs = {
  A: common
    .extend({
      ipv4Addresses: z.array(z.string()).min(1).optional().describe('The addresses that the name resolves to.'),
      ipv4Address: z.string().optional().describe('The older form, for one address.'),
    })
    .meta(needsOneOf('ipv4Addresses', 'ipv4Address')),
  AAAA: common
    .extend({
      ipv6Addresses: z.array(z.string()).min(1).optional().describe('The addresses that the name resolves to.'),
      ipv6Address: z.string().optional().describe('The older form, for one address.'),
    })
    .meta(needsOneOf('ipv6Addresses', 'ipv6Address')),
  CNAME: common.extend({ target: host }),
  MX: common.extend({ priority: uint16.describe('Senders try the lowest first.'), mailServer: host }),
  NS: common.extend({ nameserver: host }),
  TXT: common.extend({
    text: z.array(z.string()).min(1).describe('The strings of one TXT record. Those over 255 bytes are split.'),
  }),
  SRV: common.extend({
    priority: uint16.describe('Clients try the lowest first.'),
    weight: uint16.describe('The share of clients, among records of one priority.'),
    port: uint16.describe('Where the service listens on the target.'),
    target: host,
  }),
  CAA: common.extend({
    flags: z.int().min(0).max(255).describe('0, or 128 if an authority that does not know the tag must not issue.'),
    tag: z.string().describe('Such as `issue`, `issuewild` or `iodef`.'),
    value: z.string().describe('Such as the domain of a certificate authority.'),
  }),
  PTR: common.extend({ target: host }),
  DNS: common.extend({
    type: z.string().max(20).describe('Such as `HTTPS` or `TLSA`, or for a type with no name `TYPE65280`.'),
    values: z.array(z.string()).min(1).describe("Each record's data, as it stands in a zone file."),
  }),
};

const status = z.object({
  zone: z.string().describe('The name of the zone that selects the record; of the oldest, if several do.'),
  zoneRef: zoneReference.describe('That DNSZone.'),
  publishedName: z.string().describe('The name within the zone, as it is served.'),
  recordHash: z.string().describe('SHA-256 of the spec that was last seen served.'),
  lastUpdated: z.string().describe('When that spec was first seen served.'),
  addresses: z.string().describe('The addresses of an A or AAAA record, separated by commas.'),
});

/** A kind's name without `Record`. That is its type of record, but for `DNS`, which takes any. */
export type RecordType = keyof typeof specs;
export type RecordSpecs = { [T in RecordType]: z.infer<(typeof specs)[T]> };
export type RecordSpec = RecordSpecs[RecordType];
export type DnsRecord = CustomObject<RecordSpec, z.infer<typeof status>>;
export type RecordKind = ResourceDefinition<DnsRecord, { metadata: ManifestMetadata; spec: RecordSpec }>;

function defineRecord(type: RecordType, dataColumns: Record<string, string>): RecordKind {
  return defineResource({
    ...groupVersion,
    kind: `${type}Record`,
    plural: `${type.toLowerCase()}records`,
    // `ns` is the short name of namespaces, and kubectl warns at each use of a name that two resources have.
    shortNames: type === 'NS' || type === 'DNS' ? undefined : [type.toLowerCase()],
    description: `A DNS record of ${type === 'DNS' ? 'any type' : `type ${type}`}. It is served in each DNSZone of its namespace that selects it.`,
    spec: specs[type],
    status,
    columns: [
      { name: 'Name', jsonPath: '.spec.name' },
      { name: 'Zone', jsonPath: '.status.zone' },
      ...Object.entries(dataColumns).map(([name, jsonPath]) => ({ name, jsonPath })),
      { name: 'TTL', jsonPath: '.spec.ttl', type: 'integer' },
    ],
  });
}

export const recordKinds: Record<RecordType, RecordKind> = {
  A: defineRecord('A', { Addresses: '.status.addresses' }),
  AAAA: defineRecord('AAAA', { Addresses: '.status.addresses' }),
  CNAME: defineRecord('CNAME', { Target: '.spec.target' }),
  MX: defineRecord('MX', { Priority: '.spec.priority', Server: '.spec.mailServer' }),
  NS: defineRecord('NS', { Nameserver: '.spec.nameserver' }),
  TXT: defineRecord('TXT', {}),
  SRV: defineRecord('SRV', { Target: '.spec.target', Port: '.spec.port' }),
  CAA: defineRecord('CAA', { Tag: '.spec.tag', Value: '.spec.value' }),
  PTR: defineRecord('PTR', { Target: '.spec.target' }),
  DNS: defineRecord('DNS', { Type: '.spec.type' }),
};

export const recordTypes = Object.keys(recordKinds) as RecordType[];

export function typeOf({ kind }: { kind: string }): RecordType {
  return kind.slice(0, -'Record'.length) as RecordType;
}

/** Names a record within its namespace: `ARecord/www`. */
export function recordId({ kind, metadata }: DnsRecord): string {
  return `${kind}/${metadata.name}`;
}

export function isRecordId(id: string): boolean {
  return id.includes('Record/');
}

export function parseRecordId(id: string): { type: RecordType; name: string } {
  const [kind = '', name = ''] = id.split('/');
  return { type: typeOf({ kind }), name };
}
