import { isIPv6 } from 'node:net';
import type { ExternalDatabase } from '../api/external-database.ts';
import type { KeyRef } from '../api/fields.ts';
import type { Role } from '../api/roles.ts';

export const postgresPort = 5432;
export const postgresDataPath = '/var/lib/postgresql/data';
export const rootKeyFile = '/etc/postgresql-custom/pgsodium_root.key';

export interface DatabaseAddress {
  host: string;
  port: number;
  name: string;
  sslMode: NonNullable<ExternalDatabase['sslMode']>;
  /** What `verify-full` checks the server's certificate against. */
  caSecretRef?: KeyRef | undefined;
  /** The role that Studio, functions and the exported URL log in as. */
  owner: Role;
}

export function databaseAddress(primaryHost: string, external: ExternalDatabase | undefined): DatabaseAddress {
  if (!external)
    return { host: primaryHost, port: postgresPort, name: 'postgres', sslMode: 'disable', owner: 'postgres' };
  const { host, port = postgresPort, database: name = 'postgres', caSecretRef } = external;
  const { sslMode = caSecretRef ? 'verify-full' : 'require' } = external;
  // There, `postgres` may be someone else's login, whose password is not ours to set or hand out.
  return { host, port, name, sslMode, caSecretRef, owner: 'supabase_admin' };
}

/** Also encodes the five marks that `encodeURIComponent` spares, so that a URL can be quoted anywhere. */
export function encodePassword(password: string): string {
  return encodeURIComponent(password).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** In a URL, an IPv6 address stands in brackets. */
export function urlHost({ host }: DatabaseAddress): string {
  return isIPv6(host) ? `[${host}]` : host;
}

/** `query` is for a driver that has other parameters than libpq. */
export function connectionUrl(
  database: DatabaseAddress,
  role: Role,
  password: string,
  query = `sslmode=${database.sslMode}`,
): string {
  return `postgres://${role}:${password}@${urlHost(database)}:${database.port}/${database.name}?${query}`;
}
