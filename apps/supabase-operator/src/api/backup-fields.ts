import { celRules, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsName, s3Bucket, volume } from './fields.ts';

const path = textMatching(
  /^\/?[\w-][\w.-]*(\/[\w-][\w.-]*)*\/?$/,
  'must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot',
).max(700);

export const restoreSource = z
  .object({
    backup: dnsName.optional().describe('The name of a SupabaseBackup.'),
    s3: s3Bucket
      .extend({ path: path.describe("The backup's folder in the bucket, which holds `manifest.json`.") })
      .optional()
      .describe('A backup that has no SupabaseBackup in this cluster.'),
    volume: z
      .object({
        claim: dnsName.describe('A claim in the backup namespace.'),
        path: path.describe("The backup's folder in it."),
      })
      .optional()
      .describe('A copy on a volume, whose SupabaseBackup is gone.'),
  })
  .meta(
    celRules([
      '[has(self.backup), has(self.s3), has(self.volume)].exists_one(given, given)',
      'give one of backup, s3 and volume',
    ]),
  );

export const backupPolicy = z.object({
  schedule: z.string().max(200).optional().describe('Five fields of cron. Default `0 0 * * *`.'),
  timeZone: z.string().max(63).optional().describe('Such as `Europe/Oslo`. Default `UTC`.'),
  suspend: z.boolean().optional().describe('Makes no scheduled backups.'),
  retention: z
    .object({
      count: z.int().min(1).max(1000).optional().describe('Default 7.'),
      maxAgeDays: z.int().min(1).optional().describe('Default: no limit.'),
    })
    .optional()
    .describe('Which scheduled backups are kept. The newest good one always is.'),
  beforeUpdate: z.boolean().optional().describe('False lets an update go ahead with no backup.'),
  finalBackup: z.boolean().optional().describe('False lets the instance be deleted with no last backup.'),
  volume: volume
    .optional()
    .describe("Where backups go by default. Its default size grows with the database's and with `retention.count`."),
  s3: s3Bucket
    .extend({ prefix: path.optional().describe('A folder in the bucket.') })
    .optional()
    .describe('Keep backups in this bucket instead.'),
});

export type BackupPolicy = z.infer<typeof backupPolicy>;
export type S3Bucket = z.infer<typeof s3Bucket>;
