import type { ExternalDatabase } from '../api/components.ts';
import { jwtExpirySeconds } from '../services/auth.ts';
import {
  envVars,
  imageUser,
  key,
  mainContainer,
  scratchMount,
  scriptContainer,
  unprivileged,
  type Env,
} from '../stack/containers.ts';
import type { Names } from '../stack/layout.ts';
import { imageOf, type Container, type Part, type Project, type Volume } from '../stack/project.ts';
import { postgresPort, rootKeyFile } from './address.ts';
import { bootstrapSql } from './bootstrap-sql.ts';

export const memberLabel = 'supacontrol.io/member';

/** A member of the database is a one-pod StatefulSet and a claim, both of this name. */
export function primaryMember(names: Names): string {
  return names.of('db-0');
}

const runSql = 'psql --no-psqlrc --quiet --no-password --file /etc/bootstrap/bootstrap.sql';

/** While the image sets up a new data folder, its server is on no TCP port. PID 1 ignores a signal that it does not trap. */
const besidePostgres = `trap 'exit 0' TERM INT
until pg_isready --quiet; do sleep 1; done
${runSql} || exit 1
touch /tmp/bootstrapped
while :; do sleep 86400 & wait; done`;

function bootstrap(project: Project, script: string, login: Env): Container {
  const jwtExpiry = { configMapKeyRef: { name: project.names.of('database-files'), key: 'jwt-exp' } };
  return {
    ...scriptContainer('bootstrap', imageOf(project, 'database'), script),
    env: [
      ...envVars(project, { ...login, PGCLIENTENCODING: 'UTF8', ROLE_PASSWORD: key(project, 'postgres-password') }),
      { name: 'JWT_EXP', valueFrom: jwtExpiry },
    ],
    securityContext: unprivileged(65534),
    volumeMounts: [scratchMount, { name: 'files', mountPath: '/etc/bootstrap' }],
  };
}

function bootstrapFiles(project: Project): Record<string, string> {
  return { 'bootstrap.sql': bootstrapSql, 'jwt-exp': String(jwtExpirySeconds(project)) };
}

/** Vault's root key. A volume over the whole folder would hide the image's own files there. */
function rootKey({ names, adopted }: Project): { volume: Volume; mountPath: string; subPath: string | undefined } {
  const old = adopted?.volumes.databaseConfig;
  if (old) {
    const volume = { name: 'root-key', persistentVolumeClaim: { claimName: old.claim } };
    return { volume, mountPath: '/etc/postgresql-custom', subPath: old.subPath };
  }
  const items = [{ key: 'vault-root-key', path: 'key' }];
  const volume = { name: 'root-key', secret: { secretName: names.keysSecret, items } };
  return { volume, mountPath: rootKeyFile, subPath: 'key' };
}

/**
 * Postgres, and beside it the bootstrap. That logs in over loopback, which the image trusts, at each start of the pod.
 * So the roles always end up with the Secret's password, whichever one they had, and the pod is ready only then.
 */
export function primary(project: Project): Part {
  const { volume } = project.components.database;
  // A folder of its own, because initdb refuses one that holds lost+found.
  const data = project.adopted?.volumes.database ?? { claim: primaryMember(project.names), subPath: 'postgres-data' };
  const { volume: rootKeyVolume, ...rootKeyMount } = rootKey(project);
  const accepting = {
    exec: { command: ['pg_isready', '-q', '-U', 'postgres', '-h', '127.0.0.1'] },
    timeoutSeconds: 10,
  };
  const postgres = mainContainer(project, 'database', {
    args: ['postgres', '-c', 'config_file=/etc/postgresql/postgresql.conf', '-c', 'log_min_messages=fatal'],
    memory: '256Mi',
    // The image starts as root, takes over its data folder, and becomes a user whose id differs between its versions.
    securityContext: imageUser('CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID'),
    // No liveness probe: ending a Postgres that is slow or recovering only makes things worse.
    startupProbe: { ...accepting, periodSeconds: 2, failureThreshold: 43_200 },
    readinessProbe: { ...accepting, periodSeconds: 10 },
    volumeMounts: [
      { name: 'data', mountPath: '/var/lib/postgresql/data', subPath: data.subPath },
      { name: 'shared-memory', mountPath: '/dev/shm' },
      { name: 'root-key', ...rootKeyMount },
    ],
    env: {
      // The image's first start pastes this into SQL, so it gets a plain one, which the bootstrap replaces.
      POSTGRES_PASSWORD: key(project, 'initdb-password'),
      POSTGRES_DB: 'postgres',
      PGDATABASE: 'postgres',
      POSTGRES_HOST: '/var/run/postgresql',
      POSTGRES_PORT: postgresPort,
      PGPORT: postgresPort,
    },
  });
  const login = { PGHOST: '127.0.0.1', PGPORT: postgresPort, PGUSER: 'supabase_admin', PGDATABASE: 'postgres' };
  const bootstrapped = { exec: { command: ['sh', '-c', 'test -e /tmp/bootstrapped'] }, timeoutSeconds: 10 };
  const sidecar = {
    ...bootstrap(project, besidePostgres, login),
    startupProbe: { ...bootstrapped, periodSeconds: 2, failureThreshold: 43_200 },
  };
  return {
    containers: [postgres, sidecar],
    volumes: [rootKeyVolume, { name: 'shared-memory', emptyDir: { medium: 'Memory' } }],
    ports: { postgres: postgresPort },
    files: bootstrapFiles(project),
    claim: { name: data.claim, size: volume?.size ?? '10Gi', storageClassName: volume?.storageClassName },
  };
}

/** The same bootstrap, for a Job that logs in to the user's own server. */
export function externalBootstrap(project: Project, external: ExternalDatabase): Part {
  const { host, port, name, sslMode } = project.database;
  const container = bootstrap(project, `exec ${runSql}`, {
    PGHOST: host,
    PGPORT: port,
    PGDATABASE: name,
    PGSSLMODE: sslMode,
    PGCONNECT_TIMEOUT: 20,
    PGUSER: external.username,
    PGPASSWORD: external.passwordSecretRef,
    EXTERNAL_PROJECT: project.names.project,
  });
  return { containers: [container], ports: {}, files: bootstrapFiles(project) };
}
