import { guard } from '../gateway/gateway.ts';
import { databaseUrl, httpCheck, key, mainContainer, probes, unprivileged } from '../stack/containers.ts';
import { databaseCaFile, databaseCaMounts, nodePostgresSslMode } from '../stack/database-tls.ts';
import { ports, type Part, type Project } from '../stack/project.ts';

const loopbackPort = 1337;

/** postgres-meta runs any SQL for anyone, so only its guard can reach it. */
export function meta(project: Project): Part {
  const container = mainContainer(project, 'meta', {
    memory: '128Mi',
    securityContext: unprivileged(1000),
    ...probes(httpCheck(ports.meta, '/health')),
    volumeMounts: databaseCaMounts(project),
    env: {
      PG_META_HOST: '127.0.0.1',
      PG_META_PORT: loopbackPort,
      // Given the parts, it would build this itself, and not escape a `%` in the password.
      PG_META_DB_URL: databaseUrl(project, project.database.owner),
      // Studio sends a URL of its own with each request, which says nothing about TLS.
      PGSSLMODE: nodePostgresSslMode(project),
      NODE_EXTRA_CA_CERTS: databaseCaFile(project),
      CRYPTO_KEY: key(project, 'meta-crypto-key'),
    },
  });
  const { sidecar, secretFiles } = guard(project, ports.meta, {
    guarded: `127.0.0.1:${loopbackPort}`,
    openPath: '/health',
  });
  return { containers: [container, sidecar], ports: { http: ports.meta }, secretFiles };
}
