import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createClient } from '@supabase/supabase-js';
import { onFreePort, startServerProcess, tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import type { Keys } from '../src/api/key-names.ts';
import { signWithSecret } from '../src/keys/tokens.ts';
import { functions as functionsPart } from '../src/services/functions.ts';
import { unpackContainer } from './support/containers.ts';
import { startGateway } from './support/gateway.ts';
import { newProject } from './support/project.ts';
import { folderOf } from './support/sources.ts';

const echo = `export default async (request, { envVars, ...options }) => Response.json(
  { path: new URL(request.url).pathname, headers: Object.fromEntries(request.headers), body: await request.text(), options },
  { headers: { 'Access-Control-Allow-Origin': 'https://app.example' } },
);`;

const sources = {
  hello: echo,
  _shared: echo,
  broken: '(',
  'no-cors': 'export default async (request) => Response.json(await request.json());',
  'no-origin': `export default () => new Response('', { headers: { 'Access-Control-Allow-Methods': 'POST' } });`,
};

const serving = (body: string) => `Deno.serve(async (request: Request) => Response.json(${body}));`;

/** As `supabase functions new` lays them out. The picture is too large for one Secret. */
const fromGit = {
  'config.toml':
    '[functions.hook]\nverify_jwt = false\nentrypoint = "./functions/hook/main #1.ts"\n[functions.off]\nenabled = false',
  'functions/.env': 'LOCAL=secret',
  'functions/_shared/greet.ts': 'export const greet = (name: string) => `Hello, ${name}`;',
  [`functions/_shared/${'ä long name '.repeat(12)}.ts`]: "export * from './greet.ts';",
  'functions/greet/deno.json': `{"imports": {"greeting": "../_shared/${'ä long name '.repeat(12)}.ts"}}`,
  'functions/greet/index.ts': `import { greet } from 'greeting'; ${serving('greet((await request.json()).name)')}`,
  'functions/hook/picture.png': randomBytes(1_500_000),
  'functions/hook/main #1.ts': serving(`[
    Deno.statSync(import.meta.dirname + '/picture.png').size,
    [...Deno.readDirSync(import.meta.dirname + '/..')].some(({ name }) => name === '.env'),
  ]`),
  'functions/off/index.ts': serving('0'),
  'functions/unfinished/index.ts': "import '../_shared/missing.ts';",
};

/** Runs the pod's init container, with the shell and the tar of its image. */
async function unpackFromGit(project, parts, folder, target: string) {
  const { initContainers, volumes } = functionsPart(project);
  for (const { secret } of volumes.find(({ projected }) => projected).projected.sources)
    folder.write({ [`packed/${secret.items[0].path}`]: parts.find(({ name }) => name === secret.name).bytes });
  const command = initContainers[0].command.slice(0, -2).map((word) => word.replace('tar ', 'busybox tar '));
  await execa(command[0], [...command.slice(1), join(folder.path, 'packed'), target]);
}

/** The rendered router on Deno, behind the real gateway. */
async function startFunctions(verifyJwt?: boolean) {
  const names = Object.keys(sources);
  const project = await newProject({
    functions: { verifyJwt, sources: names.map((name) => ({ name, configMapRef: { name } })) },
  });
  for (const name of names) project.referenced.ConfigMap.set(name, { 'index.ts': sources[name] });
  const { parts } = (await folderOf(fromGit)).functions;
  project.functionSecrets = parts.map(({ name }) => name);
  const folder = tempFolder('functions');
  const { env, command } = unpackContainer(project, 'functions', folder);
  await unpackFromGit(project, parts, folder, env.GIT_FUNCTIONS_FOLDER!);
  const args = command.slice(4);
  return onFreePort(async ({ port, release }) => {
    const deno = await startServerProcess({
      program: 'deno',
      args: [
        ...['run', '--no-config', '--no-remote', '--no-npm', '--allow-env', '--allow-read', '--allow-net=127.0.0.1'],
        '--allow-run=deno',
        join(import.meta.dirname, 'fixtures', 'edge-runtime.mjs'),
        ...args,
      ],
      env: { ...env, TEST_PORT: String(port), DENO_DIR: join(folder.path, 'deno'), DENO_NO_UPDATE_CHECK: '1' },
      log: join(folder.path, 'deno.log'),
      ready: 'Listening on',
    });
    const gateway = await startGateway(project, { upstreams: { functions: `127.0.0.1:${port}` } });
    const stop = () => Promise.all([gateway.stop(), deno.stop()]).finally(release).finally(folder.remove);
    return { ...gateway, args, keys: project.keys as Required<Keys>, stop };
  });
}

let functions: Awaited<ReturnType<typeof startFunctions>>;
beforeAll(async () => void (functions = await startFunctions()));
afterAll(() => functions?.stop());

const invoke = (name: string, options = {}, key = functions.keys['publishable-key']) =>
  createClient(functions.url, key, { auth: { persistSession: false, autoRefreshToken: false } }).functions.invoke(
    name,
    options,
  );
const statusOf = async (...args: Parameters<typeof invoke>) => (await invoke(...args)).response!.status;
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

test.each(['publishable-key', 'secret-key', 'anon-key', 'service-role-key'] as const)(
  'supabase-js invokes a function with the %s while nobody is signed in',
  async (name) => {
    const { data, error } = await invoke('hello/more', { body: { a: 1 } }, functions.keys[name]);
    expect({ data, error }).toMatchObject({ data: { path: '/hello/more', body: '{"a":1}' }, error: null });
    expect(Object.keys(data.headers)).not.toContain('sb-api-key');
  },
);

test('an older client may send its opaque key as the bearer token, and a token of either kind needs no key', async () => {
  const { keys, call } = functions;
  expect(await statusOf('hello', { headers: bearer(keys['publishable-key']) })).toBe(200);
  for (const token of [keys['anon-key'], keys['anon-key-es256']]) {
    expect(await call('/functions/v1/hello', bearer(token))).toMatchObject({ status: 200, headers: bearer(token) });
  }
});

test('a missing, foreign or expired token is refused, also beside a good API key', async () => {
  const { keys, call } = functions;
  const refused = { status: 401, answered: { 'access-control-allow-origin': '*' } };
  expect(await call('/functions/v1/hello')).toMatchObject(refused);
  expect(await call('/functions/v1/hello', { 'sb-api-key': keys['anon-key'] })).toMatchObject(refused);
  expect(await statusOf('hello', {}, 'sb_publishable_unknown')).toBe(401);
  const foreign = await signWithSecret('anon', 'x'.repeat(32), new Date());
  const expired = await signWithSecret('anon', keys['jwt-secret'], new Date(0));
  for (const token of [foreign, expired, 'no.token'])
    expect(await statusOf('hello', { headers: bearer(token) })).toBe(401);
});

test('functions from Git run with their shared files, their import map and their settings', async () => {
  expect((await invoke('greet', { body: { name: 'Git' } })).data).toBe('Hello, Git');
  expect((await functions.call('/functions/v1/greet')).status).toBe(401);
  expect(await (await fetch(`${functions.url}/functions/v1/hook`)).json()).toEqual([1_500_000, false]);
  expect([await statusOf('off'), await statusOf('unfinished')]).toEqual([404, 500]);
});

test('with verifyJwt off, a call needs no token', async () => {
  const open = await startFunctions(false);
  expect((await open.call('/functions/v1/hello').finally(open.stop)).status).toBe(200);
});

test('a function answers its own preflight, and chooses who may call it', async () => {
  const own = { status: 200, path: '/hello', answered: { 'access-control-allow-origin': 'https://app.example' } };
  const preflight = { origin: 'https://other.example', 'access-control-request-method': 'POST' };
  expect(await functions.call('/functions/v1/hello', preflight, 'OPTIONS')).toMatchObject(own);
  expect(await functions.call('/functions/v1/hello', bearer(functions.keys['anon-key']))).toMatchObject(own);
  const denied = await functions.call('/functions/v1/no-origin', preflight, 'OPTIONS');
  expect(denied.answered['access-control-allow-methods']).toBe('POST');
  expect(denied.answered).not.toHaveProperty('access-control-allow-origin');
});

test.each([
  ['no-cors', 200],
  ['missing', 404],
  ['broken', 500],
])('with no CORS header from the function, any origin may call "%s" and read its %d', async (name, status) => {
  const asked = { 'access-control-request-method': 'PUT', 'access-control-request-headers': 'apikey' };
  expect(await functions.call(`/functions/v1/${name}`, asked, 'OPTIONS')).toMatchObject({
    status: 204,
    answered: {
      'access-control-allow-origin': '*',
      'access-control-allow-methods': 'PUT',
      'access-control-allow-headers': 'apikey',
    },
  });
  const { response } = await invoke(name, { method: 'PUT', body: { a: 1 } });
  const allowed = ['allow-origin', 'expose-headers'].map((header) => response!.headers.get(`access-control-${header}`));
  expect([response!.status, ...allowed]).toEqual([status, '*', '*']);
});

test.each([
  ['', 400],
  ['missing', 404],
  ['main', 404],
  ['_shared', 404],
  ['broken', 500],
])('calling "%s" is a %d', async (name, status) => {
  expect(await statusOf(name)).toBe(status);
});

test('a request that meets a retired worker goes to a new one with its body, but not without end', async () => {
  const failing = (error: string) => ({ body: 'all of it', headers: { 'x-fail': error } });
  expect((await invoke('hello', failing('WorkerAlreadyRetired 2'))).data).toMatchObject({ body: 'all of it' });
  expect(await statusOf('hello', failing('WorkerAlreadyRetired 3'))).toBe(500);
  // These come after the function has begun, which must not run twice.
  expect(await statusOf('hello', failing('WorkerRequestCancelled 1'))).toBe(500);
  expect(await statusOf('hello', failing('WorkerRequestIdleTimeout 1'))).toBe(504);
});

test("the last request that a worker takes, halfway through its life, still has the runtime's whole timeout", async () => {
  const { options } = (await invoke('hello')).data;
  const requestTimeoutMs = Number(functions.args[functions.args.indexOf('--user-worker-request-idle-timeout') + 1]);
  expect(options.workerTimeoutMs / 2).toBeGreaterThan(requestTimeoutMs);
  expect(options.context.supervisor.requestAbsentTimeoutMs).toBe(60_000);
});
