// As much of the Supabase CLI's config.toml as decides what is applied and deployed.
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { FolderError, textOf } from './folder-files.ts';

const flag = z.boolean('must be true or false').optional();
const paths = z.array(z.string().max(500)).max(100, 'may have 100 paths');

const functionConfig = z.object({
  enabled: flag,
  verify_jwt: flag,
  entrypoint: z.string().optional(),
  import_map: z.string().optional(),
  static_files: paths.optional(),
});

const configSchema = z.object({
  db: z
    .object({
      migrations: z.object({ enabled: flag }).optional(),
      seed: z.object({ enabled: flag, sql_paths: paths.optional() }).optional(),
    })
    .optional(),
  functions: z.record(z.string(), functionConfig).optional(),
});

export type Config = z.infer<typeof configSchema>;

export function parseConfig(path: string, bytes: Buffer | undefined): Config {
  try {
    return configSchema.parse(bytes ? parse(textOf(path, bytes)) : {});
  } catch (error) {
    // The rest of the parser's message quotes the file, which may hold a secret.
    if (error instanceof TomlError)
      throw new FolderError(`${path}, line ${error.line}: ${error.message.split('\n')[0] ?? ''}`);
    if (!(error instanceof z.ZodError)) throw error;
    throw new FolderError(
      `${path}: ${error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; ')}`,
    );
  }
}
