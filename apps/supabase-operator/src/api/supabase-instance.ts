import { credentialsSpecShape, credentialsStatusShape, endpointsStatusShape } from '@trimtab/event-bus';
import { admissionRules, celRules, defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { backupPolicy } from './backup-fields.ts';
import { backupStatusSchema } from './backup-status.ts';
import { componentShapes } from './components.ts';
import { databaseStateSchema, memberSchema } from './database-state.ts';
import { addedMetadata, dnsLabel, dnsName, localRef } from './fields.ts';
import { ingress, ingressRules } from './ingress.ts';
import { instanceRecordSchema, rotationsSchema } from './instance-record.ts';
import { migrationsSchema, migrationsStatusSchema } from './migrations.ts';

export const projectNameRule =
  'a project name has 1 to 56 lower-case letters, digits and hyphens, and starts and ends with a letter or digit';

/** `<name>-studio` must fit a DNS label. */
export const projectNameSchema = z
  .string(projectNameRule)
  .max(56, projectNameRule)
  .regex(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/, projectNameRule);

const keys = z.object({
  secretRef: localRef.optional().describe('Keys of your own. Those that it lacks are generated.'),
  rotate: rotationsSchema.optional().describe('Raise a number to have that key replaced.'),
  asymmetric: z
    .boolean()
    .optional()
    .describe('Sign with ES256, and issue `sb_` API keys. Default: true, but an adopted instance stays as it was.'),
  replaceLost: z
    .boolean()
    .optional()
    .describe('After `KeysLost`: make new API and encryption keys for those not supplied.'),
  exportJwtSecret: z.boolean().optional().describe('Add `jwt-secret` to what is exported.'),
});

const adopt = z.object({
  release: dnsName.optional().describe("A release of the community's Helm chart to take over."),
  namespace: dnsLabel.optional().describe("The release's namespace, where the instance then lives."),
  retainedData: z.boolean().optional().describe('Take up what a deleted instance of this `projectName` retained.'),
  discardVaultKey: z.boolean().optional().describe("Go on although Vault's root key cannot be read from the release."),
});

const namespaceOf = (self: string): string =>
  `(has(${self}.adopt) && has(${self}.adopt.__namespace__) ? ${self}.adopt.__namespace__ : '')`;
const isExternal = (self: string): string => `(has(${self}.database) && has(${self}.database.external))`;

export const instanceSpecShape = {
  projectName: projectNameSchema
    .meta({ patternErrorMessage: projectNameRule, ...celRules(['self == oldSelf', 'projectName is immutable']) })
    .describe('Names the namespace `supa-<projectName>`, the hosts and the Secret.'),
  ingressClass: z.string().max(253).optional().describe('Default: the setting `DEFAULT_INGRESS_CLASS`.'),
  ingressDomain: z
    .string()
    .max(189)
    .optional()
    .describe('What the hosts end in. Default: the setting `DEFAULT_INGRESS_DOMAIN`.'),
  chartVersion: z.string().max(63).optional().describe('A known set of images. Default: the set first used.'),
  paused: z.boolean().optional().describe('Stops all pods, and keeps the volumes.'),
  deletionPolicy: z.enum(['Delete', 'Retain']).optional().describe('What becomes of the data. Default `Delete`.'),
  ...credentialsSpecShape,
  ingress: ingress.optional().describe('How the API and Studio are reached from outside.'),
  keys: keys.optional().describe('Where the keys come from, and their rotation.'),
  adopt: adopt.optional().describe('Existing data to take over.'),
  backup: backupPolicy.optional().describe('When the database is backed up, and where to.'),
  migrations: migrationsSchema.optional().describe('Migrations, a seed and functions from Git.'),
  namespaceMetadata: addedMetadata.optional().describe('For the namespace `supa-<projectName>`.'),
  podMetadata: addedMetadata
    .optional()
    .describe('For the pods of the database and the services. A change restarts them.'),
  ...z.object(componentShapes).partial().shape,
};

const spec = z
  .object(instanceSpecShape)
  .meta(admissionRules(...ingressRules))
  .meta(
    celRules(
      [`${namespaceOf('self')} == ${namespaceOf('oldSelf')}`, 'adopt.namespace is immutable'],
      [
        '!has(self.adopt) || !has(self.adopt.__namespace__) || has(self.adopt.release)',
        'adopt.namespace needs adopt.release',
      ],
      [`${isExternal('self')} == ${isExternal('oldSelf')}`, 'database.external cannot be added or removed'],
      [
        '!has(self.database) || !has(self.database.restoreFrom) || !(has(self.database.external) || has(self.adopt) && has(self.adopt.release))',
        'database.restoreFrom goes with neither database.external nor adopt.release',
      ],
    ),
  );

/**
 * The fields that decide what deleting an instance removes. `projectName` cannot be corrected, and SupaControl took longer
 * ones than a run does. Any name is safe here, because a clean-up removes only objects that are marked as the instance's.
 */
export const deletionSpec = spec.pick({ deletionPolicy: true, adopt: true }).extend({
  projectName: z.string(),
  backup: backupPolicy.pick({ finalBackup: true }).optional(),
});

export const phases = [
  'Pending',
  'Provisioning',
  'ProvisioningInProgress',
  'Running',
  'Paused',
  'Deleting',
  'DeletingInProgress',
  'Failed',
] as const;

const status = z.object({
  phase: z.enum(phases).describe("The instance's state, in one word."),
  lastTransitionTime: z.string().describe('When the phase last changed.'),
  firstRunningTime: z.string().describe('When the phase first became `Running`.'),
  errorMessage: z.string().describe('Why the phase is `Failed`.'),
  namespace: z.string().describe('Where the project lives.'),
  apiUrl: z.string().describe('What apps connect to.'),
  studioUrl: z.string().describe('Where Studio is.'),
  ...endpointsStatusShape,
  ...credentialsStatusShape,
  ...instanceRecordSchema.shape,
  chartVersion: z.string().describe('The set of images in use.'),
  database: databaseStateSchema
    .extend({
      phase: z.string().optional().describe('The step that the database is at, such as `Running` or `SwitchingOver`.'),
      recoverableFrom: z
        .string()
        .optional()
        .describe('The earliest time that it can be restored to. Absent until a base backup exists.'),
      members: z.array(memberSchema).optional().describe('The primary and its replicas.'),
    })
    .describe('What was decided for the database, and how its members are doing.'),
  backup: backupStatusSchema.describe('How far the backups have come.'),
  migrations: migrationsStatusSchema.describe('How far the migrations have come.'),
  helmReleaseName: z.string().describe('The release that SupaControl installed, which is adopted.'),
  provisioningJobName: z.string().describe('The Job that prepares an external database.'),
  cleanupJobName: z.string().describe('Set by SupaControl only.'),
});

export const SupabaseInstance = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseInstance',
  plural: 'supabaseinstances',
  scope: 'Cluster',
  shortNames: ['sbi', 'sbinst'],
  categories: ['endpoint-sources', 'credential-sources', 'readiness-sources'],
  description: 'A Supabase project: its database, services, keys and host names.',
  spec,
  status,
  columns: [
    { name: 'Project', jsonPath: '.spec.projectName' },
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Namespace', jsonPath: '.status.namespace' },
    { name: 'Studio URL', jsonPath: '.status.studioUrl' },
  ],
});

export type SupabaseInstance = ObjectOf<typeof SupabaseInstance>;
export type InstanceSpec = SupabaseInstance['spec'];
export type InstanceStatus = NonNullable<SupabaseInstance['status']>;
export type Phase = (typeof phases)[number];
