import { guard } from '../gateway/gateway.ts';
import { httpCheck, key, mainContainer, probes, unprivileged } from '../stack/containers.ts';
import { ports, type Part, type Project } from '../stack/project.ts';

const loopbackPort = 1337;

/** postgres-meta runs any SQL for anyone, so only its guard can reach it. */
export function meta(project: Project): Part {
  const { host, port, name, sslMode, owner } = project.database;
  const container = mainContainer(project, 'meta', {
    memory: '128Mi',
    securityContext: unprivileged(1000),
    ...probes(httpCheck(ports.meta, '/health')),
    env: {
      PG_META_HOST: '127.0.0.1',
      PG_META_PORT: loopbackPort,
      PG_META_DB_HOST: host,
      PG_META_DB_PORT: port,
      PG_META_DB_NAME: name,
      PG_META_DB_SSL_MODE: sslMode,
      PG_META_DB_USER: owner,
      PG_META_DB_PASSWORD: key(project, 'postgres-password'),
      CRYPTO_KEY: key(project, 'meta-crypto-key'),
    },
  });
  const { sidecar, secretFiles } = guard(project, ports.meta, {
    guarded: `127.0.0.1:${loopbackPort}`,
    openPath: '/health',
  });
  return { containers: [container, sidecar], ports: { http: ports.meta }, secretFiles };
}
