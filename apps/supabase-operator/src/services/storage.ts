import { isIPv6 } from 'node:net';
import type { Components } from '../api/components.ts';
import {
  asymmetricKey,
  databaseUrl,
  httpCheck,
  imageUser,
  key,
  mainContainer,
  probes,
  scriptContainer,
  shellCommand,
  unprivileged,
  type Env,
} from '../stack/containers.ts';
import { databaseCaFile, databaseCaMounts, nodePostgresSslMode } from '../stack/database-tls.ts';
import { isEnabled, serviceHost } from '../stack/layout.ts';
import { podFile } from '../stack/pod-files.ts';
import { imageOf, ports, type Container, type Part, type Project, type VolumeRequest } from '../stack/project.ts';

const filesPath = '/var/lib/storage';
const imgproxyPort = 5001;

const startScript = podFile(import.meta, 'start-storage.sh');
const checkVolume = podFile(import.meta, 'check-volume.sh');

/** The parameters of the database's URL, as node-postgres reads them. */
function databaseQuery(project: Project): string {
  const { host } = project.database;
  const caFile = databaseCaFile(project);
  return [
    `sslmode=${nodePostgresSslMode(project)}`,
    ...(caFile ? [`sslrootcert=${caFile}`] : []),
    // Its older versions take the brackets of an IPv6 address for part of a name.
    ...(isIPv6(host) ? [`host=${host}`] : []),
  ].join('&');
}

function s3Env(s3: NonNullable<Components['storage']['s3']>): Env {
  return {
    STORAGE_BACKEND: 's3',
    GLOBAL_S3_BUCKET: s3.bucket,
    GLOBAL_S3_ENDPOINT: s3.endpoint,
    GLOBAL_S3_PROTOCOL: s3.endpoint?.startsWith('http:') ? 'http' : 'https',
    GLOBAL_S3_FORCE_PATH_STYLE: s3.forcePathStyle ?? s3.endpoint !== undefined,
    REGION: s3.region ?? 'us-east-1',
    AWS_ACCESS_KEY_ID: s3.accessKeyIdSecretRef,
    AWS_SECRET_ACCESS_KEY: s3.secretAccessKeySecretRef,
  };
}

/** It reads Storage's files and has no login, so it shares Storage's pod and listens on loopback. */
function imgproxy(project: Project, mounts: NonNullable<Container['volumeMounts']>): Container {
  return mainContainer(project, 'imgproxy', {
    memory: '64Mi',
    securityContext: unprivileged(999),
    ...probes({ exec: { command: ['imgproxy', 'health'] } }),
    volumeMounts: mounts.map((mount) => ({ ...mount, readOnly: true })),
    env: {
      IMGPROXY_BIND: `127.0.0.1:${imgproxyPort}`,
      IMGPROXY_LOCAL_FILESYSTEM_ROOT: '/',
      IMGPROXY_USE_ETAG: true,
      IMGPROXY_AUTO_WEBP: true,
      IMGPROXY_MAX_SRC_RESOLUTION: 16.8,
    },
  });
}

/** Where the files are, unless they are on S3. */
export function filesVolume({ names, components, adopted }: Pick<Project, 'names' | 'components' | 'adopted'>): {
  claim: VolumeRequest;
  subPath: string | undefined;
} {
  const { claim: name = names.of('storage'), subPath } = adopted?.volumes.storage ?? {};
  const { size = '10Gi', storageClassName } = components.storage.volume ?? {};
  return { claim: { name, size, storageClassName }, subPath };
}

export function storage(project: Project): Part {
  const { names, components, adopted } = project;
  const { s3, fileSizeLimitBytes = 50 * 1024 * 1024 } = components.storage;
  const transforms = isEnabled(components, 'imgproxy');
  const { claim, subPath } = filesVolume(project);
  const mounts = s3 ? [] : [{ name: 'data', mountPath: filesPath, subPath }];
  const container = mainContainer(project, 'storage', {
    args: shellCommand(startScript),
    memory: '192Mi',
    securityContext: imageUser(),
    ...probes(httpCheck(ports.storage, '/status')),
    volumeMounts: [...mounts, ...databaseCaMounts(project)],
    env: {
      DATABASE_URL: databaseUrl(project, 'supabase_storage_admin', databaseQuery(project)),
      ANON_KEY: key(project, 'anon-key'),
      SERVICE_KEY: key(project, 'service-role-key'),
      AUTH_JWT_SECRET: key(project, 'jwt-secret'),
      JWT_JWKS: asymmetricKey(project, 'jwt-jwks'),
      POSTGREST_URL: `http://${serviceHost(names, 'rest')}:${ports.rest}`,
      STORAGE_PUBLIC_URL: project.apiUrl,
      REQUEST_ALLOW_X_FORWARDED_PATH: true,
      FILE_SIZE_LIMIT: fileSizeLimitBytes,
      STORAGE_BACKEND: 'file',
      FILE_STORAGE_BACKEND_PATH: filesPath,
      // The first two name the folders that files are in, so they never change.
      TENANT_ID: 'stub',
      GLOBAL_S3_BUCKET: 'stub',
      REGION: 'stub',
      ...adopted?.storageEnv,
      ...(s3 && s3Env(s3)),
      ENABLE_IMAGE_TRANSFORMATION: transforms,
      IMGPROXY_URL: transforms ? `http://127.0.0.1:${imgproxyPort}` : undefined,
      S3_PROTOCOL_ACCESS_KEY_ID: key(project, 's3-access-key-id'),
      S3_PROTOCOL_ACCESS_KEY_SECRET: key(project, 's3-secret-access-key'),
    },
  });
  return {
    containers: transforms ? [container, imgproxy(project, mounts)] : [container],
    initContainers: s3
      ? undefined
      : [
          {
            ...scriptContainer('check-volume', imageOf(project, 'gateway'), checkVolume),
            securityContext: { ...imageUser(), readOnlyRootFilesystem: true },
            volumeMounts: mounts,
          },
        ],
    ports: { http: ports.storage },
    claim: s3 ? undefined : claim,
  };
}
