import { z } from 'zod';
import { dnsName } from '../api/fields.ts';
import { adoptedSchema, rotationsSchema } from '../api/instance-record.ts';

/** A backup's `manifest.json`. */
export const manifestSchema = z.object({
  postgresVersion: z.string().regex(/^\d+[\w.]*$/, 'must be a version of Postgres'),
  formatVersion: z.int(),
  projectName: z.string(),
  instanceUid: z.string(),
  startTime: z.string(),
  chartVersion: z.string().max(32),
  postgresImage: z.string(),
  hosts: z.object({ api: dnsName, studio: dnsName }),
  /** The name of each dump's database, by its oid. */
  databases: z.record(z.string(), z.string()),
  /** Where restic has Storage's files. The archive's folder is in the same volume or bucket. */
  files: z
    .object({
      archive: z.string().regex(/^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/, 'must be a folder'),
      tag: z.string().regex(/^[\w-]{1,63}$/, 'must be a uid'),
    })
    .optional(),
  rotations: rotationsSchema,
  adopted: adoptedSchema.pick({ release: true, settings: true, storageEnv: true }).optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;
