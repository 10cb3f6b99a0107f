import { z } from 'zod';
import { recoveryPlanSchema } from './supabase-archive.ts';

const versions = {
  chartVersion: z.string().describe('The set of images.'),
  image: z.string().describe("Postgres' image."),
};

/** What was decided for an instance's database. Each step is recorded here before it is carried out. */
export const databaseStateSchema = z.object({
  ...versions,
  engine: z.literal('Patroni').optional().describe('Absent while a project of version 0.1.0 has not moved to it.'),
  primary: z.int().describe('The number of the member that takes writes.'),
  memberNumbers: z.array(z.int()).describe('All members, the primary too.'),
  removedNumbers: z.array(z.int()).optional().describe('Set by version 0.1.0 only.'),
  unverified: z
    .array(z.int())
    .optional()
    .describe('Members whose volume may hold rows that the primary lacks, and is never deleted.'),
  keptClaims: z
    .array(z.string())
    .optional()
    .describe('The claims of such members from before a restore. They are never deleted either.'),
  dataGeneration: z
    .int()
    .optional()
    .describe("What the claims' names end in, once a restore or an upgrade has replaced them."),
  fills: z.int().optional().describe('How many times a new claim has been filled, or tried to be.'),
  systemIdentifier: z.string().optional().describe("Postgres' own mark of its data. No member starts on other data."),
  hasServed: z.boolean().optional().describe('The primary has been ready, so its volume may hold rows.'),
  closing: z
    .boolean()
    .optional()
    .describe('The instance is being deleted, and only its last backup reaches the primary.'),
  promoting: z.int().optional().describe('The member that is taking over from the primary.'),
  promotion: z
    .object({
      member: z.int().describe('As in the spec.'),
      force: z.boolean().describe('As in the spec.'),
      failed: z.boolean().optional().describe('The member did not take over.'),
    })
    .optional()
    .describe('The value of `database.promote` that has been acted on.'),
  switchoverFailedAt: z.string().optional().describe('When the last switchover was given up.'),
  update: z
    .object({
      ...versions,
      backup: z.string().describe('The SupabaseBackup that it waits for.'),
      members: z.array(z.int()).describe('Those that have the new image.'),
    })
    .optional()
    .describe('The update that is under way.'),
  upgrade: z
    .object({
      ...versions,
      backup: z.string().describe('The SupabaseBackup that the new version is filled from.'),
      error: z.string().optional().describe('Why it failed. The project then runs on its old data.'),
    })
    .optional()
    .describe('The change of the major version that is under way, or has failed.'),
  lastRestore: z
    .object({
      id: z.string().describe('Tells requests apart.'),
      phase: z.enum(['Running', 'Completed', 'Failed']).describe('After `Failed`, the old data is in use again.'),
      stoppedAt: z.string().optional().describe('By when the old primary had stopped.'),
      error: z.string().optional().describe('Why it failed.'),
      skipped: z.array(z.string()).optional().describe('What the source has and was left out.'),
    })
    .optional()
    .describe('The last request to replace the data.'),
  restore: z
    .object({
      location: z.string().describe('Where the backup is stored.'),
      postgresVersion: z.string().describe('Of the server that the backup was taken from.'),
      plan: recoveryPlanSchema.optional().describe('The way through an archive to the time that was asked for.'),
      completed: z.boolean().describe('Until then nothing is served.'),
      skipped: z
        .array(z.string())
        .optional()
        .describe('Objects and grants that were not restored, because something that they depend on is missing.'),
      files: z
        .object({ archive: z.string().describe('Its folder.'), tag: z.string().describe('Of the snapshots.') })
        .optional()
        .describe("The archive that has the backup's files of Storage."),
      hosts: z
        .object({ api: z.string().describe("The API's."), studio: z.string().describe("Studio's.") })
        .optional()
        .describe("The backup's hosts, which are used unless the spec gives others."),
    })
    .optional()
    .describe('The backup that the instance was filled from.'),
});

export const memberSchema = z.object({
  name: z.string().describe('Of its StatefulSet and its claim.'),
  role: z.enum(['primary', 'replica']).describe('Only the primary takes writes.'),
  state: z
    .enum([
      'Starting',
      'Ready',
      'Streaming',
      'CatchingUp',
      'Ahead',
      'Restoring',
      'Stopped',
      'Failing',
      'DataLost',
      'Unknown',
    ])
    .describe('A healthy primary is `Ready`, and a healthy replica `Streaming`.'),
  version: z.string().optional().describe("Postgres', as the member last reported it."),
});

export type DatabaseState = z.infer<typeof databaseStateSchema>;
export type Versions = Pick<DatabaseState, 'chartVersion' | 'image'>;
export type MemberStatus = z.infer<typeof memberSchema>;
