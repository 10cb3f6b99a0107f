import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  images,
  onFreePort,
  startPostgres,
  startServerProcess,
  tempFolder,
  workspaceRoot,
  type Postgres,
} from '@trimtab/testbed';
import pg from 'pg';
import type { ExternalDatabase } from '../src/api/external-database.ts';
import { privateCa } from './support/certificates.ts';
import { ipv6Loopback, unpackContainer } from './support/containers.ts';
import { newProject } from './support/project.ts';

const folder = tempFolder('external');
const password = "p@ss%w$(HOME)o'rd/#1";
const usesTls = 'select ssl from pg_stat_ssl where pid = pg_backend_pid()';
const [own, other] = [privateCa('localhost'), privateCa('localhost')];
let postgres: Postgres;

beforeAll(async () => {
  postgres = await startPostgres({
    tls: own,
    settings: { listen_addresses: [...new Set(['127.0.0.1', ipv6Loopback])].join() },
  });
  const roles = ['supabase_admin', 'supabase_auth_admin', 'supabase_storage_admin', 'authenticator'];
  await postgres.psql(roles.map((role) => `create role ${role} login password $x$${password}$x$;`).join(''));
});
afterAll(() => postgres?.stop().finally(folder.remove));

interface Server extends Partial<ExternalDatabase> {
  ca?: string;
}

/** The variables of each container of a project that uses the server in this way. */
async function environments({ ca, ...fields }: Server) {
  const ref = (key: string) => ({ name: 'mine', key });
  const external = { host: 'localhost', port: postgres.port, username: 'admin', passwordSecretRef: ref('password') };
  const project = await newProject(
    { database: { external: { ...external, caSecretRef: ca ? ref('ca') : undefined, ...fields } } },
    {},
    { 'postgres-password': password },
  );
  if (ca) project.referenced.Secret.set('mine', { ca });
  return (name: string) => unpackContainer(project, name, folder).env;
}

/** Storage's driver. */
async function withNodePostgres(connectionString?: string) {
  const client = new pg.Client({ connectionString });
  try {
    await client.connect();
    return (await client.query(usesTls)).rows[0].ssl;
  } finally {
    await client.end();
  }
}

/** PostgREST's driver, whose variables Auth's reads too. */
function withLibpq(env: Record<string, string>, url: string) {
  const { stdout, stderr } = spawnSync('psql', [env[url]!, '-XAtc', usesTls], {
    env: { PATH: process.env.PATH, ...env },
  });
  return `${stdout}${stderr}`.trim();
}

const good: [string, Server][] = [
  ['by default', {}],
  ['at an IPv6 address', { host: ipv6Loopback }],
  ['with its CA', { ca: own.ca }],
];

test.each(good)('Storage, Auth and REST reach a server that has a private CA, %s', async (_, server) => {
  const envOf = await environments(server);
  expect(await withNodePostgres(envOf('storage').DATABASE_URL)).toBe(true);
  expect(withLibpq(envOf('auth'), 'GOTRUE_DB_DATABASE_URL')).toBe('t');
  expect(withLibpq(envOf('rest'), 'PGRST_DB_URI')).toBe('t');
});

test.each<[string, Server, RegExp]>([
  ['without TLS', { sslMode: 'disable' }, /no encryption/],
  ['with another CA', { ca: other.ca }, /unable to verify|certificate verify failed/],
  ['under another name', { ca: own.ca, host: '127.0.0.1' }, /does not match/],
])('they do not reach it %s', async (_, server, cause) => {
  const envOf = await environments(server);
  await expect(withNodePostgres(envOf('storage').DATABASE_URL)).rejects.toThrow(cause);
  expect(withLibpq(envOf('auth'), 'GOTRUE_DB_DATABASE_URL')).toMatch(cause);
  expect(withLibpq(envOf('rest'), 'PGRST_DB_URI')).toMatch(cause);
});

test("a function's own connection trusts the CA, and no other", async () => {
  // The eight bytes are the protocol's request for TLS.
  const handshake = `const { hostname, port } = new URL(Deno.env.get('SUPABASE_DB_URL'));
    const plain = await Deno.connect({ hostname, port: Number(port) });
    await plain.write(Uint8Array.of(0, 0, 0, 8, 4, 210, 22, 47));
    await plain.read(new Uint8Array(1));
    console.log(await (await Deno.startTls(plain, { hostname })).handshake().then(() => 'trusted', String));`;
  const withDeno = async (ca: string) => {
    const offline = { PATH: process.env.PATH, DENO_DIR: join(folder.path, 'deno'), DENO_NO_UPDATE_CHECK: '1' };
    const env = { ...(await environments({ ca }))('functions'), ...offline };
    return execFileSync('deno', ['eval', '--no-config', handshake], { env, encoding: 'utf8' });
  };
  expect(await withDeno(own.ca)).toBe('trusted\n');
  expect(await withDeno(other.ca)).toContain('UnknownIssuer');
});

test.each<[string, Server, object]>([
  ['at an IPv6 address', { host: ipv6Loopback }, [{ ssl: true }]],
  ['with its CA', { ca: own.ca }, [{ ssl: true }]],
  ['with another CA', { ca: other.ca }, { error: expect.stringContaining('unable to verify') }],
])("postgres-meta protects Studio's queries as it does its own, %s", async (_, server, answer) => {
  const envOf = await environments(server);
  const studio = envOf('studio');
  /** As Studio puts it together, and encrypts it. */
  const studioUrl = {
    'x-connection-encrypted': execFileSync(
      'openssl',
      ['enc', '-aes-256-cbc', '-md', 'md5', '-a', '-A', '-pass', 'env:PG_META_CRYPTO_KEY'],
      {
        input: `postgresql://${studio.POSTGRES_USER_READ_WRITE}:${studio.POSTGRES_PASSWORD}@${studio.POSTGRES_HOST}:${studio.POSTGRES_PORT}/${studio.POSTGRES_DB}`,
        env: { ...process.env, ...studio },
        encoding: 'utf8',
        stdio: 'pipe',
      },
    ).trim(),
  };
  const answers = await onFreePort(async ({ port, release }) => {
    const meta = await startServerProcess({
      program: process.execPath,
      args: [images.postgresMetaImage.command![1]!.replace('/app', workspaceRoot)],
      env: { ...envOf('meta'), PG_META_PORT: String(port) },
      log: join(folder.path, 'meta.log'),
      ready: () => fetch(`http://127.0.0.1:${port}/health`),
    });
    const query = async (headers: object) => {
      const json = { 'content-type': 'application/json' };
      const request = { method: 'POST', headers: { ...json, ...headers }, body: JSON.stringify({ query: usesTls }) };
      return (await fetch(`http://127.0.0.1:${port}/query`, request)).json();
    };
    return Promise.all([{}, studioUrl].map(query)).finally(meta.stop).finally(release);
  });
  expect(answers).toMatchObject([answer, answer]);
});
