import { defineResource, labelSelectorSchema, textMatching, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { groupVersion, reference, seconds, selectors, serial, stringMap } from './group.ts';

const MAX_NAME_SERVERS = 32;

const nameServer = z.object({
  hostname: z.string().describe("The name server's full host name."),
  ipv4Address: z.string().optional().describe('Its glue A record, if it lies inside the zone.'),
  ipv6Address: z.string().optional().describe('Its glue AAAA record, if it lies inside the zone.'),
});

/** The fields that become the zone's SOA, NS and glue records. */
export const apexSchema = z.object({
  zoneName: z.string().min(1).max(254).describe('Such as `example.com`. Case and a final dot make no difference.'),
  soaRecord: z
    .object({
      primaryNs: z.string().describe("The first of the zone's name servers."),
      adminEmail: z.string().describe('`hostmaster.example.com.` or `hostmaster@example.com`.'),
      serial: serial.describe('A floor. The controller raises the serial itself, and `status.serial` shows it.'),
      refresh: seconds.min(1).describe('How often a secondary asks for changes unprompted.'),
      retry: seconds.min(1).describe('How soon it asks again after a failure.'),
      expire: seconds.min(1).describe('How long pods go on answering while the controller is away.'),
      negativeTtl: seconds.describe('How long resolvers remember that a name does not exist.'),
      ttl: seconds.optional().describe("Of the SOA record itself. Default: the zone's `ttl`."),
      publishPrimaryNs: z.boolean().optional().describe('Whether `primaryNs` is also an NS record. Default true.'),
    })
    .describe('The start of authority. Times are in seconds.'),
  ttl: seconds.optional().describe('For records that set none (default 300), and for SOA, NS and glue (default 3600).'),
  nameServers: z.array(nameServer).max(MAX_NAME_SERVERS).optional().describe('Apex NS records, with glue.'),
  nameServerIps: stringMap
    .meta({ maxProperties: MAX_NAME_SERVERS })
    .optional()
    .describe('Deprecated: host name to address. Ignored if `nameServers` is set.'),
});

const spec = apexSchema.extend({
  recordsFrom: selectors.optional().describe("Selects records in the zone's own namespace."),
  endpointsFrom: z
    .array(
      z.object({
        kind: z.enum(['SupabaseInstance']),
        selector: labelSelectorSchema.optional().describe('A label selector on those objects.'),
      }),
    )
    .max(100)
    .optional()
    .describe('Selects objects whose `status.endpoints` within this zone become records.'),
  instances: z
    .array(z.object({ name: z.string().min(1), namespace: z.string().optional() }))
    .max(100)
    .optional()
    .describe('The Bind9Instances that serve the zone. If it has entries, nothing else counts.'),
  bind9InstancesFrom: selectors.optional().describe('Selects Bind9Instances by label.'),
  clusterRef: z
    .string()
    .optional()
    .describe("Deprecated: every instance of this Bind9Cluster, in the zone's namespace."),
  clusterProviderRef: z.string().optional().describe('Deprecated: every instance of this ClusterBind9Provider.'),
  dnssecPolicy: textMatching(
    /^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$/,
    'must be up to 63 letters, digits, "-" and "_", starting with a letter or digit',
  )
    .max(63)
    .optional()
    .describe('Accepted, but the zone is served unsigned.'),
});

const instanceStanding = reference.extend({
  status: z
    .enum(['Claimed', 'Configured', 'Failed', 'Unclaimed'])
    .optional()
    .describe('`Configured` once every ready pod serves the current serial.'),
  message: z.string().optional(),
  lastReconciledAt: z.string().optional().describe('When the instance was first seen serving the zone.'),
});

const status = z.object({
  serial: serial.describe('The serial of the zone as it is published.'),
  contentHash: z.string().describe('Identifies the content that `serial` stands for.'),
  publishedApex: apexSchema.describe('The last valid apex. It stays in service while the spec is invalid.'),
  servedBy: z.array(reference).describe('The instances whose catalogs hold the zone.'),
  bind9Instances: z.array(instanceStanding).describe('How far each instance has come.'),
  bind9InstancesCount: z.int().describe('How many instances serve it.'),
  selectionMethod: z.enum(['explicit', 'label-selector']).describe('How its instances were chosen.'),
  selectedByInstance: z.string().describe('The first instance whose `zonesFrom` selected the zone.'),
  secondaryIps: z.array(z.string()).describe('The Service addresses of its instances that have the role `secondary`.'),
  records: z
    .array(reference.extend({ recordName: z.string().optional().describe("The record's name within the zone.") }))
    .describe('The first 100 records that it selects.'),
  recordsCount: z.int().describe('How many records it selects.'),
  recordCount: z.int().describe('The same as `recordsCount`.'),
  delegation: z
    .array(
      z.object({
        hostname: z.string().describe('A name server.'),
        addresses: z.array(z.string()).optional().describe('Its glue.'),
      }),
    )
    .describe('The NS records, and their glue, to give the registrar or the parent zone.'),
  dnssec: z.object({ signed: z.boolean().describe('Always false.') }).describe('The state of signing.'),
});

export const DNSZone = defineResource({
  ...groupVersion,
  kind: 'DNSZone',
  plural: 'dnszones',
  shortNames: ['zone', 'zones', 'dz', 'dzs'],
  description: 'A DNS zone, the records that it takes in, and the BIND instances that serve it.',
  spec,
  status,
  columns: [
    { name: 'Zone', jsonPath: '.spec.zoneName' },
    { name: 'Provider', jsonPath: '.spec.clusterProviderRef', priority: 1 },
    { name: 'Records', jsonPath: '.status.recordsCount', type: 'integer' },
    { name: 'Instances', jsonPath: '.status.bind9InstancesCount', type: 'integer' },
    { name: 'Serial', jsonPath: '.status.serial', type: 'integer' },
    { name: 'TTL', jsonPath: '.spec.ttl', type: 'integer', priority: 1 },
  ],
});

export type Zone = ObjectOf<typeof DNSZone>;
export type ZoneStatus = NonNullable<Zone['status']>;
export type ApexSpec = z.infer<typeof apexSchema>;
export type InstanceStanding = z.infer<typeof instanceStanding>;
