import { databaseUrl, key, mainContainer, asymmetricKey, probes, unprivileged, type Env } from '../stack/containers.ts';
import { databaseCaMounts, libpqTlsEnv } from '../stack/database-tls.ts';
import { ports, type Part, type Project } from '../stack/project.ts';
import { jwtExpirySeconds } from './auth.ts';

/** What PostgREST exposes. Studio shows the same settings. */
export function exposureEnv({ components }: Project): Env {
  const { schemas = ['public', 'graphql_public'], maxRows = 1000 } = components.rest;
  return { PGRST_DB_SCHEMAS: schemas.join(','), PGRST_DB_MAX_ROWS: maxRows, PGRST_DB_EXTRA_SEARCH_PATH: 'public' };
}

export function rest(project: Project): Part {
  const container = mainContainer(project, 'rest', {
    command: ['postgrest'],
    memory: '64Mi',
    securityContext: unprivileged(1000),
    ...probes({ tcpSocket: { port: ports.rest } }),
    // This fails while the database is away, which no restart would cure.
    readinessProbe: { exec: { command: ['postgrest', '--ready'] }, periodSeconds: 10, timeoutSeconds: 10 },
    volumeMounts: databaseCaMounts(project),
    env: {
      // Both IP families, or IPv4 where the kernel has no other. The default is IPv4 alone.
      PGRST_SERVER_HOST: '*6',
      PGRST_DB_URI: databaseUrl(project, 'authenticator'),
      ...libpqTlsEnv(project),
      ...exposureEnv(project),
      PGRST_DB_ANON_ROLE: 'anon',
      PGRST_DB_USE_LEGACY_GUCS: false,
      PGRST_JWT_SECRET: asymmetricKey(project, 'jwt-jwks') ?? key(project, 'jwt-secret'),
      PGRST_APP_SETTINGS_JWT_EXP: jwtExpirySeconds(project),
      PGRST_ADMIN_SERVER_HOST: 'localhost',
      PGRST_ADMIN_SERVER_PORT: 3001,
    },
  });
  return { containers: [container], ports: { http: ports.rest } };
}
