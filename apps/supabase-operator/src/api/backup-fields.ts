import { celRules, textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsName, keyRef, s3Bucket, volume } from './fields.ts';

const path = textMatching(
  /^\/?[\w-][\w.-]*(\/[\w-][\w.-]*)*\/?$/,
  'must be a path of letters, digits, "-", "_" and ".", with no part that is empty or starts with a dot',
).max(700);

export const moment = textMatching(
  /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/,
  'must be a time with its zone, such as 2027-01-05T09:30:00Z or 2027-01-05T10:30:00.250+01:00',
).max(40);

export const restoreSource = z
  .object({
    instance: dnsName
      .optional()
      .describe('A SupabaseInstance, which may be deleted. One that this cluster never had is sought in `backup.s3`.'),
    time: moment.optional().describe('The moment of the archive to copy. Default: the latest.'),
    schemaOnly: z.boolean().optional().describe("Leaves out the rows, and Storage's files."),
    backup: dnsName.optional().describe('The name of a SupabaseBackup.'),
    s3: s3Bucket
      .extend({ path: path.describe('The folder of a backup, which holds `manifest.json`, or of an archive.') })
      .optional()
      .describe('A backup that has no SupabaseBackup in this cluster.'),
    volume: z
      .object({
        claim: dnsName.describe('A claim in the backup namespace.'),
        path: path.describe("The backup's folder in it."),
      })
      .optional()
      .describe('A copy on a volume, whose SupabaseBackup is gone.'),
    urlSecretRef: keyRef.optional().describe('The URL of a Postgres database to import.'),
    encryptionKeySecretRef: keyRef
      .optional()
      .describe('The key that the source was encrypted with. Default: `backup.encryptionKeySecretRef`.'),
  })
  .meta(
    celRules(
      [
        '[has(self.instance), has(self.backup), has(self.s3), has(self.volume), has(self.urlSecretRef)].exists_one(given, given)',
        'give one of instance, backup, s3, volume and urlSecretRef',
      ],
      ['!has(self.time) || !(has(self.backup) || has(self.urlSecretRef))', 'time goes with instance, s3 or volume'],
      ['!has(self.schemaOnly) || has(self.instance)', 'schemaOnly goes with instance'],
    ),
  );

export const archivePolicy = z.object({
  enabled: z.boolean().optional().describe('False archives no WAL, and takes no base backups.'),
  retentionDays: z.int().min(1).max(3650).optional().describe('How far back a restore can go. Default 7.'),
  intervalHours: z.int().min(1).max(8760).optional().describe('Between base backups. Default 24.'),
  fullEveryDays: z.int().min(1).max(365).optional().describe('Other base backups are incremental. Default 7.'),
});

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
  archive: archivePolicy.optional().describe('Continuous archiving, for recovery to any moment.'),
  encryptionKeySecretRef: keyRef.optional().describe('Encrypts all that is stored from now on.'),
});

export type BackupPolicy = z.infer<typeof backupPolicy>;
export type S3Bucket = z.infer<typeof s3Bucket>;
