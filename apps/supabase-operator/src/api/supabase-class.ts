import { defineResource, labelSelectorSchema, textMatching, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { componentShapes } from './components.ts';
import { quantity } from './fields.ts';
import { ingress } from './ingress.ts';
import { instanceSpecShape } from './supabase-instance.ts';

const { database, storage } = componentShapes;

/**
 * What is left out names one project, or would let one team reach another's: a project's superuser can read the key of
 * its Postgres' certificate, and projects in one bucket would share Storage's folder.
 */
const instance = z
  .object(instanceSpecShape)
  .omit({ projectName: true, paused: true, deletionPolicy: true, keys: true, adopt: true, migrations: true })
  .extend({
    ingress: z
      .object(ingress.shape)
      .omit({ apiHost: true, studioHost: true })
      .optional()
      .describe('As in an instance.'),
    database: database
      .omit({ external: true, restoreFrom: true, promote: true, tls: true })
      .optional()
      .describe('Postgres.'),
    storage: storage.omit({ s3: true }).optional().describe('Storage: uploads and downloads.'),
  });

const domain = textMatching(
  /^(([a-z0-9-]+|[{]namespace[}])[.])*[a-z0-9-]+$/,
  'must be a domain in lower case, such as apps.example.com or {namespace}.example.com',
).max(253);

const count = z.int().min(0).optional();

export const limitsSchema = z.object({
  projectsPerNamespace: count.describe('Of this class, previews included.'),
  databaseReplicas: count.describe("The members of a project's database."),
  serviceReplicas: count.describe('The pods of each service.'),
  volumeSize: quantity.optional().describe("Of each database member's volume, and of Storage's."),
  cpu: quantity
    .optional()
    .describe("The most that a container may ask for. It is also each container's default limit."),
  memory: quantity.optional().describe('As `cpu`.'),
  backupsPerNamespace: count.describe(
    'Backups that never expire: those taken by hand, and last ones. It also limits `backup.retention.count`.',
  ),
  domains: z
    .array(domain)
    .max(100)
    .optional()
    .describe("A project may choose hosts under these. A part `{namespace}` stands for the project's. Default: none."),
});

export const classSpec = z.object({
  namespaceSelector: labelSelectorSchema
    .optional()
    .describe('The namespaces that may use it. `{}` is every namespace, and with no selector none may.'),
  instance: instance
    .optional()
    .describe("What each project's instance gets. The Secrets and ConfigMaps are in the operator's namespace."),
  limits: limitsSchema.optional().describe('What a team may ask for. What is left out has no limit.'),
});

export const SupabaseClass = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseClass',
  plural: 'supabaseclasses',
  scope: 'Cluster',
  shortNames: ['sbc'],
  description: 'What an administrator offers to teams: who may have a SupabaseProject, with which settings and limits.',
  spec: classSpec,
});

export type SupabaseClass = ObjectOf<typeof SupabaseClass>;
export type ClassSpec = SupabaseClass['spec'];
export type Limits = z.infer<typeof limitsSchema>;
