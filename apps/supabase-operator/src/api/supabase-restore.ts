import { celRules, defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { moment } from './backup-fields.ts';
import { dnsLabel, dnsName, keyRef } from './fields.ts';
import { recoveryPlanSchema } from './supabase-archive.ts';

const isSame = (field: string): string =>
  `has(self.${field}) == has(oldSelf.${field}) && (!has(self.${field}) || self.${field} == oldSelf.${field})`;

export const SupabaseRestore = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseRestore',
  plural: 'supabaserestores',
  shortNames: ['sbr'],
  categories: ['readiness-sources'],
  description: "Rewinds a project's database in place, once. The project keeps its keys, its hosts and all else.",
  spec: z
    .object({
      instanceRef: z
        .object({ name: dnsName.describe("The instance's name.") })
        .optional()
        .describe("The SupabaseInstance to restore. It is honoured only in the operator's namespace."),
      projectRef: z
        .object({ name: dnsLabel.describe("The project's name.") })
        .optional()
        .describe('The SupabaseProject of this namespace to restore.'),
      time: moment.optional().describe('The moment to go back to.'),
      backup: dnsName
        .optional()
        .describe('The SupabaseBackup to go back to, or with `projectRef` the SupabaseProjectBackup.'),
      encryptionKeySecretRef: keyRef
        .optional()
        .describe(
          "The backup's key, in the project's namespace. Default: the instance's `backup.encryptionKeySecretRef`.",
        ),
      force: z
        .boolean()
        .optional()
        .describe('Go on although the present cannot be secured, so that nothing can undo it.'),
    })
    .meta(
      celRules(
        ['has(self.instanceRef) != has(self.projectRef)', 'give one of instanceRef and projectRef'],
        // It would name a Secret of the administrator's.
        ['!has(self.projectRef) || !has(self.encryptionKeySecretRef)', 'encryptionKeySecretRef goes with instanceRef'],
        ['has(self.time) != has(self.backup)', 'give one of time and backup'],
        [
          ['instanceRef', 'projectRef', 'time', 'backup'].map(isSame).join(' && '),
          'a restore runs once: create another',
        ],
      ),
    ),
  status: z.object({
    phase: z
      .enum(['Pending', 'Restoring', 'Completed', 'Failed'])
      .describe('The project is down only while it is `Restoring`. After `Failed` it has its old data.'),
    errorMessage: z.string().describe('Why the phase is `Failed`.'),
    instanceUid: z.string().describe('Tells apart instances that had the same name.'),
    startTime: z.string().describe('When the project was asked to stop.'),
    replacedTime: z.string().describe('When the restored data took the place of the old.'),
    completionTime: z.string().describe('When it was completed, or failed.'),
    backupName: z.string().describe('The SupabaseBackup that `spec.backup` stands for.'),
    plan: recoveryPlanSchema.describe('The way to `spec.time`.'),
    securedIn: z.enum(['Archive', 'Backup', 'Nothing']).describe('What has the state from before the restore.'),
    undo: z
      .object({
        time: z.string().optional().describe('The last moment of the old data that the archive has.'),
        backup: z.string().optional().describe('The SupabaseBackup that was taken of it.'),
      })
      .describe('What to give another SupabaseRestore, to undo this one.'),
  }),
  columns: [
    { name: 'Instance', jsonPath: '.spec.instanceRef.name' },
    { name: 'Project', jsonPath: '.spec.projectRef.name' },
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Time', jsonPath: '.spec.time' },
    { name: 'Backup', jsonPath: '.spec.backup' },
  ],
});

export type SupabaseRestore = ObjectOf<typeof SupabaseRestore>;
