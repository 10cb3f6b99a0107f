import * as local from '@trimtab/local-cluster';
import { inTempFolder } from '@trimtab/test-kit/servers';

export function startRedis(): Promise<local.Redis> {
  return inTempFolder('redis', local.startRedis);
}

export function startVault(options?: { tls?: boolean }): Promise<local.Vault> {
  return inTempFolder('vault', (folder) => local.startVault(folder, undefined, options));
}

/** The settings with which an app uses a database of this server. */
export function databaseSettingsOf(
  { host, port, user, password }: local.Postgres,
  name = 'postgres',
): Record<string, string> {
  return { DB_HOST: host, DB_PORT: String(port), DB_USER: user, DB_PASSWORD: password, DB_NAME: name };
}

export function startPostgres(options?: local.PostgresOptions): Promise<local.Postgres> {
  return inTempFolder('postgres', (folder) => local.startPostgres(folder, options));
}
