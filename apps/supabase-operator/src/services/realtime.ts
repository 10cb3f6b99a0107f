import { realtimeTenant } from '../gateway/routes.ts';
import {
  asymmetricKey,
  httpCheck,
  key,
  mainContainer,
  podAddress,
  probes,
  shellCommand,
  unprivileged,
} from '../stack/containers.ts';
import { databaseCaFile, databaseCaMounts } from '../stack/database-tls.ts';
import { podFile } from '../stack/pod-files.ts';
import { ports, type Part, type Project } from '../stack/project.ts';
import { elixirRelease } from './elixir-release.ts';

const startScript = podFile(import.meta, 'start-realtime.sh');
const tenantScript = podFile(import.meta, 'realtime-tenant.exs');

/** The user `nobody`, who owns the image's files. */
const imageOwner = 65534;

export function realtime(project: Project): Part {
  const { host, port, name, sslMode } = project.database;
  const { env, secretFiles } = elixirRelease(project, 'realtime');
  const container = mainContainer(project, 'realtime', {
    command: shellCommand(startScript),
    memory: '192Mi',
    // It unpacks a tool among its own files.
    securityContext: { ...unprivileged(imageOwner), readOnlyRootFilesystem: false },
    volumeMounts: [{ name: 'files', mountPath: '/etc/realtime' }, ...databaseCaMounts(project)],
    // The tenant's own health path needs a token, and a probe's token would stand in the pod's spec.
    ...probes(httpCheck(ports.realtime, '/healthcheck')),
    env: {
      ...env,
      // Replicas announce themselves to each other through the database, under a name that holds this address.
      POD_IP: podAddress,
      // A broadcast goes to the servers of the sender's region. With no region, connected replicas would still get none.
      REGION: 'local',
      PORT: ports.realtime,
      DB_HOST: host,
      DB_PORT: port,
      DB_NAME: name,
      DB_SSL: sslMode !== 'disable',
      DB_SSL_CA_CERT: databaseCaFile(project),
      DB_USER: 'supabase_admin',
      DB_PASSWORD: key(project, 'postgres-password'),
      DB_AFTER_CONNECT_QUERY: 'SET search_path TO _realtime',
      DB_ENC_KEY: key(project, 'realtime-encryption-key'),
      API_JWT_SECRET: key(project, 'jwt-secret'),
      API_JWT_JWKS: asymmetricKey(project, 'jwt-jwks'),
      METRICS_JWT_SECRET: key(project, 'jwt-secret'),
      SECRET_KEY_BASE: key(project, 'secret-key-base'),
      // The start script changes it on an IPv6 cluster.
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
  return {
    containers: [container],
    ports: { http: ports.realtime },
    secretFiles,
    files: { 'tenant.exs': tenantScript },
  };
}
