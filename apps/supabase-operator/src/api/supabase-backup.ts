import { celRules, defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsName } from './fields.ts';

export const storeSchema = z.object({
  namespace: z.string().describe('Of the PersistentVolumeClaim or the Secret, and of the Jobs.'),
  claim: z.string().optional().describe('The PersistentVolumeClaim that holds it.'),
  secret: z.string().optional().describe('The Secret that opens the bucket that holds it.'),
  bucket: z.string().optional().describe('The bucket that holds it.'),
  path: z.string().describe('Its folder in the volume or the bucket.'),
});

export const leftOutSchema = z.object({
  count: z.int().describe("How many there are. The backup's file `left-out.txt` names them all."),
  tables: z.array(z.string()).max(10).describe('The first ten, each as `database.schema.table`.'),
});

export const backupStatus = z.object({
  phase: z
    .enum(['Pending', 'Running', 'Completed', 'Failed'])
    .describe('`Completed` means that the stored copy was read back and checked.'),
  errorMessage: z.string().describe('Why the phase is `Failed`.'),
  instanceUid: z.string().describe('Tells apart instances that had the same name.'),
  projectName: z.string().describe('A restore under this name gets the keys and hosts back.'),
  startTime: z.string().describe('Every row that was committed before this time is in it.'),
  completionTime: z.string().describe('When it was completed, or failed.'),
  sizeBytes: z.int().describe('Of the stored copy.'),
  checksum: z.string().describe("Of the file `SHA256SUMS`, which lists every other file's."),
  encrypted: z
    .boolean()
    .describe("With the key that the instance's `backup.encryptionKeySecretRef` named at the time."),
  keyId: z.string().describe('Tells keys apart, so that a restore with another is refused before it stops anything.'),
  postgresVersion: z.string().describe('Of the server that it was taken from.'),
  leftOut: leftOutSchema.describe(
    "Tables that had rows and are not in it, such as an extension's own. Absent if none.",
  ),
  files: z
    .object({
      archive: z
        .string()
        .optional()
        .describe("The folder of the archive that has them, under the tag of this object's uid."),
      error: z.string().optional().describe('Why they are not in this backup.'),
    })
    .describe("Storage's files. Absent if it has none on a volume."),
  location: z.string().describe('`pvc://<namespace>/<claim>/<path>` or `s3://<bucket>/<path>`.'),
  store: storeSchema.describe('The location, in its parts.'),
  copyRemoved: z.boolean().describe('The object is being deleted, and its stored copy is gone.'),
});

export const SupabaseBackup = defineResource({
  group: 'supacontrol.qubitquilt.com',
  version: 'v1alpha1',
  kind: 'SupabaseBackup',
  plural: 'supabasebackups',
  categories: ['readiness-sources'],
  scope: 'Cluster',
  shortNames: ['sbb'],
  description: "A copy of an instance's databases, roles, keys and files. It outlives the instance.",
  spec: z.object({
    instanceRef: z
      .object({
        name: dnsName.describe("The instance's name."),
        uid: z.string().max(63).optional().describe('Only this incarnation of the name.'),
      })
      .meta(celRules(['self == oldSelf', 'instanceRef is immutable']))
      .describe('The SupabaseInstance to back up.'),
    deletionPolicy: z
      .enum(['Delete', 'Retain'])
      .optional()
      .describe('What becomes of the stored copy. Default `Delete`.'),
  }),
  status: backupStatus,
  columns: [
    { name: 'Instance', jsonPath: '.spec.instanceRef.name' },
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Started', jsonPath: '.status.startTime' },
    { name: 'Location', jsonPath: '.status.location' },
  ],
});

export type SupabaseBackup = ObjectOf<typeof SupabaseBackup>;
export type Store = z.infer<typeof storeSchema>;
