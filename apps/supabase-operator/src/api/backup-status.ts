import { z } from 'zod';

const restoredFilesSchema = z.object({
  id: z.string().describe('Tells restores apart.'),
  missing: z.int().optional().describe('How many rows of `storage.objects` had no whole file afterwards.'),
  examples: z.array(z.string()).max(10).optional().describe('The first ten, each as `bucket/name`.'),
  error: z.string().optional().describe('Why the files could not be restored.'),
});

/** An instance's `status.backup`. */
export const backupStatusSchema = z.object({
  lastScheduleTime: z.string().optional().describe('The last time of the schedule that a backup was made for.'),
  lastCompleted: z.string().optional().describe('The name of the newest good backup.'),
  files: z
    .object({
      snapshotTime: z.string().optional().describe('Every file that was there at this time is in the newest.'),
      attemptTime: z.string().describe('When the last attempt ended.'),
      error: z.string().optional().describe('Why it failed.'),
    })
    .optional()
    .describe("The hourly snapshots of Storage's files."),
  restoredFiles: restoredFilesSchema.optional().describe("How the last restore left Storage's files."),
});

export type RestoredFiles = z.infer<typeof restoredFilesSchema>;
