import { around, databaseUrl, gatewayUrl, imageUser, key, mainContainer, newKey, probes } from '../stack/containers.ts';
import { ports, type Part, type Project, type Volume } from '../stack/project.ts';
import { functionsRouter } from './functions-router.ts';

const root = '/home/deno/functions';

export function functions(project: Project): Part {
  const { asymmetric, referenced, adopted } = project;
  const { sources = [], verifyJwt = true } = project.components.functions;
  const volumes = sources.map(({ configMapRef }, index): Volume => ({
    name: `source-${index}`,
    configMap: configMapRef,
  }));
  // Mounted whole, a ConfigMap is a folder of links, whose targets lie outside the function's folder.
  const sourceMounts = sources.flatMap(({ name, configMapRef }, index) =>
    Object.keys(referenced.ConfigMap.get(configMapRef.name) ?? {}).map((file) => ({
      name: `source-${index}`,
      mountPath: `${root}/${name}/${file}`,
      subPath: file,
    })),
  );
  const old = adopted?.volumes.functions;
  const asDefault = (value: string): string => `{"default":"${value}"}`;
  const container = mainContainer(project, 'functions', {
    args: ['start', '--user-worker-request-idle-timeout', '150000', '--main-service', `${root}/main`],
    memory: '128Mi',
    securityContext: imageUser(),
    ...probes({ tcpSocket: { port: ports.functions } }),
    volumeMounts: [
      ...(old ? [{ name: 'data', mountPath: root, subPath: old.subPath }] : []),
      { name: 'files', mountPath: `${root}/main/index.ts`, subPath: 'index.ts' },
      ...sourceMounts,
    ],
    env: {
      VERIFY_JWT: verifyJwt,
      JWT_SECRET: key(project, 'jwt-secret'),
      SUPABASE_JWKS: newKey(project, 'jwt-jwks'),
      SUPABASE_URL: gatewayUrl(project),
      SUPABASE_PUBLIC_URL: project.apiUrl,
      SUPABASE_ANON_KEY: key(project, 'anon-key'),
      SUPABASE_SERVICE_ROLE_KEY: key(project, 'service-role-key'),
      SUPABASE_PUBLISHABLE_KEYS: asymmetric ? around('publishable-key', asDefault) : undefined,
      SUPABASE_SECRET_KEYS: asymmetric ? around('secret-key', asDefault) : undefined,
      SUPABASE_DB_URL: databaseUrl(project, project.database.owner),
    },
  });
  return {
    containers: [container],
    volumes,
    ports: { http: ports.functions },
    files: { 'index.ts': functionsRouter },
    claim: old && { name: old.claim, size: '1Gi' },
  };
}
