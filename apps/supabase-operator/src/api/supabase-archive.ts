import { defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { archivePolicy } from './backup-fields.ts';
import { storeSchema } from './supabase-backup.ts';

/** All that a recovery needs to know, beside the archive. */
export const recoveryPlanSchema = z.object({
  secret: z.string().describe("The Secret in the project's namespace that opens the archive."),
  backup: z.string().describe("pgBackRest's label of the base backup."),
  postgresVersion: z.string().describe('The major version that it is of.'),
  systemIdentifier: z.string().describe("Postgres' own mark of the data."),
  timeline: z.int().describe('The timeline that has the history as it was at that time.'),
  time: z.string().optional().describe('Where the replay stops. Absent: after `lastSegment`.'),
  lastSegment: z.string().describe('The number of the last WAL segment that may be replayed, in hexadecimal.'),
  isComplete: z.boolean().describe('Nothing was committed between the end of that segment and `time`.'),
  isCopy: z.boolean().describe('Cron jobs, webhooks and subscriptions are switched off.'),
  schemaOnly: z.boolean().optional().describe('The rows are removed.'),
});

export const mostWindows = 20;

const windowSchema = z.object({
  from: z.string().describe('The earliest time.'),
  until: z.string().optional().describe('The latest time. Absent while WAL is being archived.'),
});

export const SupabaseArchive = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseArchive',
  plural: 'supabasearchives',
  scope: 'Cluster',
  shortNames: ['sba'],
  description:
    "An instance's WAL, base backups and Storage files in one place. The operator writes it. It outlives the instance, and deleting it deletes what is stored.",
  spec: z.object({
    instanceRef: z
      .object({
        name: z.string().describe("The instance's name."),
        uid: z.string().describe('Tells apart instances that had the same name.'),
      })
      .describe('The SupabaseInstance that it is of.'),
    number: z.int().describe("Counts the instance's archives. Another target or key begins the next."),
    projectName: z.string().describe('A restore under this name gets the keys and hosts back.'),
    projectNamespace: z.string().describe('Where the pods are that may reach it.'),
    store: storeSchema.describe('Where it is stored.'),
    mode: z
      .enum(['Archiving', 'FilesOnly', 'Paused', 'Replaced'])
      .describe("In `FilesOnly` no WAL is archived. One that is `Replaced` by the instance's next is only kept."),
    policy: archivePolicy.omit({ enabled: true }).required().describe("The instance's `backup.archive`."),
  }),
  status: z.object({
    location: z.string().describe('`pvc://<namespace>/<claim>/<path>` or `s3://<bucket>/<path>`.'),
    windows: z.array(windowSchema).max(mostWindows).describe('The times that can be restored, oldest first.'),
    lastBaseBackup: z
      .object({
        label: z.string().describe("pgBackRest's name for it."),
        type: z.string().describe('`full` or `incr`.'),
        time: z.string().describe('When it ended.'),
        storedBytes: z.int().describe('What it added to the archive.'),
      })
      .describe('The newest base backup.'),
    interruptedAt: z.string().describe('Since when WAL has been waiting in vain, or has not been archived at all.'),
    closedAt: z.string().describe('When it was replaced, or its instance was deleted.'),
    goesWithBackups: z.boolean().describe("It is deleted with its deleted instance's last SupabaseBackup."),
    erased: z.boolean().describe('The object is being deleted, and its stored files are gone.'),
  }),
  columns: [
    { name: 'Instance', jsonPath: '.spec.instanceRef.name' },
    { name: 'From', jsonPath: '.status.windows[0].from' },
    { name: 'Closed', jsonPath: '.status.closedAt' },
    { name: 'Location', jsonPath: '.status.location' },
  ],
});

export type SupabaseArchive = ObjectOf<typeof SupabaseArchive>;
export type ArchiveSpec = SupabaseArchive['spec'];
export type RecoveryPlan = z.infer<typeof recoveryPlanSchema>;
export type RecoveryWindow = z.infer<typeof windowSchema>;
