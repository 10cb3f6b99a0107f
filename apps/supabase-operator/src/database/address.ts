import type { ExternalDatabase } from '../api/external-database.ts';
import type { Role } from './roles.ts';

export const postgresPort = 5432;
export const postgresDataPath = '/var/lib/postgresql/data';
export const rootKeyFile = '/etc/postgresql-custom/pgsodium_root.key';

export interface DatabaseAddress {
  host: string;
  port: number;
  name: string;
  sslMode: 'disable' | 'require';
  /** The role that Studio, functions and the exported URL log in as. */
  owner: Role;
}

export function databaseAddress(primaryHost: string, external: ExternalDatabase | undefined): DatabaseAddress {
  if (!external)
    return { host: primaryHost, port: postgresPort, name: 'postgres', sslMode: 'disable', owner: 'postgres' };
  const { host, port = postgresPort, database: name = 'postgres', sslMode = 'require' } = external;
  // There, `postgres` may be someone else's login, whose password is not ours to set or hand out.
  return { host, port, name, sslMode, owner: 'supabase_admin' };
}

/** Also encodes the five marks that `encodeURIComponent` spares, so that a URL can be quoted anywhere. */
export function encodePassword(password: string): string {
  return encodeURIComponent(password).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

export function connectionUrl({ host, port, name, sslMode }: DatabaseAddress, role: Role, password: string): string {
  return `postgres://${role}:${password}@${host}:${port}/${name}?sslmode=${sslMode}`;
}
