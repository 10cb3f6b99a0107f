import type { PoolConfig } from 'pg';
import { z } from 'zod';

export const databaseSettings = z.object({
  /** An IPv6 address may have the brackets that it has in a URL. */
  DB_HOST: z
    .string()
    .overwrite((host) => host.replace(/^\[(.*)\]$/, '$1'))
    .optional(),
  DB_PORT: z.coerce.number('must be a port number').int().min(1).max(65_535).default(5432),
  DB_USER: z.string().optional(),
  DB_PASSWORD: z.string().optional(),
  DB_NAME: z.string().optional(),
  DB_SSLMODE: z.enum(['disable', 'require', 'verify-full']).default('disable'),
});

export type DatabaseSettings = z.infer<typeof databaseSettings>;

/** A host or a password says that there is a database. `defaultName` is that of both the role and the database. */
export function connectionFrom(settings: DatabaseSettings, defaultName: string): PoolConfig | undefined {
  const {
    DB_HOST: host,
    DB_PASSWORD: password,
    DB_USER: user = defaultName,
    DB_NAME: database = defaultName,
  } = settings;
  if (host === undefined && password === undefined) return undefined;
  const ssl = settings.DB_SSLMODE !== 'disable' && { rejectUnauthorized: settings.DB_SSLMODE === 'verify-full' };
  return { host: host ?? 'localhost', port: settings.DB_PORT, user, password, database, ssl };
}
