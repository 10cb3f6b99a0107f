import { z } from 'zod';

const versions = {
  chartVersion: z.string().describe('The set of images.'),
  image: z.string().describe("Postgres' image."),
};

/** What was decided for an instance's database. Each step is recorded here before it is carried out. */
export const databaseStateSchema = z.object({
  ...versions,
  primary: z.int().describe('The number of the member that takes writes.'),
  memberNumbers: z.array(z.int()).describe('All members, the primary too.'),
  removedNumbers: z.array(z.int()).optional().describe('Former members, whose slots the primary drops.'),
  systemIdentifier: z.string().optional().describe("Postgres' own mark of its data. No member starts on other data."),
  hasServed: z.boolean().optional().describe('The primary has been ready, so its volume may hold rows.'),
  closing: z
    .boolean()
    .optional()
    .describe('The instance is being deleted, and only its last backup reaches the primary.'),
  promoting: z.int().optional().describe('The member for which the primary is being stopped.'),
  update: z
    .object({
      ...versions,
      backup: z.string().describe('The SupabaseBackup that it waits for.'),
      members: z.array(z.int()).describe('Those that have the new image.'),
    })
    .optional()
    .describe('The update that is under way.'),
  restore: z
    .object({
      location: z.string().describe('Where the backup is stored.'),
      postgresVersion: z.string().describe('Of the server that the backup was taken from.'),
      completed: z.boolean().describe('Until then nothing is served.'),
      skipped: z
        .array(z.string())
        .optional()
        .describe('Objects and grants that were not restored, because something that they depend on is missing.'),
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
    .enum(['Starting', 'Ready', 'Streaming', 'CatchingUp', 'Ahead', 'Restoring', 'Stopped', 'Failing', 'DataLost'])
    .describe('A healthy primary is `Ready`, and a healthy replica `Streaming`.'),
  version: z.string().optional().describe("Postgres', as the member last reported it."),
});

export type DatabaseState = z.infer<typeof databaseStateSchema>;
export type Versions = Pick<DatabaseState, 'chartVersion' | 'image'>;
export type MemberStatus = z.infer<typeof memberSchema>;
