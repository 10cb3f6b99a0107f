import {
  defineResource,
  type CustomObject,
  type ManifestMetadata,
  type ResourceDefinition,
} from '@trimtab/reconcile-kit';
import { recordSpecs, type RecordSpec, type RecordType } from '@trimtab/zone-data/specs';
import { z } from 'zod';
import { groupVersion, zoneReference } from './group.ts';

const status = z.object({
  zone: z.string().describe('The name of the zone that selects the record; of the oldest, if several do.'),
  zoneRef: zoneReference.describe('That DNSZone.'),
  publishedName: z.string().describe('The name within the zone, as it is served.'),
  recordHash: z.string().describe('SHA-256 of the spec that was last seen served.'),
  lastUpdated: z.string().describe('When that spec was first seen served.'),
  addresses: z.string().describe('The addresses of an A or AAAA record, separated by commas.'),
});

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
    spec: recordSpecs[type],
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
