import { chownSync } from 'node:fs';
import { join } from 'node:path';
import {
  makePrivateFolder,
  onFreePort,
  randomToken,
  startServerProcess,
  writePrivateFile,
} from '@trimtab/test-kit/servers';
import { execa } from 'execa';

export interface PostgresOptions {
  /** Default `postgres`. */
  superuser?: string;
  /** The folder of another version's programs. Default: those on the PATH. */
  programs?: string;
  /** Server settings, such as `{ wal_level: 'logical' }`. */
  settings?: Record<string, string>;
  /** A certificate and its key, in PEM. The server then refuses every connection that does not use TLS. */
  tls?: { cert: string; key: string };
}

export interface Postgres {
  host: string;
  port: number;
  user: string;
  password: string;
  /** Logs in as the superuser, to the database `postgres`. */
  url: string;
  /** Runs SQL with psql as the superuser, and returns the rows, with `|` between columns. */
  psql: (sql: string, database?: string) => Promise<string>;
  stop: () => Promise<void>;
}

const nobody = 65534;
/** Postgres refuses to run as root. As nobody it still has to reach a toolchain in root's home folder. */
const asNobody = [
  `--reuid=${nobody}`,
  `--regid=${nobody}`,
  '--clear-groups',
  '--securebits=+no_setuid_fixup',
  '--inh-caps=+dac_override',
  '--ambient-caps=+dac_override',
];

/** Starts a new PostgreSQL in `folder`. Every login needs a password, and nothing waits for the disk. */
export async function startPostgres(folder: string, options: PostgresOptions = {}): Promise<Postgres> {
  const { superuser: user = 'postgres', programs = '', settings = {}, tls } = options;
  const [host, password, isRoot] = ['127.0.0.1', randomToken(), process.getuid?.() === 0];
  const data = makePrivateFolder(join(folder, 'data'));
  if (isRoot) chownSync(data, nobody, nobody);

  const passwordFile = writePrivateFile(join(folder, 'password'), password);
  const initdb = [`--pgdata=${data}`, `--username=${user}`, `--pwfile=${passwordFile}`, '--auth=scram-sha-256'];
  initdb.push('--encoding=UTF8', '--no-locale', '--no-sync');
  await (isRoot
    ? execa('setpriv', [...asNobody, join(programs, 'initdb'), ...initdb])
    : execa(join(programs, 'initdb'), initdb));

  if (tls) {
    // Postgres looks for these names in its data folder.
    const files = {
      'server.crt': tls.cert,
      'server.key': tls.key,
      'pg_hba.conf': 'hostssl all all all scram-sha-256\n',
    };
    for (const [name, text] of Object.entries(files)) {
      const path = writePrivateFile(join(data, name), text);
      if (isRoot) chownSync(path, nobody, nobody);
    }
  }

  return onFreePort(async ({ port, release }) => {
    const all = {
      listen_addresses: host,
      port,
      unix_socket_directories: '',
      fsync: 'off',
      ssl: tls ? 'on' : 'off',
      ...settings,
    };
    const server = await startServerProcess({
      program: join(programs, 'postgres'),
      args: ['-D', data, ...Object.entries(all).map(([name, value]) => `--${name}=${value}`)],
      privileges: isRoot ? asNobody : [],
      // Unlike SIGKILL, this lets it free its shared memory.
      stopSignal: 'SIGQUIT',
      log: join(folder, 'postgres.log'),
      ready: 'database system is ready to accept connections',
    });
    const env = { PGHOST: host, PGPORT: String(port), PGUSER: user, PGPASSWORD: password };
    return {
      host,
      port,
      user,
      password,
      url: `postgresql://${encodeURIComponent(user)}:${password}@${host}:${port}/postgres`,
      psql: async (sql, database = 'postgres') =>
        (await execa({ env: { ...env, PGDATABASE: database }, input: sql })`psql -XqAt -v ON_ERROR_STOP=1`).stdout,
      stop: () => server.stop().finally(release),
    };
  });
}
