import { hash } from 'node:crypto';

export const serverPort = 9000;

/** How a project's pods reach an archive through its repository server. */
export interface Access {
  host: string;
  port: number;
  /** The archive's folder in its volume or bucket. */
  root: string;
  /** Opens this one server. */
  key: string;
  passphrase: string | undefined;
}

/** A key may be any text, and a digest is safe in a configuration file. */
export const passphraseOf = (encryptionKey: string): string => hash('sha256', encryptionKey);

const region = 'us-east-1';

/** `scratch` is a folder that pgBackRest may write to. */
export function pgbackrestConf(
  { host, port, root, key, passphrase }: Access,
  retentionDays = 1,
  scratch = '/tmp',
): string {
  const repository = {
    type: 's3',
    's3-endpoint': `http://${host}:${port}`,
    's3-uri-style': 'path',
    's3-bucket': 'archive',
    's3-region': region,
    's3-key': 'archive',
    's3-key-secret': key,
    path: `/${root}/postgres`,
    ...(passphrase !== undefined && { 'cipher-type': 'aes-256-cbc', 'cipher-pass': passphrase }),
    // Small files are stored together, and of a large one only the blocks that have changed.
    bundle: 'y',
    block: 'y',
    // By default each of Postgres' hundreds of small catalog files has blocks too, and costs a restore two requests.
    'block-size-map': '1MiB=32KiB',
    'retention-full-type': 'time',
    'retention-full': retentionDays,
  };
  return `[global]
${Object.entries(repository)
  .map(([name, value]) => `repo1-${name}=${value}`)
  .join('\n')}
compress-type=zst
compress-level=1
start-fast=y
archive-mode-check=n
io-timeout=20
log-level-console=off
log-level-stderr=warn
log-level-file=off
lock-path=${scratch}/pgbackrest
spool-path=${scratch}/pgbackrest

[global:backup]
process-max=2

[global:restore]
process-max=2

[global:archive-get]
process-max=2

[db]
pg1-user=supabase_admin
`;
}

/** The Secret in a project's namespace: files for its members, and variables for restic. */
export function accessSecret(
  access: Access,
  { enabled = false, retentionDays = 1, maxQueueBytes = 0 } = {},
): Record<string, string> {
  const { host, port, root, key, passphrase } = access;
  return {
    'pgbackrest.conf': pgbackrestConf(access, retentionDays),
    'archive.json': JSON.stringify({ host, port, key, enabled, maxQueueBytes }),
    ARCHIVE: root,
    RESTIC_REPOSITORY: `s3:http://${host}:${port}/archive/${root}/files`,
    // restic always encrypts. With no key, the password is one that everybody knows.
    RESTIC_PASSWORD: passphrase ?? 'unencrypted',
    AWS_ACCESS_KEY_ID: 'archive',
    AWS_SECRET_ACCESS_KEY: key,
    AWS_DEFAULT_REGION: region,
  };
}
