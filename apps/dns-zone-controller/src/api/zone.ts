import { defineResource, labelSelectorSchema, textMatching, type ObjectOf } from '@trimtab/reconcile-kit';
import { apexSchema, serial } from '@trimtab/zone-data/specs';
import { z } from 'zod';
import { dnssecSpec, dnssecStatus } from './dnssec.ts';
import { groupVersion, reference, selectors } from './group.ts';

const tsigKeyRef = z
  .object({ name: z.string().min(1).describe("A Secret in the zone's namespace.") })
  .describe('A TSIG key, with the entries `key-name`, `algorithm` and `secret`.');

const updateRule = z.object({
  keySecretRef: tsigKeyRef,
  names: z
    .array(
      textMatching(/^(@|[\w./-]*\*?[\w./-]*)$/, 'must be a name with at most one "*", such as _acme-challenge.*')
        .min(1)
        .max(254),
    )
    .min(1)
    .max(100)
    .describe('The names that the key may change, relative to the zone. `*` stands for one or more labels.'),
  types: z.array(z.string().max(20)).min(1).max(100).describe('The types that it may change there, such as `TXT`.'),
});

const endpointKinds = ['SupabaseInstance', 'Ingress', 'Service', 'HTTPRoute', 'DNSEndpoint'] as const;

const spec = apexSchema.extend({
  recordsFrom: selectors.optional().describe("Selects records in the zone's own namespace."),
  endpointsFrom: z
    .array(
      z.object({
        kind: z.enum(endpointKinds).describe('A kind whose CRD is missing gives no names.'),
        selector: labelSelectorSchema.optional().describe('A label selector on those objects.'),
        namespaceSelector: labelSelectorSchema
          .optional()
          .describe("The namespaces to look in. Default: the zone's own."),
      }),
    )
    .max(100)
    .optional()
    .describe('Selects objects whose host names within this zone become records.'),
  instances: z
    .array(z.object({ name: z.string().min(1), namespace: z.string().optional() }))
    .max(100)
    .optional()
    .describe('The Bind9Instances that serve the zone. If it has entries, nothing else counts.'),
  bind9InstancesFrom: selectors.optional().describe('Selects Bind9Instances by label.'),
  instanceNamespaces: z
    .array(z.string().max(63))
    .max(100)
    .optional()
    .describe('The other namespaces whose instances may match the zone by a selector or a provider, or `*`.'),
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
    .describe('`default` signs the zone. `none`, or no policy, ends that safely.'),
  dnssec: dnssecSpec.optional().describe('Keys and rollovers.'),
  dynamicUpdates: z.array(updateRule).max(20).optional().describe('Admits RFC 2136 updates at `status.updateAddress`.'),
  secondaries: z
    .array(
      z.object({
        address: z.string().describe('Where NOTIFY goes, such as `192.0.2.1` or `192.0.2.1 port 5353`.'),
        keySecretRef: tsigKeyRef,
      }),
    )
    .max(10)
    .optional()
    .describe('Servers outside the cluster, which transfer the zone from `status.transferAddress`.'),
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
  reservedSerial: serial.describe('The leader may use the serials up to this one before it records them.'),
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
  dnssec: dnssecStatus.describe('The state of signing.'),
  updateAddress: z.string().describe('The address and port to send dynamic updates to.'),
  transferAddress: z.string().describe('The address and port that `secondaries` have as their primary.'),
  secondaries: z
    .array(
      z.object({
        address: z.string().describe('With its port.'),
        state: z.enum(['Current', 'Behind', 'NoAnswer']).describe('What it answered last.'),
      }),
    )
    .describe('How far each of `spec.secondaries` has come.'),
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
export type UpdateRule = z.infer<typeof updateRule>;
export type InstanceStanding = z.infer<typeof instanceStanding>;
