import type { Components } from '../api/components.ts';
import type { Adopted, VolumeSource } from '../api/instance-record.ts';
import type { KeyName, Keys } from '../api/key-names.ts';
import { postgresDataPath } from '../stack/database-address.ts';
import type { LiveContainer } from './release.ts';

/** The variables in which the chart's versions hand each key to a container. */
const keyVariables: Partial<Record<KeyName, string[]>> = {
  'postgres-password': ['POSTGRES_PASSWORD', 'DB_PASSWORD', 'PG_META_DB_PASSWORD'],
  'jwt-secret': ['GOTRUE_JWT_SECRET', 'JWT_SECRET', 'AUTH_JWT_SECRET', 'API_JWT_SECRET'],
  'anon-key': ['SUPABASE_ANON_KEY', 'ANON_KEY'],
  'service-role-key': ['SUPABASE_SERVICE_KEY', 'SERVICE_KEY', 'SUPABASE_SERVICE_ROLE_KEY'],
  'publishable-key': ['SUPABASE_PUBLISHABLE_KEY'],
  'secret-key': ['SUPABASE_SECRET_KEY'],
  'dashboard-username': ['DASHBOARD_USERNAME'],
  'dashboard-password': ['DASHBOARD_PASSWORD'],
  'secret-key-base': ['SECRET_KEY_BASE'],
  'realtime-encryption-key': ['DB_ENC_KEY'],
  'meta-crypto-key': ['CRYPTO_KEY', 'PG_META_CRYPTO_KEY'],
  's3-access-key-id': ['S3_PROTOCOL_ACCESS_KEY_ID'],
  's3-secret-access-key': ['S3_PROTOCOL_ACCESS_KEY_SECRET'],
};

export interface Survey {
  keys: Partial<Keys>;
  adopted: Adopted;
  /** Why taking the release over would lose something. */
  obstacles: string[];
}

function volumeAt(live: LiveContainer | undefined, path: string): VolumeSource | undefined {
  const mount = live?.container.volumeMounts?.find(({ mountPath }) => mountPath.replace(/\/$/, '') === path);
  const claim = live?.pod.volumes?.find(({ name }) => name === mount?.name)?.persistentVolumeClaim?.claimName;
  return claim === undefined ? undefined : { claim, subPath: mount?.subPath };
}

function signingKeyIn(jwtKeys = '[]'): string | undefined {
  const key = (JSON.parse(jwtKeys) as { kty: string; d?: string }[]).find(({ kty, d }) => kty === 'EC' && d);
  return key && JSON.stringify(key);
}

/** Without these, sign-up could open, or schemas vanish from the API, only because the operator took over. */
function settingsIn(read: (name: string) => string | undefined): Adopted['settings'] {
  const flag = (name: string): boolean | undefined => (read(name) === undefined ? undefined : read(name) === 'true');
  const list = (name: string): string[] | undefined => read(name)?.split(/\s*,\s*/);
  return {
    auth: {
      siteUrl: read('GOTRUE_SITE_URL'),
      redirectUrls: list('GOTRUE_URI_ALLOW_LIST'),
      disableSignup: flag('GOTRUE_DISABLE_SIGNUP'),
      autoConfirm: flag('GOTRUE_MAILER_AUTOCONFIRM'),
      jwtExpirySeconds: Number(read('GOTRUE_JWT_EXP')) || undefined,
    },
    rest: { schemas: list('PGRST_DB_SCHEMAS'), maxRows: Number(read('PGRST_DB_MAX_ROWS')) || 2 ** 31 - 1 },
    functions: { verifyJwt: flag('VERIFY_JWT') },
  };
}

/** What a release's containers show of its keys, data and settings. */
export function survey(release: string, containers: LiveContainer[], components: Components): Survey {
  const having = (name: string): LiveContainer | undefined => containers.find(({ env }) => env[name]);
  const read = (name: string): string | undefined => having(name)?.env[name];
  const anywhereAt = (path: string): VolumeSource | undefined =>
    containers.map((one) => volumeAt(one, path)).find(Boolean);
  const postgres =
    containers.find((one) => volumeAt(one, postgresDataPath)) ??
    containers.find(({ env }) => env.POSTGRES_HOST?.startsWith('/'));
  // imgproxy mounts an empty claim of its own at the same path as Storage.
  const storage = having('STORAGE_BACKEND');
  const volumes = {
    database: volumeAt(postgres, postgresDataPath),
    databaseConfig: volumeAt(postgres, '/etc/postgresql-custom'),
    storage: volumeAt(storage, storage?.env.FILE_STORAGE_BACKEND_PATH ?? '/var/lib/storage'),
    studio: anywhereAt('/app/snippets'),
    functions: anywhereAt('/home/deno/functions'),
  };
  const found = Object.entries(keyVariables).map(([key, names]) => [key, names.map(read).find(Boolean)]);
  const all = [...found, ['signing-key', signingKeyIn(read('GOTRUE_JWT_KEYS'))]].filter(([, value]) => value);
  const keys = { 'realtime-encryption-key': 'supabaserealtime', ...Object.fromEntries(all) } as Partial<Keys>;

  const backend = storage?.env.STORAGE_BACKEND;
  const hazards: [present: unknown, obstacle: string][] = [
    [postgres && !volumes.database, 'its database is in no PersistentVolumeClaim, and would be lost with its pod'],
    [postgres && (postgres.env.POSTGRES_DB ?? 'postgres') !== 'postgres', 'its database is not named postgres'],
    [postgres && components.database.external, 'it runs a database of its own, but spec.database.external is set'],
    [!postgres && !components.database.external, 'it runs no database, so spec.database.external must name the server'],
    [
      backend === 'file' && !volumes.storage,
      "Storage's files are in no PersistentVolumeClaim, and would be lost with its pod",
    ],
    [backend === 's3' && !components.storage.s3, "Storage's files are on S3, so spec.storage.s3 must name the bucket"],
    ...(['postgres-password', 'jwt-secret'] as const).map((key): [boolean, string] => [
      !keys[key],
      `no container has its ${key}`,
    ]),
  ];
  const folderNames = ['TENANT_ID', 'GLOBAL_S3_BUCKET', 'REGION'].flatMap((name): [string, string][] =>
    storage?.env[name] ? [[name, storage.env[name]]] : [],
  );
  return {
    keys,
    adopted: {
      release,
      postgresImage: postgres?.container.image,
      volumes,
      storageEnv: Object.fromEntries(folderNames),
      settings: settingsIn(read),
    },
    obstacles: hazards.filter(([present]) => present).map(([, obstacle]) => obstacle),
  };
}
