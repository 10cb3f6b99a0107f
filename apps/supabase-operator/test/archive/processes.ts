import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { databaseTools, eventually, reservePort, startServerProcess, tempFolder } from '@trimtab/testbed';
import { accessSecret, pgbackrestConf, type Access } from '../../src/archive/access.ts';
import { catalogSchema } from '../../src/archive/catalog.ts';
import { archiveParameters } from '../../src/archive/member.ts';
import { archiveFiles, recoveryFiles, serverFiles } from '../../src/archive/programs.ts';
import { stretchesOf, type Route } from '../../src/archive/windows.ts';

export const scratch = tempFolder('archive');
const programs = join(scratch.path, 'programs');
const running: (() => unknown)[] = [];
let tools: string;
let folders = 0;

beforeAll(async () => {
  tools = await databaseTools();
  const files = Object.entries({ ...archiveFiles, ...serverFiles, ...recoveryFiles });
  scratch.write(Object.fromEntries(files.map(([name, text]) => [`programs/${name}`, text])));
}, 600_000);
afterAll(async () => {
  for (const stop of running.reverse()) await stop();
  scratch.remove();
});

/** Postgres and pgBackRest refuse to run as root. As nobody they still have to reach the toolchain. */
const privileges =
  process.getuid?.() === 0
    ? [
        ...['--reuid=65534', '--regid=65534', '--clear-groups', '--securebits=+no_setuid_fixup'],
        ...['--inh-caps=+dac_override', '--ambient-caps=+dac_override'],
      ]
    : [];

export async function run(command: string[], env: object = {}) {
  const options = { env: { PATH: process.env.PATH, ...env }, cwd: scratch.path };
  return (await promisify(execFile)('setpriv', [...privileges, '--', ...command], options)).stdout.trim();
}

async function newFolder() {
  const folder = join(scratch.path, String((folders += 1)));
  await run(['mkdir', folder]);
  return folder;
}

async function freePort() {
  const { port, release } = await reservePort();
  running.push(release);
  return port;
}

async function start(folder: string, [program, ...args]: string[], options: object) {
  const log = join(folder, `${args.length}.log`);
  const server = await startServerProcess({ program: program!, args, log, privileges, ...options });
  running.push(server.stop);
  return server;
}

async function get(port: number, path: string, key: string) {
  const headers = { 'X-Archive-Key': key, connection: 'close' };
  const answer = JSON.parse(await (await fetch(`http://127.0.0.1:${port}${path}`, { headers })).text());
  if ('error' in answer) throw new Error(answer.error);
  return answer;
}

/** An S3 of another make, which checks signatures. Its files are in `folder`. */
export async function startBucket() {
  const [home, port] = [await newFolder(), await freePort()];
  const folder = join(home, 'buckets/backups');
  await run(['mkdir', '-p', folder]);
  const flags = ['--addr', `127.0.0.1:${port}`, '--auth-key', 'test,only-for-tests'];
  const server = await start(home, ['rclone', 'serve', 's3', join(home, 'buckets'), '--config=', ...flags], {
    ready: 'Starting s3 server',
  });
  const credentials = { accessKeyId: 'test', secretAccessKey: 'only-for-tests' };
  return {
    folder,
    server,
    bucket: { endpoint: `http://127.0.0.1:${port}`, name: 'backups', region: 'x', ...credentials },
  };
}

export type Repository = Awaited<ReturnType<typeof startRepository>>;

/** A repository server, on a new folder unless it is given one or a bucket. */
export async function startRepository(
  options: { root?: string; passphrase?: string; readOnly?: boolean; folder?: string; bucket?: object } = {},
) {
  const { root = 'archives/shop/one', passphrase, readOnly = false, bucket, folder = await newFolder() } = options;
  const [home, port] = [await newFolder(), await freePort()];
  const access: Access = { host: '127.0.0.1', port, root, key: randomUUID(), passphrase };
  const settings = { root, port, readOnly, key: access.key, operatorKey: 'operator', folder, bucket };
  writeFileSync(join(home, 'server.json'), JSON.stringify(settings));
  writeFileSync(join(home, 'pgbackrest.conf'), pgbackrestConf(access, 1, home));
  writeFileSync(join(home, 'project'), `the keys of ${root}`);
  const ask = (path: string, key = 'operator') => get(port, path, key);
  const launch = () =>
    start(home, [`${tools}/bin/python3`, join(programs, 'repository_server.py')], {
      env: { ARCHIVE_SETTINGS: home, LISTEN_ADDRESS: '127.0.0.1' },
      ready: () => expect(ask('/catalog', '')).rejects.toThrow('new settings'),
    });
  let server = await launch();
  const catalog = async (path = '/catalog/fresh') => catalogSchema.parse(await ask(path));
  return {
    access,
    folder,
    ask,
    catalog,
    stretches: async () => stretchesOf(await catalog()),
    peakBytes: () => 1024 * Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))![1]),
    kill: () => server.stop(),
    restart: async () => void (server = await launch()),
  };
}

/** Writes what the Secret would hold, as the kubelet does. */
function mount(home: string, { access }: Repository, policy: { enabled?: boolean; maxQueueBytes?: number } = {}) {
  const secret = accessSecret(access, { enabled: true, maxQueueBytes: 2 ** 30, ...policy });
  writeFileSync(join(home, 'archive.json'), secret['archive.json']!);
  writeFileSync(join(home, 'pgbackrest.conf'), pgbackrestConf(access, 1, home));
  return { ARCHIVE_SETTINGS: home, TMPDIR: home, PGDATA: join(home, 'data') };
}

export type Member = Awaited<ReturnType<typeof startMember>>;

/** Postgres and the archiver, on the data in `home`, or else on new data. */
export async function startMember(repository: Repository, home?: string) {
  home ??= await newFolder();
  const archiverPort = await freePort();
  const env = { ...mount(home, repository), PGHOST: home, PGUSER: 'supabase_admin', PGDATABASE: 'postgres' };
  if (!existsSync(env.PGDATA)) await run(['initdb', '--username=supabase_admin', '--no-sync', '--no-locale'], env);
  const settings = {
    ...archiveParameters(programs, tools),
    archive_timeout: 0,
    listen_addresses: '',
    unix_socket_directories: home,
    fsync: 'off',
    shared_buffers: '16MB',
    wal_keep_size: '256MB',
  };
  const sql = (...statements: string[]) =>
    run(['psql', '-XqAt', '-v', 'ON_ERROR_STOP=1', ...statements.flatMap((each) => ['-c', each])], env);
  const postgres = await start(home, ['postgres', ...Object.entries(settings).map((each) => `--${each.join('=')}`)], {
    env,
    stopSignal: 'SIGQUIT',
    ready: () => sql('select'),
  });
  const ask = (path: string) => get(archiverPort, path, repository.access.key);
  const agent = `import archiver, signal; archiver.start(${archiverPort}); signal.pause()`;
  await start(home, [`${tools}/bin/python3`, '-c', agent], {
    cwd: programs,
    env: { ...env, LISTEN_ADDRESS: '127.0.0.1' },
    ready: () => ask('/status'),
  });
  return {
    home,
    env,
    sql,
    ask,
    crash: postgres.stop,
    pgbackrest: (...args: string[]) =>
      run([`${tools}/bin/pgbackrest`, `--config=${home}/pgbackrest.conf`, '--stanza=db', ...args]),
    configure: (policy: Parameters<typeof mount>[2]) => mount(home, repository, policy),
    now: () => sql(`select to_char(clock_timestamp() at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')`),
    secure: () => eventually(async () => expect((await ask('/secure')).segment).toEqual(expect.any(String))),
    async backUp(type: 'full' | 'incr') {
      await ask(`/backup/${type}`);
      await eventually(async () => expect((await ask('/status')).isBackingUp).toBe(false));
      expect((await ask('/status')).lastBackup.error).toBeUndefined();
      const { stoppedAt } = (await repository.catalog('/catalog')).backups.at(-1)!;
      await eventually(() => expect(Date.now()).toBeGreaterThan(stoppedAt));
    },
  };
}

export async function startReplica(primary: Member, repository: Repository) {
  const home = await newFolder();
  const options = ['--write-recovery-conf', '--checkpoint=fast', '--no-sync'];
  await run(['pg_basebackup', `--pgdata=${home}/data`, ...options], primary.env);
  return startMember(repository, home);
}

/** Runs the program of the recovery's Job. */
export async function recover(repository: Repository, route: Route | undefined, isCopy = false) {
  expect(route).toBeDefined();
  const home = await newFolder();
  await run(['mkdir', join(home, 'data')]);
  const result = join(home, 'result');
  const failure = await run([`${tools}/bin/python3`, join(programs, 'recover.py')], {
    ...mount(home, repository),
    RECOVERY_PLAN: JSON.stringify({ ...route, isCopy }),
    ROLE_PASSWORD: "the copy's own",
    RESULT_FILE: result,
    HOPELESS_EXIT_CODE: '65',
  }).then(
    () => undefined,
    ({ code, stderr }) => ({ code, cause: existsSync(result) ? readFileSync(result, 'utf8') : '', stderr }),
  );
  return { home, failure };
}
