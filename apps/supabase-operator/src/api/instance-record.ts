import { z } from 'zod';

const counter = z.int().min(0).optional();

export const rotationsSchema = z.object({
  jwtSecret: counter.describe('Also reissues `anon-key` and `service-role-key`.'),
  databasePassword: counter,
  apiKeys: counter.describe('`publishable-key` and `secret-key`.'),
});

const adoptedVolume = z.object({ claim: z.string(), subPath: z.string().optional() });

const adoptedSchema = z.object({
  release: z.string(),
  postgresImage: z.string().optional(),
  volumes: z.object({
    database: adoptedVolume.optional(),
    databaseConfig: adoptedVolume.optional(),
    storage: adoptedVolume.optional(),
    studio: adoptedVolume.optional(),
    functions: adoptedVolume.optional(),
  }),
  storageEnv: z.record(z.string(), z.string()).describe("The settings that name Storage's folders."),
});

/** What was decided for an instance and must hold later. It is stored with the keys, and shown in status. */
export const instanceRecordSchema = z.object({
  chartVersion: z.string().describe('The image set in use.'),
  rotations: rotationsSchema.describe('The last requests in `spec.keys.rotate` that were carried out.'),
  adopted: adoptedSchema.optional().describe('What was taken over from a Helm release.'),
});

export type InstanceRecord = z.infer<typeof instanceRecordSchema>;
export type Adopted = z.infer<typeof adoptedSchema>;
export type VolumeSource = z.infer<typeof adoptedVolume>;
export type Rotations = z.infer<typeof rotationsSchema>;
