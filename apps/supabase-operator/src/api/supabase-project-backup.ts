import { celRules, defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsLabel } from './fields.ts';
import { backupStatus } from './supabase-backup.ts';

/** The rest of a backup's status tells where the administrator stores it. */
export const shownOfBackup = backupStatus
  .pick({
    phase: true,
    errorMessage: true,
    startTime: true,
    completionTime: true,
    sizeBytes: true,
    postgresVersion: true,
    leftOut: true,
  })
  .partial();

export const SupabaseProjectBackup = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseProjectBackup',
  plural: 'supabaseprojectbackups',
  shortNames: ['sbpb'],
  description:
    "A backup of a team's project. Creating one takes it, and deleting one deletes it. The operator lists all others here too.",
  spec: z.object({
    projectRef: z
      .object({ name: dnsLabel.describe("The project's name.") })
      .meta(celRules(['self == oldSelf', 'projectRef is immutable']))
      .describe('A SupabaseProject of this namespace.'),
  }),
  status: shownOfBackup.extend({
    backupName: z.string().describe('The SupabaseBackup that it stands for.'),
    trigger: z.string().describe('What it was taken for, such as `schedule`, `deletion` or `manual`.'),
  }),
  columns: [
    { name: 'Project', jsonPath: '.spec.projectRef.name' },
    { name: 'Trigger', jsonPath: '.status.trigger' },
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Started', jsonPath: '.status.startTime' },
  ],
});

export type SupabaseProjectBackup = ObjectOf<typeof SupabaseProjectBackup>;
