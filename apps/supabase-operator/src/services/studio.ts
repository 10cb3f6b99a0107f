import { guard, upstreamAddress } from '../gateway/gateway.ts';
import { gatewayUrl, imageUser, key, mainContainer, asymmetricKey, probes } from '../stack/containers.ts';
import { urlHost } from '../stack/database-address.ts';
import { ports, type Part, type Project } from '../stack/project.ts';
import { functionSources } from './functions.ts';
import { exposureEnv } from './rest.ts';

const loopbackPort = 3001;
const metaRelay = '127.0.0.1:8080';
const snippetsPath = '/app/snippets';
const functionsPath = '/app/edge-functions';
const healthScript = `fetch('http://127.0.0.1:${loopbackPort}/api/platform/profile').then(({ ok }) => process.exit(ok ? 0 : 1))`;

/** Studio has no login, so only its guard can reach it. The gateway asks for the password. */
export function studio(project: Project): Part {
  const { names, database, components, adopted } = project;
  const { volume } = components.studio;
  const { claim = names.of('studio'), subPath } = adopted?.volumes.studio ?? {};
  const sources = functionSources(project, functionsPath);
  const container = mainContainer(project, 'studio', {
    memory: '256Mi',
    securityContext: imageUser(),
    ...probes({ exec: { command: ['node', '-e', healthScript] } }),
    volumeMounts: [
      { name: 'data', mountPath: snippetsPath, subPath },
      // Studio fails to list the functions if their folder is missing, as it would be while there are none.
      { name: 'functions', mountPath: functionsPath },
      ...sources.mounts,
    ],
    env: {
      // Built with Next.js, Studio reads the first. Built with Nitro, it reads the other two.
      HOSTNAME: '127.0.0.1',
      HOST: '127.0.0.1',
      NITRO_HOST: '127.0.0.1',
      PORT: loopbackPort,
      STUDIO_PG_META_URL: `http://${metaRelay}`,
      PG_META_CRYPTO_KEY: key(project, 'meta-crypto-key'),
      // Studio pastes the host and the password into a URL as they are.
      POSTGRES_HOST: urlHost(database),
      POSTGRES_PORT: database.port,
      POSTGRES_DB: database.name,
      POSTGRES_USER_READ_WRITE: database.owner,
      POSTGRES_PASSWORD: key(project, 'postgres-password-encoded'),
      ...exposureEnv(project),
      DEFAULT_ORGANIZATION_NAME: names.project,
      DEFAULT_PROJECT_NAME: names.project,
      SUPABASE_URL: gatewayUrl(project),
      SUPABASE_PUBLIC_URL: project.apiUrl,
      SUPABASE_ANON_KEY: key(project, 'anon-key'),
      SUPABASE_SERVICE_KEY: key(project, 'service-role-key'),
      SUPABASE_PUBLISHABLE_KEY: asymmetricKey(project, 'publishable-key'),
      SUPABASE_SECRET_KEY: asymmetricKey(project, 'secret-key'),
      AUTH_JWT_SECRET: key(project, 'jwt-secret'),
      ENABLED_FEATURES_LOGS_ALL: false,
      SNIPPETS_MANAGEMENT_FOLDER: snippetsPath,
      EDGE_FUNCTIONS_MANAGEMENT_FOLDER: functionsPath,
    },
  });
  const { sidecar, secretFiles } = guard(project, ports.studio, {
    guarded: `127.0.0.1:${loopbackPort}`,
    relay: { listen: metaRelay, to: upstreamAddress(project, 'meta') },
  });
  return {
    containers: [container, sidecar],
    volumes: [
      { name: 'functions', emptyDir: {} },
      // A ConfigMap that does not exist has no mounts, and must not keep Studio from starting.
      ...sources.volumes.filter(({ name }) => sources.mounts.some((mount) => mount.name === name)),
    ],
    ports: { http: ports.studio },
    secretFiles,
    claim: { name: claim, size: volume?.size ?? '1Gi', storageClassName: volume?.storageClassName },
  };
}
