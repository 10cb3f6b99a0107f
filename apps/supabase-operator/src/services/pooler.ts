import { isIP } from 'node:net';
import {
  httpCheck,
  imageUser,
  key,
  mainContainer,
  podAddress,
  probes,
  shellCommand,
  withKey,
} from '../stack/containers.ts';
import { urlHost } from '../stack/database-address.ts';
import { databaseCa, databaseCaFile, databaseCaMounts } from '../stack/database-tls.ts';
import { podFile } from '../stack/pod-files.ts';
import { poolerPorts, type Part, type Project } from '../stack/project.ts';
import { elixirRelease } from './elixir-release.ts';

const apiPort = 4000;

const startScript = podFile(import.meta, 'start-pooler.sh');
const tenantScript = podFile(import.meta, 'pooler-tenant.exs');

/** How the pooler protects the connections that it pools. It can trust one certificate only, and not a bundle. */
export function upstreamTls(project: Project): 'off' | 'unverified' | 'verified' {
  if (project.database.sslMode === 'disable') return 'off';
  return databaseCa(project)?.match(/-----BEGIN /g)?.length === 1 ? 'verified' : 'unverified';
}

export function pooler(project: Project): Part {
  const { host, port, name } = project.database;
  const { env, secretFiles } = elixirRelease(project, 'pooler');
  const tls = upstreamTls(project);
  const ownDatabase = `${urlHost(project.database)}:${port}/_supabase${tls === 'off' ? '' : '?ssl=true'}`;
  const container = mainContainer(project, 'pooler', {
    args: shellCommand(startScript),
    memory: '192Mi',
    securityContext: imageUser(),
    ...probes(httpCheck(apiPort, '/api/health')),
    volumeMounts: [{ name: 'files', mountPath: '/etc/pooler' }, ...databaseCaMounts(project)],
    env: {
      ...env,
      POD_ADDRESS: podAddress,
      PORT: apiPort,
      DATABASE_URL: withKey(
        'postgres-password-encoded',
        (password) => `ecto://supabase_admin:${password}@${ownDatabase}`,
      ),
      DB_POOL_SIZE: 5,
      SUPAVISOR_DB_IP_VERSION: isIP(host) ? `ipv${isIP(host)}` : undefined,
      SECRET_KEY_BASE: key(project, 'secret-key-base'),
      VAULT_ENC_KEY: key(project, 'pooler-encryption-key'),
      // With the project's JWT secret, the public anon key would open the pooler's management API.
      API_JWT_SECRET: key(project, 'gateway-token'),
      METRICS_JWT_SECRET: key(project, 'gateway-token'),
      REGION: 'local',
      ERL_AFLAGS: '-proto_dist inet_tcp',
      POSTGRES_HOST: host,
      POSTGRES_PORT: port,
      POSTGRES_DB: name,
      POSTGRES_PASSWORD: key(project, 'postgres-password'),
      POOLER_UPSTREAM_TLS: tls,
      POOLER_UPSTREAM_CA: databaseCaFile(project),
      POOLER_TENANT_ID: project.names.project,
      POOLER_DEFAULT_POOL_SIZE: 20,
      POOLER_MAX_CLIENT_CONN: 100,
      POOLER_POOL_MODE: 'transaction',
    },
  });
  return { containers: [container], ports: poolerPorts, secretFiles, files: { 'tenant.exs': tenantScript } };
}
