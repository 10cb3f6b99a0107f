import { realtimeTenant } from '../gateway/routes.ts';
import { httpCheck, imageUser, key, mainContainer, newKey, probes } from '../stack/containers.ts';
import { ports, type Part, type Project } from '../stack/project.ts';

export function realtime(project: Project): Part {
  const { host, port, name, sslMode } = project.database;
  const container = mainContainer(project, 'realtime', {
    memory: '192Mi',
    // Its start script runs the migrations as another user, through sudo.
    securityContext: imageUser('SETUID', 'SETGID'),
    // The tenant's own health path needs a token, and a probe's token would stand in the pod's spec.
    ...probes(httpCheck(ports.realtime, '/healthcheck')),
    env: {
      PORT: ports.realtime,
      DB_HOST: host,
      DB_PORT: port,
      DB_NAME: name,
      DB_SSL: sslMode === 'require',
      DB_USER: 'supabase_admin',
      DB_PASSWORD: key(project, 'postgres-password'),
      DB_AFTER_CONNECT_QUERY: 'SET search_path TO _realtime',
      DB_ENC_KEY: key(project, 'realtime-encryption-key'),
      API_JWT_SECRET: key(project, 'jwt-secret'),
      API_JWT_JWKS: newKey(project, 'jwt-jwks'),
      METRICS_JWT_SECRET: key(project, 'jwt-secret'),
      SECRET_KEY_BASE: key(project, 'secret-key-base'),
      ERL_AFLAGS: '-proto_dist inet_tcp',
      DNS_NODES: "''",
      RLIMIT_NOFILE: 10000,
      APP_NAME: 'realtime',
      SEED_SELF_HOST: true,
      SELF_HOST_TENANT_NAME: realtimeTenant,
      RUN_JANITOR: true,
      DISABLE_HEALTHCHECK_LOGGING: true,
    },
  });
  return { containers: [container], ports: { http: ports.realtime } };
}
