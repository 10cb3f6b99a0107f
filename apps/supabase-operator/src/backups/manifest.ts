import { z } from 'zod';
import { dnsName } from '../api/fields.ts';

/** A backup's `manifest.json`. */
export const manifestSchema = z.object({
  postgresVersion: z.string().regex(/^\d+[\w.]*$/),
  formatVersion: z.int(),
  projectName: z.string(),
  instanceUid: z.string(),
  startTime: z.string(),
  chartVersion: z.string().max(32),
  postgresImage: z.string(),
  hosts: z.object({ api: dnsName, studio: dnsName }),
});

export type Manifest = z.infer<typeof manifestSchema>;
