import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createClient } from '@supabase/supabase-js';
import { eventually } from '@trimtab/testbed';
import type { Keys } from '../src/api/key-names.ts';
import { loginFile, studioLogin } from '../src/gateway/gateway-config.ts';
import { auth } from '../src/services/auth.ts';
import type { Project } from '../src/stack/project.ts';
import { ipv6Loopback } from './support/containers.ts';
import { startGateway, type RunningGateway } from './support/gateway.ts';
import { newProject } from './support/project.ts';

const servers: Server[] = [];
const upgrades: object[] = [];
let project: Project;
let keys: Required<Keys>;
let upstreams: Record<string, string>;
let nginx: RunningGateway;

async function startEcho(service: string) {
  const server = createServer(({ url, headers }, response) => {
    response.setHeader('Access-Control-Allow-Origin', 'https://other.example');
    response.end(JSON.stringify({ service, url, headers }));
  }).on('upgrade', ({ url, headers }, socket) => {
    upgrades.push({ service, url, headers });
    socket.end();
  });
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');
  return [service, `127.0.0.1:${(server.address() as { port: number }).port}`];
}

beforeAll(async () => {
  project = await newProject();
  keys = project.keys as Required<Keys>;
  const names = ['auth', 'rest', 'realtime', 'storage', 'functions', 'meta', 'studio'];
  upstreams = Object.fromEntries(await Promise.all(names.map(startEcho)));
  nginx = await startGateway(project, { upstreams });
  nginx.folder.write({ [loginFile]: studioLogin('admin', "p@ss:$'") });
});

afterAll(async () => {
  await nginx?.stop();
  for (const server of servers) server.close();
});

const call: RunningGateway['call'] = (...args) => nginx.call(...args);

test.each([
  ['/auth/v1/verify?token=1', 'auth', '/verify?token=1', 200, 200],
  ['/auth/v1/callback', 'auth', '/callback', 200, 200],
  ['/auth/v1/authorize', 'auth', '/authorize', 200, 200],
  ['/auth/v1/.well-known/jwks.json', 'auth', '/.well-known/jwks.json', 200, 200],
  ['/auth/v1/.well-known/openid-configuration', 'auth', '/.well-known/openid-configuration', 200, 200],
  ['/auth/v1/.well-known/oauth-authorization-server', 'auth', '/.well-known/oauth-authorization-server', 200, 200],
  ['/.well-known/oauth-authorization-server/auth/v1', 'auth', '/.well-known/oauth-authorization-server', 200, 200],
  ['/auth/v1/sso/saml/acs', 'auth', '/sso/saml/acs', 200, 200],
  ['/auth/v1/sso/saml/metadata', 'auth', '/sso/saml/metadata', 200, 200],
  ['/.well-known/oauth-authorization-server', 'auth', '/.well-known/oauth-authorization-server', 200, 200],
  ['/auth/v1/token?grant_type=password', 'auth', '/token?grant_type=password', 401, 200],
  ['/auth/v1/verify/../admin/users', 'auth', '/admin/users', 401, 200],
  ['/rest/v1/', 'rest', '/', 401, 403],
  ['/rest/v1//', 'rest', '/', 401, 403],
  ['/rest/v1/my%20notes?id=eq.a%26b', 'rest', '/my%20notes?id=eq.a%26b', 401, 200],
  ['/rest/v1/%0A', 'rest', '/%0A', 401, 200],
  ['/graphql/v1', 'rest', '/rpc/graphql', 401, 200],
  ['/realtime/v1/api/broadcast', 'realtime', '/api/broadcast', 401, 200],
  ['/storage/v1/object/a%2Bb%20c//d?x=1', 'storage', '/object/a%2Bb%20c//d?x=1', 200, 200],
  ['/functions/v1/hello', 'functions', '/hello', 200, 200],
  ['/pg/query', 'meta', '/query', 401, 403],
  ['/storage/v1/../../pg/query', 'meta', '/query', 401, 403],
])('%s leads to %s at %s, with %d for no key and %d for the anon key', async (path, service, url, open, anon) => {
  expect((await call(path)).status).toBe(open);
  expect((await call(path, { apikey: keys['anon-key'].toLowerCase() })).status).toBe(open);
  for (const name of ['anon-key', 'publishable-key'])
    expect((await call(path, { apikey: keys[name] })).status).toBe(anon);
  for (const name of ['service-role-key', 'secret-key']) {
    expect(await call(path, { apikey: keys[name] })).toMatchObject({ status: 200, service, url });
  }
});

test.each([
  ['/realtime/v1/api/tenants/realtime-dev', 403],
  ['/realtime/v1//api/%74enants', 403],
  ['/realtime/v1/api/openapi', 403],
  ['/mcp', 403],
  ['/api/mcp', 403],
  ['/rest/v1/a%2Fb', 400],
])('%s is refused even with the service key', async (path, status) => {
  expect((await call(path, { apikey: keys['service-role-key'] })).status).toBe(status);
});

test("an opaque key becomes its JWT, and a user's token is left alone", async () => {
  const apikey = keys['publishable-key'];
  const authorizationFor = async (path: string, headers: object) => (await call(path, headers)).headers.authorization;
  const translated = `Bearer ${keys['anon-key-es256']}`;
  expect(await authorizationFor('/rest/v1/a', { apikey, authorization: `Bearer ${apikey}` })).toBe(translated);
  expect(await authorizationFor('/rest/v1/a', { apikey: keys['anon-key'] })).toBe(`Bearer ${keys['anon-key']}`);
  expect(await authorizationFor('/rest/v1/a', { apikey, authorization: 'Bearer user' })).toBe('Bearer user');
  expect(await authorizationFor('/storage/v1/s3/a', {})).toBeUndefined();
  expect(await call(`/rest/v1/a?x=1&apikey=${apikey}&y=2`)).toMatchObject({
    url: '/a?x=1&y=2',
    headers: { authorization: translated },
  });
  const { headers } = await call('/functions/v1/a', { apikey, authorization: `Bearer ${apikey}`, 'sb-api-key': 'own' });
  expect(headers).toMatchObject({ authorization: `Bearer ${apikey}`, 'sb-api-key': keys['anon-key-es256'] });
});

test('services get the headers that they need', async () => {
  const apikey = keys['anon-key'];
  expect((await call('/graphql/v1', { apikey })).headers['content-profile']).toBe('graphql_public');
  expect(
    (await call('/storage/v1/a', { host: 'shop.test', 'x-forwarded-proto': 'https', under_score: '1' })).headers,
  ).toEqual({
    host: 'shop.test',
    'x-forwarded-for': '127.0.0.1',
    'x-forwarded-proto': 'https',
    'x-forwarded-host': 'shop.test',
    'x-forwarded-port': '443',
    'x-forwarded-prefix': '/storage/v1',
  });
});

/** The address by which Auth would count a request. */
async function countedAs(gateway: RunningGateway, forwardedFor?: string, host?: string) {
  const { value: header } = auth(project).containers[0]!.env!.find(({ name }) => name === 'GOTRUE_RATE_LIMIT_HEADER')!;
  const headers = { [header!]: '192.0.2.66', ...(forwardedFor && { 'x-forwarded-for': forwardedFor }) };
  return (await gateway.call('/auth/v1/verify', headers, 'GET', host)).headers[header!.toLowerCase()];
}

test('a client cannot choose the address by which Auth counts its requests, in either IP family', async () => {
  expect(await countedAs(nginx)).toBe('127.0.0.1');
  expect(await countedAs(nginx, '192.0.2.66')).toBe('127.0.0.1');
  expect(await countedAs(nginx, '192.0.2.66', ipv6Loopback)).toBe(ipv6Loopback);
});

test('behind trusted proxies it is the address that they saw, and their own is never counted', async () => {
  const behind = await startGateway(project, { upstreams, trustedProxies: ['127.0.0.0/8', '2001:db8:1::/48'] });
  try {
    expect(await countedAs(behind, '192.0.2.66, 198.51.100.7')).toBe('198.51.100.7');
    expect(await countedAs(behind, '192.0.2.66, 2001:db8:2::7, 2001:db8:1::1')).toBe('2001:db8:2::7');
    expect(await countedAs(behind, '2001:db8:1::1')).toBeUndefined();
    expect(await countedAs(behind)).toBeUndefined();
    const { headers } = await behind.call('/storage/v1/a', { 'x-forwarded-for': '198.51.100.7' });
    expect(headers['x-forwarded-for']).toBe('198.51.100.7, 127.0.0.1');
  } finally {
    await behind.stop();
  }
});

test("supabase-js's WebSocket reaches Realtime with the JWT, and with the tenant as its host", async () => {
  const client = createClient(nginx.url, keys['publishable-key']);
  client.channel('room').subscribe();
  const jwt = keys['anon-key-es256'];
  const expected = {
    url: expect.stringContaining(`/socket/websocket?apikey=${jwt}&`),
    headers: { host: 'realtime-dev', 'x-api-key': jwt },
  };
  await eventually(() => expect(upgrades[0]).toMatchObject(expected)).finally(() => client.realtime.disconnect());
});

test('any origin may call the API, and a preflight needs no key', async () => {
  const asked = { 'access-control-request-method': 'POST', 'access-control-request-headers': 'apikey' };
  const allowed = { 'access-control-allow-origin': '*' };
  const answered = { ...allowed, 'access-control-allow-headers': 'apikey' };
  expect(await call('/rest/v1/a', asked, 'OPTIONS')).toMatchObject({ status: 204, answered });
  expect(await call('/rest/v1/a')).toMatchObject({ status: 401, answered: allowed });
  expect(await call('/storage/v1/a')).toMatchObject({ status: 200, answered: allowed });
});

test('Studio needs its login, which it never sees, and the health path needs none', async () => {
  const login = (password: string) => ({ authorization: `Basic ${btoa(`admin:${password}`)}` });
  expect((await call('/project/default', { apikey: keys['service-role-key'] })).status).toBe(401);
  expect((await call('/project/default', login('wrong'))).status).toBe(401);
  const { service, headers } = await call('/project/default', login("p@ss:$'"));
  expect([service, headers.authorization]).toEqual(['studio', undefined]);
  expect((await fetch(`${nginx.url}/healthz`)).status).toBe(200);
});

test('nginx runs one worker however many cores there are, and logs no key', async () => {
  const read = (path: string) => readFileSync(path, 'utf8').trim();
  const pid = read(join(nginx.folder.path, 'nginx.pid'));
  const children = execFileSync('ps', ['-A', '-o', 'ppid='], { encoding: 'utf8' }).split(/\s+/);
  expect(children.filter((parent) => parent === pid)).toHaveLength(1);
  await call(`/rest/v1/logged?apikey=${keys['secret-key']}`);
  await eventually(() => expect(read(join(nginx.folder.path, 'access.log'))).toContain('/rest/v1/logged'));
  expect(read(join(nginx.folder.path, 'access.log')) + read(join(nginx.folder.path, 'nginx.log'))).not.toContain('sb_');
});
