import {
  celMatches,
  defineResource,
  dnsLabelSchema,
  stricterOnApply,
  type AdmissionRule,
  type ObjectOf,
  type PrinterColumn,
} from '@trimtab/reconcile-kit';
import { serial } from '@trimtab/zone-data/specs';
import { z } from 'zod';
import { groupVersion, reference, selectors, zoneReference } from './group.ts';
import {
  acls,
  bind9Config,
  ignored,
  inheritable,
  rndcKey,
  rndcSecretRef,
  roleSettings,
  storage,
} from './server-settings.ts';
import { service } from './service.ts';

const isServiceName = celMatches('self.metadata.name', /^[a-z]([a-z0-9-]*[a-z0-9])?$/);
const serviceNameRule = 'lower-case letters, digits and "-", starting with a letter';

const instanceName: AdmissionRule = {
  rule: `${isServiceName} && size(self.metadata.name) <= 63`,
  message: `the name is also a Service's, so it must be up to 63 ${serviceNameRule}`,
  reads: ['metadata.name'],
};

/** A cluster's instances, and so their Services, are called `<name>-<role>-<index>`. */
const clusterNames = ['primary', 'secondary'].map((role): AdmissionRule => {
  const replicas = `self.spec.?${role}.?replicas.orValue(0)`;
  const longest = 63 - `-${role}-0`.length;
  return {
    rule: `${replicas} == 0 || ${isServiceName} && size(self.metadata.name) <= (${replicas} > 10 ? ${longest - 1} : ${longest})`,
    message: `the name starts the names of the ${role} Services, so it must be up to ${longest} ${serviceNameRule} (${longest - 1} with more than 10 replicas)`,
    reads: [`spec.${role}.replicas`],
  };
});

const zonesFrom = selectors.optional().describe('Selects zones that name no instances themselves.');

export const Bind9Instance = defineResource({
  ...groupVersion,
  kind: 'Bind9Instance',
  plural: 'bind9instances',
  shortNames: ['b9', 'b9s'],
  description: 'A set of identical BIND pods behind one Service.',
  rules: [instanceName],
  spec: z.object({
    clusterRef: z.string().optional().describe('The Bind9Cluster or ClusterBind9Provider whose settings it inherits.'),
    role: z.enum(['primary', 'secondary']).describe("Picks the cluster's settings. Both roles get zones the same way."),
    replicas: z.int().min(0).max(100).default(1).describe('How many pods.'),
    ...inheritable,
    config: bind9Config.optional().describe("BIND's options. Each beats the cluster's."),
    service: service.optional().describe("Replaces the role's `service`."),
    rndcKey: rndcKey
      .optional()
      .describe('The key for `rndc`, from which the transfer key is derived. Default: generated.'),
    rndcSecretRef: rndcSecretRef.optional().describe('Deprecated: use `rndcKey.secretRef`.'),
    storage: storage.optional().describe('Where a pod keeps its copies of the zones.'),
    zonesFrom,
    primaryServers: z.array(z.string()).optional().describe('Accepted, and has no effect.'),
    bindcarConfig: ignored.optional(),
  }),
  status: z.object({
    clusterRef: reference.describe('The cluster whose settings it inherits.'),
    observedParentGeneration: z.int().describe('The generation of that cluster which was applied.'),
    replicas: z.int().describe('How many pods are wanted.'),
    readyReplicas: z.int().describe('How many pods are ready.'),
    serviceAddress: z
      .string()
      .describe('Where its Service answers queries. A LoadBalancer has none until it is ready.'),
    defaultVersion: z.string().describe('The version of BIND that it has while none is given.'),
    selectedZones: z.array(zoneReference).describe('The zones in its catalog.'),
    zones: z.array(zoneReference).describe('The same as `selectedZones`.'),
    zonesCount: z.int().describe('How many zones it serves. The lists hold the first 100.'),
    catalog: z
      .object({
        serial: serial.describe('Rises when a zone comes or goes.'),
        contentHash: z.string().describe('Identifies the content that `serial` stands for.'),
      })
      .describe('The catalog zone, from which pods learn what to serve.'),
    rndcKeyRotation: z
      .object({
        createdAt: z.string().optional().describe('When the current key was made.'),
        rotateAt: z.string().optional().describe('When it will be replaced.'),
        lastRotatedAt: z.string().optional().describe('When a key was last replaced.'),
        rotationCount: z.int().optional().describe('How often that has happened.'),
      })
      .describe('The history of its key.'),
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
  primary: roleSettings.optional().describe('The instances with the role `primary`.'),
  secondary: roleSettings.optional().describe('The instances with the role `secondary`.'),
  global: bind9Config.optional().describe("BIND's options, for both roles."),
  acls: acls.optional(),
  rndcSecretRefs: z.array(rndcSecretRef).optional().describe('Accepted, and has no effect.'),
  zonesFrom,
});

const clusterStatus = z.object({
  instanceCount: z.int().describe('How many instances it has.'),
  readyInstances: z.int().describe('How many of them are ready.'),
  instances: z.array(z.string()).describe('Their names.'),
});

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
  rules: clusterNames,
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
    namespace: stricterOnApply(z.string(), dnsLabelSchema)
      .optional()
      .describe("Where its Bind9Cluster goes. Default: the controller's namespace."),
  }),
  rules: clusterNames,
  status: clusterStatus,
  columns: clusterColumns,
});

export type Instance = ObjectOf<typeof Bind9Instance>;
export type Cluster = ObjectOf<typeof Bind9Cluster>;
export type Provider = ObjectOf<typeof ClusterBind9Provider>;
