import {
  asymmetricKey,
  databaseUrl,
  gatewayUrl,
  imageUser,
  key,
  mainContainer,
  probes,
  scriptContainer,
  shellCommand,
  withKey,
} from '../stack/containers.ts';
import { databaseCaFile, databaseCaMounts } from '../stack/database-tls.ts';
import { podFile } from '../stack/pod-files.ts';
import { imageOf, ports, type Container, type Part, type Project, type Volume } from '../stack/project.ts';

const root = '/home/deno/functions';
const gitFolder = '/home/deno/git';
const unpackScript = podFile(import.meta, 'unpack-functions.sh');
const startScript = podFile(import.meta, 'start-functions.sh');
const router = podFile(import.meta, 'functions-router.js');

type Mount = NonNullable<Container['volumeMounts']>[number];

/** Each function's files in a folder of its name, under `folder`. */
export function functionSources(
  { components, referenced }: Project,
  folder: string,
): { volumes: Volume[]; mounts: Mount[] } {
  const { sources = [] } = components.functions;
  return {
    volumes: sources.map(({ configMapRef }, index) => ({ name: `source-${index}`, configMap: configMapRef })),
    // Mounted whole, a ConfigMap is a folder of links, whose targets lie outside the function's folder.
    mounts: sources.flatMap(({ name, configMapRef }, index) =>
      Object.keys(referenced.ConfigMap.get(configMapRef.name) ?? {}).map((file) => ({
        name: `source-${index}`,
        mountPath: `${folder}/${name}/${file}`,
        subPath: file,
      })),
    ),
  };
}

export const functionsPartKey = 'part';

/** The functions from Git are a tree of any depth and size, which no volume of a ConfigMap could hold. */
function functionsFromGit(
  project: Project,
): (Required<Pick<Part, 'volumes'>> & { unpack: Container; mount: Mount }) | undefined {
  if (project.functionSecrets.length === 0) return undefined;
  const [packed, mount] = [
    { name: 'packed', mountPath: '/packed' },
    { name: 'git', mountPath: gitFolder },
  ];
  const sources = project.functionSecrets.map((name, index) => ({
    secret: { name, items: [{ key: functionsPartKey, path: `part-${index}` }] },
  }));
  return {
    volumes: [
      { name: packed.name, projected: { sources } },
      { name: mount.name, emptyDir: {} },
    ],
    unpack: {
      ...scriptContainer('unpack-functions', imageOf(project, 'gateway'), unpackScript),
      command: shellCommand(unpackScript, packed.mountPath, mount.mountPath),
      securityContext: { ...imageUser(), readOnlyRootFilesystem: true },
      volumeMounts: [packed, mount],
    },
    mount,
  };
}

export function functions(project: Project): Part {
  const { asymmetric, adopted } = project;
  const { verifyJwt = true } = project.components.functions;
  const { volumes, mounts } = functionSources(project, root);
  const caFile = databaseCaFile(project);
  const git = functionsFromGit(project);
  const old = adopted?.volumes.functions;
  const asDefault = (value: string): string => `{"default":"${value}"}`;
  const container = mainContainer(project, 'functions', {
    command: shellCommand(startScript),
    args: ['--user-worker-request-idle-timeout', '150000', '--main-service', `${root}/main`],
    memory: '128Mi',
    securityContext: imageUser(),
    ...probes({ tcpSocket: { port: ports.functions } }),
    volumeMounts: [
      ...(old ? [{ name: 'data', mountPath: root, subPath: old.subPath }] : []),
      { name: 'files', mountPath: `${root}/main/index.ts`, subPath: 'index.ts' },
      ...mounts,
      ...(git ? [git.mount] : []),
      ...databaseCaMounts(project),
    ],
    env: {
      FUNCTIONS_FOLDER: root,
      GIT_FUNCTIONS_FOLDER: git?.mount.mountPath,
      VERIFY_JWT: verifyJwt,
      JWT_SECRET: key(project, 'jwt-secret'),
      SUPABASE_JWKS: asymmetricKey(project, 'jwt-jwks'),
      SUPABASE_URL: gatewayUrl(project),
      SUPABASE_PUBLIC_URL: project.apiUrl,
      SUPABASE_ANON_KEY: key(project, 'anon-key'),
      SUPABASE_SERVICE_ROLE_KEY: key(project, 'service-role-key'),
      SUPABASE_PUBLISHABLE_KEYS: asymmetric ? withKey('publishable-key', asDefault) : undefined,
      SUPABASE_SECRET_KEYS: asymmetric ? withKey('secret-key', asDefault) : undefined,
      SUPABASE_DB_URL: databaseUrl(project, project.database.owner),
      // The runtime has no variable that adds a CA. It reads the system's from this file, beside the public ones that it brings.
      SSL_CERT_FILE: caFile,
      DENO_TLS_CA_STORE: caFile && 'mozilla,system',
    },
  });
  return {
    containers: [container],
    initContainers: git && [git.unpack],
    volumes: [...volumes, ...(git?.volumes ?? [])],
    ports: { http: ports.functions },
    files: { 'index.ts': router },
    claim: old && { name: old.claim, size: '1Gi' },
  };
}
