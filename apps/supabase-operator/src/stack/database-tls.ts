import type { Env } from './containers.ts';
import type { Container, Project, Volume } from './project.ts';

const volumeName = 'database-ca';
const folder = '/etc/database-ca';
const fileName = 'ca.crt';

/** Where a container that has `databaseCaMounts` finds the CA of an external database, if the spec gives one. */
export function databaseCaFile({ database }: Project): string | undefined {
  return database.caSecretRef && `${folder}/${fileName}`;
}

export function databaseCaMounts({ database }: Project): NonNullable<Container['volumeMounts']> {
  return database.caSecretRef ? [{ name: volumeName, mountPath: folder, readOnly: true }] : [];
}

/** The volume behind `databaseCaMounts`, if one of the containers has them. It shows no other key of the Secret. */
export function databaseCaVolumes({ database }: Project, containers: Container[]): Volume[] {
  const isMounted = containers.some(({ volumeMounts = [] }) => volumeMounts.some(({ name }) => name === volumeName));
  if (!database.caSecretRef || !isMounted) return [];
  const { name: secretName, key } = database.caSecretRef;
  return [{ name: volumeName, secret: { secretName, items: [{ key, path: fileName }] } }];
}

/** The CA's certificates in PEM, once its Secret exists. */
export function databaseCa({ database: { caSecretRef }, referenced }: Project): string | undefined {
  return caSecretRef && referenced.Secret.get(caSecretRef.name)?.[caSecretRef.key];
}

/** For libpq, and for Go's pgx, which reads the same variables. */
export function libpqTlsEnv(project: Project): Env {
  return { PGSSLMODE: project.database.sslMode, PGSSLROOTCERT: databaseCaFile(project) };
}

/** To node-postgres, `require` means that the certificate is verified, so a private CA would fail. */
export function nodePostgresSslMode({ database: { sslMode } }: Project): string {
  return sslMode === 'require' ? 'no-verify' : sslMode;
}
