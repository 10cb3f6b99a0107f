import { credentialsStatusShape } from '@trimtab/event-bus';
import { celMatches, celRules, defineResource, durationSchema, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { backupPolicy, moment } from './backup-fields.ts';
import { componentShapes } from './components.ts';
import { databaseStateSchema, memberSchema } from './database-state.ts';
import { dnsLabel, dnsName, quantity, volume } from './fields.ts';
import { ingress } from './ingress.ts';
import { rotationsSchema } from './instance-record.ts';
import { migrationsSchema, migrationsStatusSchema, sourceRef } from './migrations.ts';
import { limitsSchema } from './supabase-class.ts';
import { phases } from './supabase-instance.ts';

/** With its suffix, the name must fit an instance's `projectName`. */
const longestName = 43;

const amounts = z.object({
  cpu: quantity.optional().describe('Such as `500m`.'),
  memory: quantity.optional().describe('Such as `1Gi`.'),
});

const resources = z
  .object({
    requests: amounts.optional().describe('What the scheduler sets aside.'),
    limits: amounts.optional().describe('The most that it may use.'),
  })
  .optional()
  .describe('As in a container.');

const size = volume.pick({ size: true }).optional();

/** An `env` could send the class's credentials elsewhere, as `GOTRUE_SMTP_HOST` would. */
const administrators = { image: true, placement: true, env: true } as const;

const { database, auth, rest, realtime, storage, functions, studio, pooler } = componentShapes;

const components = {
  database: database
    .pick({ replicas: true, synchronous: true, parameters: true, promote: true })
    .extend({
      resources,
      volume: size.describe("Each member's volume."),
      restoreFrom: z
        .object({ backup: dnsName.describe('A SupabaseProjectBackup of this namespace.') })
        .optional()
        .describe('Fills a new project from a backup.'),
    })
    .describe('Postgres.'),
  auth: auth.omit(administrators).extend({ resources }).describe('Auth: sign-up, sign-in and tokens.'),
  rest: rest.omit(administrators).extend({ resources }).describe('PostgREST, which serves tables over HTTP.'),
  realtime: realtime.omit(administrators).extend({ resources }).describe('Realtime, over WebSockets.'),
  storage: storage
    .omit(administrators)
    .extend({ resources, volume: size.describe('For files, unless `s3` is set.') })
    .describe('Storage: uploads and downloads.'),
  functions: functions
    .omit({ image: true, placement: true })
    .extend({ resources })
    .describe('The runtime of Edge Functions.'),
  studio: studio.pick({ enabled: true }).describe('Studio, the dashboard.'),
  pooler: pooler.omit(administrators).extend({ resources }).describe('Supavisor, a pool of connections to Postgres.'),
};

const cloneFrom = z.object({
  project: dnsLabel.describe('Another SupabaseProject of this namespace.'),
  time: moment.optional().describe('The moment to copy. Default: now.'),
  schemaOnly: z.boolean().optional().describe("Leaves out the rows, and Storage's files."),
  sendMail: z.boolean().optional().describe('Lets Auth send mails.'),
  fireWebhooks: z.boolean().optional().describe('Switches webhooks on. That cannot be taken back.'),
  runCronJobs: z.boolean().optional().describe("Switches the source's cron jobs on. That cannot be taken back."),
});

const spec = z
  .object({
    className: dnsLabel.optional().describe('The SupabaseClass. Default `default`.'),
    paused: z.boolean().optional().describe('Stops all pods, and keeps the volumes.'),
    expiresAfter: durationSchema.optional().describe('The project is deleted this long after its creation.'),
    cloneFrom: cloneFrom.optional().describe('Starts the project as a copy of another.'),
    migrations: migrationsSchema
      .extend({ sourceRef: sourceRef.omit({ namespace: true }).describe('A Flux source in this namespace.') })
      .optional()
      .describe('Migrations, a seed and functions from Git.'),
    ingress: z
      .object(ingress.shape)
      .pick({ apiHost: true, studioHost: true })
      .optional()
      .describe("Hosts under the class's `limits.domains`."),
    keys: z
      .object({ rotate: rotationsSchema.optional().describe('Raise a number to have that key replaced.') })
      .optional()
      .describe('The rotation of keys.'),
    backup: backupPolicy
      .pick({ schedule: true, timeZone: true, suspend: true, retention: true, finalBackup: true })
      .optional()
      .describe('When the database is backed up.'),
    ...z.object(components).partial().shape,
  })
  .meta(
    celRules([
      '!has(self.cloneFrom) || !has(self.database) || !has(self.database.restoreFrom)',
      'give only one of cloneFrom and database.restoreFrom',
    ]),
  );

export const sideEffects = ['webhooks', 'cron'] as const;

const status = z.object({
  phase: z.enum(phases).describe("The project's state, in one word."),
  instanceName: z.string().describe('The SupabaseInstance that runs it.'),
  namespace: z.string().describe('Where its pods are, for `kubectl logs` and `kubectl port-forward`.'),
  secretName: z.string().describe('The Secret in this namespace that has its keys.'),
  apiUrl: z.string().describe('What apps connect to.'),
  studioUrl: z.string().describe('Where Studio is. Its login is in the Secret `<secretName>-studio`.'),
  expiresAt: z.string().describe('When it is deleted.'),
  limits: limitsSchema.describe("The class's."),
  database: z
    .object({
      phase: z.string().optional().describe('The step that the database is at.'),
      recoverableFrom: z.string().optional().describe('The earliest time that it can be restored to.'),
      volumeSize: z.string().optional().describe("The size of each member's volume, which can only be raised."),
      members: z.array(memberSchema).optional().describe('The primary and its replicas.'),
      promotion: databaseStateSchema.shape.promotion,
    })
    .describe('How the database is doing.'),
  backup: z
    .object({
      lastCompleted: z.string().optional().describe('The newest good SupabaseProjectBackup.'),
      finalBackup: z.boolean().optional().describe('False if a deletion takes no last backup, whoever has set that.'),
    })
    .describe('How far the backups have come.'),
  migrations: migrationsStatusSchema
    .omit({ observed: true, functionSecrets: true })
    .describe('How far the migrations have come.'),
  rotations: rotationsSchema.describe('The last requests in `spec.keys.rotate` that were carried out.'),
  resumed: z.array(z.enum(sideEffects)).describe('What has been switched on in a clone.'),
  ...credentialsStatusShape,
});

export const SupabaseProject = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseProject',
  plural: 'supabaseprojects',
  shortNames: ['sbp'],
  categories: ['credential-sources'],
  description: "A team's Supabase project. The Secrets and ConfigMaps that it names are in its own namespace.",
  spec: spec.default({}),
  status,
  rules: [
    {
      rule: celMatches('self.metadata.name', `^[a-z0-9-]{1,${longestName}}$`),
      message: `a project's name has at most ${longestName} lower-case letters, digits and hyphens`,
      reads: ['metadata.name'],
    },
  ],
  columns: [
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'URL', jsonPath: '.status.apiUrl' },
    { name: 'Reason', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
  ],
});

export type SupabaseProject = ObjectOf<typeof SupabaseProject>;
export type ProjectSpec = SupabaseProject['spec'];
export type ProjectStatus = NonNullable<SupabaseProject['status']>;
