import { defineResource, type ObjectOf, type PrinterColumn } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { groupVersion, reference, selectors, serial, zoneReference } from './group.ts';
import {
  acls,
  bind9Config,
  ignored,
  inheritable,
  rndcKey,
  rndcSecretRef,
  roleSettings,
  service,
  storage,
} from './server-settings.ts';

const zonesFrom = selectors.optional().describe('Selects zones that name no instances themselves.');

export const Bind9Instance = defineResource({
  ...groupVersion,
  kind: 'Bind9Instance',
  plural: 'bind9instances',
  shortNames: ['b9', 'b9s'],
  description: 'A set of identical BIND pods behind one Service.',
  spec: z.object({
    clusterRef: z.string().optional().describe('The Bind9Cluster or ClusterBind9Provider whose settings it inherits.'),
    role: z.enum(['primary', 'secondary']).describe("Picks the cluster's settings. Both roles get zones the same way."),
    replicas: z.int().min(0).max(100).default(1),
    ...inheritable,
    config: bind9Config.optional(),
    service: service.optional().describe("Replaces the role's `service`."),
    rndcKey: rndcKey.optional(),
    rndcSecretRef: rndcSecretRef.optional().describe('Deprecated: use `rndcKey.secretRef`.'),
    storage: storage.optional(),
    zonesFrom,
    primaryServers: z.array(z.string()).optional().describe('Accepted, and has no effect.'),
    bindcarConfig: ignored.optional(),
  }),
  status: z.object({
    clusterRef: reference,
    observedParentGeneration: z.int(),
    replicas: z.int(),
    readyReplicas: z.int(),
    serviceAddress: z.string(),
    selectedZones: z.array(zoneReference).describe('The zones in its catalog.'),
    zones: z.array(zoneReference).describe('The same as `selectedZones`.'),
    zonesCount: z.int(),
    catalog: z.object({ serial, contentHash: z.string() }),
    rndcKeyRotation: z.object({
      createdAt: z.string().optional(),
      rotateAt: z.string().optional(),
      lastRotatedAt: z.string().optional(),
      rotationCount: z.int().optional(),
    }),
  }),
  columns: [
    { name: 'Cluster', jsonPath: '.spec.clusterRef' },
    { name: 'Role', jsonPath: '.spec.role' },
    { name: 'Replicas', jsonPath: '.spec.replicas', type: 'integer' },
    { name: 'Zones', jsonPath: '.status.zonesCount', type: 'integer' },
    { name: 'Address', jsonPath: '.status.serviceAddress' },
  ],
});

const clusterSpec = z.object({
  ...inheritable,
  primary: roleSettings.optional(),
  secondary: roleSettings.optional(),
  global: bind9Config.optional(),
  acls: acls.optional(),
  rndcSecretRefs: z.array(rndcSecretRef).optional().describe('Accepted, and has no effect.'),
  zonesFrom,
});

const clusterStatus = z.object({ instanceCount: z.int(), readyInstances: z.int(), instances: z.array(z.string()) });

const clusterColumns: PrinterColumn[] = [
  { name: 'Version', jsonPath: '.spec.version' },
  { name: 'Primary', jsonPath: '.spec.primary.replicas', type: 'integer' },
  { name: 'Secondary', jsonPath: '.spec.secondary.replicas', type: 'integer' },
];

export const Bind9Cluster = defineResource({
  ...groupVersion,
  kind: 'Bind9Cluster',
  plural: 'bind9clusters',
  shortNames: ['b9c', 'b9cs'],
  description: 'A fleet of Bind9Instances, and the settings that they share.',
  spec: clusterSpec,
  status: clusterStatus,
  columns: clusterColumns,
});

export const ClusterBind9Provider = defineResource({
  ...groupVersion,
  kind: 'ClusterBind9Provider',
  plural: 'clusterbind9providers',
  scope: 'Cluster',
  shortNames: ['cb9p', 'cb9ps'],
  description: 'A Bind9Cluster that the platform team defines for the whole Kubernetes cluster.',
  spec: clusterSpec.extend({
    namespace: z.string().optional().describe("Where its Bind9Cluster goes. Default: the controller's namespace."),
  }),
  status: clusterStatus,
  columns: clusterColumns,
});

export type Instance = ObjectOf<typeof Bind9Instance>;
export type Cluster = ObjectOf<typeof Bind9Cluster>;
export type Provider = ObjectOf<typeof ClusterBind9Provider>;
