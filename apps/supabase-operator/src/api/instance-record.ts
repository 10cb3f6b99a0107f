import { z } from 'zod';
import { componentShapes } from './components.ts';

const counter = z.int().min(0).optional();

export const rotationsSchema = z.object({
  jwtSecret: counter.describe('Also replaces the ES256 signing key, `anon-key` and `service-role-key`.'),
  databasePassword: counter,
  dashboardPassword: counter.describe("Of Studio's login."),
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
  settings: z
    .object({
      auth: componentShapes.auth.pick({
        siteUrl: true,
        redirectUrls: true,
        disableSignup: true,
        autoConfirm: true,
        jwtExpirySeconds: true,
      }),
      rest: componentShapes.rest.pick({ schemas: true, maxRows: true }),
      functions: componentShapes.functions.pick({ verifyJwt: true }),
    })
    .describe("The release's values, which hold where the spec gives none."),
});

/** What was decided for an instance and must hold later. It is stored with the keys, and shown in status. */
export const instanceRecordSchema = z.object({
  rotations: rotationsSchema.describe('The last requests in `spec.keys.rotate` that were carried out.'),
  adopted: adoptedSchema.optional().describe('What was taken over from a Helm release.'),
});

export type InstanceRecord = z.infer<typeof instanceRecordSchema>;
export type Adopted = z.infer<typeof adoptedSchema>;
export type VolumeSource = z.infer<typeof adoptedVolume>;
export type Rotations = z.infer<typeof rotationsSchema>;

export function adoptedClaims(adopted: Pick<Adopted, 'volumes'> | undefined): string[] {
  return Object.values<VolumeSource | undefined>(adopted?.volumes ?? {}).flatMap((volume) => volume?.claim ?? []);
}
