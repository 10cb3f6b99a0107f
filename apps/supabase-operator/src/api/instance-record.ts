import { z } from 'zod';
import { componentShapes } from './components.ts';

const counter = z.int().min(0).optional();

export const rotationsSchema = z.object({
  jwtSecret: counter.describe('Also replaces the ES256 signing key, `anon-key` and `service-role-key`.'),
  databasePassword: counter.describe('Of every role that logs in.'),
  dashboardPassword: counter.describe("Of Studio's login."),
  apiKeys: counter.describe('`publishable-key` and `secret-key`.'),
});

const adoptedVolume = z.object({
  claim: z.string().describe("The release's claim."),
  subPath: z.string().optional().describe('The folder in it.'),
});

export const adoptedSchema = z.object({
  release: z.string().describe("The release's name."),
  postgresImage: z.string().optional().describe('The image that its Postgres ran.'),
  volumes: z
    .object({
      database: adoptedVolume.optional().describe("Postgres' data."),
      databaseConfig: adoptedVolume.optional().describe("Postgres' own configuration."),
      storage: adoptedVolume.optional().describe("Storage's files."),
      studio: adoptedVolume.optional().describe('What Studio saved.'),
      functions: adoptedVolume.optional().describe("The functions' files."),
    })
    .describe('The claims that go on being used.'),
  storageEnv: z.record(z.string(), z.string()).describe("The settings that name Storage's folders."),
  settings: z
    .object({
      auth: componentShapes.auth
        .pick({
          siteUrl: true,
          redirectUrls: true,
          disableSignup: true,
          autoConfirm: true,
          jwtExpirySeconds: true,
        })
        .describe('As in `spec.auth`.'),
      rest: componentShapes.rest.pick({ schemas: true, maxRows: true }).describe('As in `spec.rest`.'),
      functions: componentShapes.functions.pick({ verifyJwt: true }).describe('As in `spec.functions`.'),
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
