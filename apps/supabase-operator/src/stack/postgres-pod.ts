// A pod of Postgres' image on a member's volume: a member itself, or a Job that fills the volume.
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { imageUser, scratchMount, scriptContainer, shellCommand, unprivileged } from './containers.ts';
import { postgresDataPath, postgresPort, rootKeyFile } from './database-address.ts';
import { memberNames } from './member-names.ts';
import { podFile } from './pod-files.ts';
import { admissible } from './pod-template.ts';
import type { Container, PodSpec, Volume } from './project.ts';

type Mounts = NonNullable<Container['volumeMounts']>;

export const memberFilesPath = '/etc/member';
export const ownerFiles = { 'as_data_owner.py': podFile(import.meta, 'as_data_owner.py') };

const nameArbitraryUser = podFile(import.meta, 'name-arbitrary-user.sh');
const socketFolder = '/var/run/postgresql';
const marksFolder = 'member-marks';

export interface PostgresPod {
  image: string;
  claim: string;
  subPath?: string | undefined;
  /** The member whose volume it is. Default 0. */
  number?: number;
  /** It runs as the data's owner. */
  command: string[];
  env?: NonNullable<Container['env']>;
  volumes?: Volume[];
  volumeMounts?: Mounts;
}

export function copyTools(image: string): Container {
  return {
    name: 'tools',
    image,
    command: ['cp', '-Rf', '/opt/database-tools/.', '/tools'],
    resources: { requests: { cpu: '5m', memory: '8Mi' }, limits: { memory: '128Mi' } },
    securityContext: unprivileged(65534),
    volumeMounts: [{ name: 'tools', mountPath: '/tools' }],
  };
}

/**
 * Postgres' image expects to start as root and to hand its folders to its own user. On OpenShift a pod starts as a user
 * that the image does not know, so this gives that user a name and folders.
 */
function prepareArbitraryUser({ image, subPath }: PostgresPod): Container {
  return {
    ...scriptContainer('check-volume', image, nameArbitraryUser),
    command: shellCommand(nameArbitraryUser, ...(subPath ? [subPath, marksFolder] : ['.'])),
    securityContext: { ...imageUser(), readOnlyRootFilesystem: true },
    volumeMounts: [scratchMount, { name: 'data', mountPath: '/volume' }],
  };
}

/** Vault's root key. A volume over the whole folder would hide the image's own files there. */
function rootKey(spec: DatabaseSpec, number: number): { volumes: Volume[]; mounts: Mounts; isShared?: boolean } {
  const [name, adopted] = ['root-key', spec.adoptedVolumes?.databaseConfig];
  if (!adopted) {
    const secret = { secretName: memberNames(spec).of('db-member'), items: [{ key: 'vault-root-key', path: 'key' }] };
    return { volumes: [{ name, secret }], mounts: [{ name, mountPath: rootKeyFile, subPath: 'key' }] };
  }
  if (number !== 0) return { volumes: [], mounts: [] };
  return {
    volumes: [{ name, persistentVolumeClaim: { claimName: adopted.claim } }],
    mounts: [{ name, mountPath: '/etc/postgresql-custom', subPath: adopted.subPath }],
    isShared: true,
  };
}

/** The API server stores quantities as text. */
function asText(quantities: Record<string, string | number> | undefined): Record<string, string> | undefined {
  return quantities && Object.fromEntries(Object.entries(quantities).map(([name, value]) => [name, String(value)]));
}

/** Its one container, `database`, has the tools in /tools and the pod files in /etc/member. */
export function postgresPod(spec: DatabaseSpec, pod: PostgresPod): PodSpec {
  const { image, claim, subPath, number = 0, command, env = [], volumes = [], volumeMounts = [] } = pod;
  const { resources = { requests: { cpu: '10m', memory: '256Mi' } }, placement, env: users = [] } = spec.postgres;
  const { openshift } = spec.cluster;
  const key = rootKey(spec, number);
  const own = Object.entries({
    PGDATA: postgresDataPath,
    PGHOST: socketFolder,
    PGPORT: String(postgresPort),
    PGDATABASE: 'postgres',
    POSTGRES_DB: 'postgres',
    POSTGRES_HOST: socketFolder,
    POSTGRES_PORT: String(postgresPort),
    ...(key.isShared && { SHARES_ROOT_KEY: 'yes' }),
  }).map(([name, value]) => ({ name, value }));
  const container: Container = {
    name: 'database',
    image,
    command: ['/tools/bin/python3', `${memberFilesPath}/as_data_owner.py`, ...command],
    env: [...new Map([...own, ...env, ...users].map((variable) => [variable.name, variable])).values()],
    resources: { requests: asText(resources.requests), limits: asText(resources.limits) },
    securityContext: imageUser('CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID'),
    volumeMounts: [
      scratchMount,
      { name: 'data', mountPath: postgresDataPath, subPath },
      ...(subPath ? [{ name: 'data', mountPath: '/var/lib/member', subPath: marksFolder }] : []),
      { name: 'shared-memory', mountPath: '/dev/shm' },
      { name: 'socket', mountPath: socketFolder },
      { name: 'tools', mountPath: '/tools', readOnly: true },
      { name: 'files', mountPath: memberFilesPath },
      ...key.mounts,
      ...(openshift ? [{ name: scratchMount.name, mountPath: '/etc/passwd', subPath: 'passwd', readOnly: true }] : []),
      ...volumeMounts,
    ],
  };
  return admissible(spec.cluster, {
    ...(placement as Partial<PodSpec> | undefined),
    automountServiceAccountToken: false,
    // A Service named `db` would otherwise set DB_PORT to a URL.
    enableServiceLinks: false,
    securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
    initContainers: [copyTools(spec.toolsImage), ...(openshift ? [prepareArbitraryUser(pod)] : [])],
    containers: [container],
    volumes: [
      ...[scratchMount.name, 'socket', 'tools'].map((name) => ({ name, emptyDir: {} })),
      { name: 'data', persistentVolumeClaim: { claimName: claim } },
      { name: 'shared-memory', emptyDir: { medium: 'Memory' } },
      { name: 'files', configMap: { name: memberNames(spec).of('db-member'), defaultMode: 0o755 } },
      ...key.volumes,
      ...volumes,
    ],
  });
}
