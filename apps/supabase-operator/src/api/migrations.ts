import { textMatching } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsLabel, dnsName } from './fields.ts';

export const sourceRef = z.object({
  kind: z.enum(['GitRepository', 'OCIRepository', 'Bucket']).describe("One of Flux's kinds of source."),
  name: dnsName.describe("The source's name."),
  namespace: dnsLabel.optional().describe("Default: the instance's namespace."),
});

export const migrationsSchema = z.object({
  sourceRef: sourceRef.describe('The Flux source that has the folder.'),
  path: textMatching(/^[^\\]*$/, 'must have "/" between its parts')
    .max(500)
    .optional()
    .describe("The Supabase CLI's folder, from the source's root. Default `supabase`."),
  includeAll: z
    .boolean()
    .optional()
    .describe('Also apply a file that is older than the last one applied, or while applied files are missing.'),
});

export const mostWarnings = 10;
export const mostFunctions = 500;

export const migrationsStatusSchema = z.object({
  revision: z.string().optional().describe("The source's revision that was read last."),
  phase: z
    .enum(['Applied', 'Failed', 'Blocked', 'Held'])
    .optional()
    .describe('`Blocked` means that the folder or the history is wrong, and `Held` that a restore has undone files.'),
  reason: z.string().optional().describe('The cause in one word.'),
  message: z.string().optional().describe('What happened, and what to do about it.'),
  failedFile: z.string().optional().describe('The file that failed.'),
  latest: z.string().optional().describe('The newest version that is applied.'),
  warnings: z
    .array(z.object({ reason: z.string().describe('In one word.'), message: z.string().describe('In full.') }))
    .max(mostWarnings)
    .optional()
    .describe('The first ten ways in which the folder and the history differ.'),
  seed: z.enum(['Pending', 'Done', 'None']).describe('`None` for a project that had data before its first migration.'),
  functions: z.array(z.string()).max(mostFunctions).optional().describe('The functions that are deployed.'),
  functionSecrets: z.array(z.string()).optional().describe('The Secrets that hold their files.'),
  observed: z
    .object({
      inputs: z.string().describe('A digest of the artifact, the spec, the request and the restore.'),
      files: z.string().optional().describe('A digest of the SQL files.'),
      request: z.string().optional().describe('The annotation `reconcile.fluxcd.io/requestedAt`.'),
      restore: z.string().optional().describe('The last restore.'),
      isHeld: z.boolean().optional().describe('That restore has undone some of these files.'),
    })
    .optional()
    .describe('What the phase is about.'),
});

export type Migrations = z.infer<typeof migrationsSchema>;
export type MigrationsStatus = z.infer<typeof migrationsStatusSchema>;
export type Warning = NonNullable<MigrationsStatus['warnings']>[number];
