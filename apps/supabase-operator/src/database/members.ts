import type { DatabaseState } from '../api/database-state.ts';
import type { ExternalDatabase } from '../api/external-database.ts';
import { bytesOf } from '../api/fields.ts';
import { bootstrapSql } from '../bootstrap/bootstrap-sql.ts';
import { jwtExpirySeconds } from '../services/auth.ts';
import {
  envVars,
  imageUser,
  key,
  mainContainer,
  scratchMount,
  scriptContainer,
  unprivileged,
  type Env,
} from '../stack/containers.ts';
import { postgresDataPath, postgresPort, rootKeyFile } from '../stack/database-address.ts';
import { databaseCaMounts, libpqTlsEnv } from '../stack/database-tls.ts';
import { serviceHost } from '../stack/layout.ts';
import { dataVolume, memberImage, volumeSize } from '../stack/member-names.ts';
import type { Container, Part, Project, Volume } from '../stack/project.ts';
import { arbitraryUser } from './arbitrary-user.ts';
import { filesPath, marksPath, memberScripts, runBootstrap, sidecarName, type MemberRole } from './member-scripts.ts';

/** A pod's spec and status may name its image otherwise, after a mirror's webhook or the runtime. */
export const imageAnnotation = 'supacontrol.io/image';

export const slotOf = (member: number): string => `member_${member}`;

export function roleOf({ primary, promoting, restore, closing }: DatabaseState, member: number): MemberRole {
  if (member !== primary) return 'replica';
  if (restore?.completed === false) return 'restoring';
  if (closing) return 'closing';
  return promoting === undefined ? 'primary' : 'fenced';
}

/** What may change while a member runs. No change here restarts one. */
export function databaseFiles(project: Project): Record<string, string> {
  const { removedNumbers = [], systemIdentifier = '' } = project.state;
  return {
    'bootstrap.sql': bootstrapSql,
    ...memberScripts,
    'jwt-exp': String(jwtExpirySeconds(project)),
    'system-identifier': systemIdentifier,
    'spare-slots': removedNumbers.map(slotOf).join(' '),
    'volume-bytes': String(project.primaryBytes),
    // A dead replica's slot holds back at most this much.
    'wal-keep-mb': String(Math.ceil(Math.min(4096, project.primaryBytes / 4 / 2 ** 20))),
  };
}

const marksFolder = 'member-marks';
const filesMount = { name: 'files', mountPath: filesPath };
const file = ({ names }: Project, name: string): Env[string] => ({
  configMapKeyRef: { name: names.of('database-files'), key: name },
});

function bootstrapping(project: Project, container: Container, login: Env): Container {
  const own = {
    PGCLIENTENCODING: 'UTF8',
    ROLE_PASSWORD: key(project, 'postgres-password'),
    JWT_EXP: file(project, 'jwt-exp'),
  };
  return {
    ...container,
    env: envVars(project, { ...login, ...own }),
    securityContext: unprivileged(65534),
    volumeMounts: [scratchMount, filesMount, ...databaseCaMounts(project)],
  };
}

/** Vault's root key. A volume over the whole folder would hide the image's own files there. */
function rootKey(
  { names, adopted }: Project,
  member: number,
): { volume: Volume; mountPath: string; subPath: string | undefined }[] {
  const old = adopted?.volumes.databaseConfig;
  if (old) {
    const volume = { name: 'root-key', persistentVolumeClaim: { claimName: old.claim } };
    return member === 0 ? [{ volume, mountPath: '/etc/postgresql-custom', subPath: old.subPath }] : [];
  }
  const secret = { secretName: names.keysSecret, items: [{ key: 'vault-root-key', path: 'key' }] };
  return [{ volume: { name: 'root-key', secret }, mountPath: rootKeyFile, subPath: 'key' }];
}

const check = (script: string): NonNullable<Container['readinessProbe']> => ({
  exec: { command: ['sh', '-c', script] },
  timeoutSeconds: 10,
});
const accepts = 'pg_isready -q -U postgres -h 127.0.0.1';

/** Start-up ends once the sidecar is done. Nothing probes liveness: ending a slow or recovering Postgres does harm. */
const serverProbes: Partial<Container> = {
  startupProbe: {
    ...check(`test -e /tmp/ready && ${accepts} && rm -f ${marksPath}/never-served`),
    periodSeconds: 2,
    failureThreshold: 302_400,
  },
  readinessProbe: { ...check(accepts), periodSeconds: 10 },
};

const serverSettings = [
  'config_file=/etc/postgresql/postgresql.conf',
  'log_min_messages=fatal',
  // Enough for every replica beside Realtime's, so that adding one needs no restart.
  'max_replication_slots=24',
  'max_wal_senders=24',
];

const roleSettings: Partial<Record<MemberRole, string[]>> = {
  // pg_cron would write to half-filled tables. With nobody to stream to, loaded rows need not go through the WAL.
  restoring: ['cron.launch_active_jobs=off', 'wal_level=minimal', 'max_wal_senders=0', 'archive_mode=off'],
  closing: ['cron.launch_active_jobs=off'],
};

/**
 * Postgres, and beside it the sidecar. A primary's sidecar runs the bootstrap at each start of the pod. So the roles
 * always end up with the Secret's password, whichever one they had, and the pod is ready only then.
 */
export function memberPart(project: Project, member: number): Part {
  const { names, state, components, adopted } = project;
  const [role, image, data, keyMounts] = [
    roleOf(state, member),
    memberImage(state, member),
    dataVolume(project, member),
    rootKey(project, member),
  ];
  const isOutgrown = project.primaryBytes > bytesOf(volumeSize(project));
  const replication = role === 'replica' && {
    SYSTEM_IDENTIFIER: state.systemIdentifier,
    PRIMARY: [
      `host=${serviceHost(names, 'db')} user=supabase_replication_admin application_name=${slotOf(member)} connect_timeout=5`,
      // A sender that is stuck writing to a frozen replica cannot be ended, and the checkpoint that frees WAL waits for it.
      'options=-ctcp_user_timeout=20000',
    ].join(' '),
    SLOT: slotOf(member),
    ROLE_PASSWORD: key(project, 'postgres-password'),
  };
  const anyUser = project.openshift
    ? arbitraryUser(image, data.subPath ? [data.subPath, marksFolder] : ['.'])
    : undefined;
  const server = mainContainer(project, 'database', {
    image,
    command: ['sh', `${filesPath}/server.sh`],
    args: ['postgres', ...[...serverSettings, ...(roleSettings[role] ?? [])].flatMap((setting) => ['-c', setting])],
    memory: '256Mi',
    // The image starts as root, takes over its data folder, and becomes a user whose id differs between its versions.
    securityContext: imageUser('CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID'),
    ...(role !== 'fenced' && serverProbes),
    volumeMounts: [
      { name: 'data', mountPath: postgresDataPath, subPath: data.subPath },
      ...(data.subPath ? [{ name: 'data', mountPath: marksPath, subPath: marksFolder }] : []),
      { name: 'shared-memory', mountPath: '/dev/shm' },
      filesMount,
      ...keyMounts.map(({ mountPath, subPath }) => ({ name: 'root-key', mountPath, subPath })),
      ...(anyUser?.mounts ?? []),
    ],
    env: {
      // The image's first start pastes this into SQL, so it gets a plain one, which the bootstrap replaces.
      POSTGRES_PASSWORD: key(project, 'initdb-password'),
      POSTGRES_DB: 'postgres',
      PGDATABASE: 'postgres',
      POSTGRES_HOST: '/var/run/postgresql',
      POSTGRES_PORT: postgresPort,
      PGPORT: postgresPort,
      ROLE: role,
      WAL_KEEP_MB: file(project, 'wal-keep-mb'),
      SHARES_ROOT_KEY: member === 0 && adopted?.volumes.databaseConfig ? 'yes' : undefined,
      // A primary learns it after its first start, which must not restart it.
      SYSTEM_IDENTIFIER: file(project, 'system-identifier'),
      ...replication,
    },
  });
  const login = {
    ROLE: role,
    PGHOST: '127.0.0.1',
    PGPORT: postgresPort,
    PGUSER: 'supabase_admin',
    PGDATABASE: 'postgres',
    ...replication,
  };
  const sidecar =
    role !== 'fenced' &&
    bootstrapping(project, scriptContainer(sidecarName, image, `. ${filesPath}/${sidecarName}.sh`), login);
  return {
    initContainers: anyUser && [anyUser.initContainer],
    containers: sidecar ? [server, sidecar] : [server],
    volumes: [
      ...keyMounts.map(({ volume }) => volume),
      { name: 'shared-memory', emptyDir: { medium: 'Memory' } },
      ...(anyUser?.volumes ?? []),
    ],
    ports: { postgres: postgresPort },
    files: databaseFiles(project),
    claim: {
      name: data.claim,
      size: isOutgrown ? project.primaryBytes : volumeSize(project),
      storageClassName: components.database.volume?.storageClassName,
    },
  };
}

/** The same bootstrap, for a Job that logs in to the user's own server. */
export function externalBootstrap(project: Project, external: ExternalDatabase): Part {
  const { host, port, name } = project.database;
  // What it prints is what the server cannot do, which the operator reads from the pod's status.
  const script = `exec ${runBootstrap} >/dev/termination-log`;
  const container = bootstrapping(project, scriptContainer('bootstrap', project.state.image, script), {
    PGHOST: host,
    PGPORT: port,
    PGDATABASE: name,
    ...libpqTlsEnv(project),
    PGCONNECT_TIMEOUT: 20,
    PGUSER: external.username,
    PGPASSWORD: external.passwordSecretRef,
    EXTERNAL_PROJECT: project.names.project,
  });
  return { containers: [container], ports: {}, files: databaseFiles(project) };
}
