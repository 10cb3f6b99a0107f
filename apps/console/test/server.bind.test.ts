import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { eventually, tempFolder } from '@trimtab/testbed';
import { startConsole } from '@trimtab/testbed/console';
import { WebSocket } from 'ws';
import { project, startStage } from './stage.ts';

const files = tempFolder('audit');
let stage, shared;

beforeAll(async () => {
  const rules = [{ level: 'Metadata', resources: [{ group: 'supacontrol.qubitquilt.com' }] }];
  files.write({ policy: JSON.stringify({ apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules }) });
  stage = await startStage({
    apiServerFlags: [
      `--audit-policy-file=${join(files.path, 'policy')}`,
      `--audit-log-path=${join(files.path, 'log')}`,
    ],
  });
  shared = await startConsole({ ...stage.settings, LOG_LEVEL: 'trace' });
});
afterAll(() => Promise.all([shared?.stop(), stage?.stop()]).finally(files.remove));

const cookieOf = (answer) => answer.headers.getSetCookie()[0]?.split(';')[0];

function caller(server, cookie?) {
  return async (method, path, body?, headers = {}) => {
    const answer = await fetch(`${server.address}/api/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { ...(cookie && { cookie }), ...headers },
    });
    const text = await answer.text();
    return { status: answer.status, body: text && JSON.parse(text), cookie: cookieOf(answer) };
  };
}

async function signIn(token) {
  const { cookie } = await caller(shared)('POST', 'session', { token });
  return { cookie, call: caller(shared, cookie) };
}

async function watching(headers, watch) {
  const socket = new WebSocket(`${shared.address.replace('http', 'ws')}/api/watches`, { headers });
  const news: { type: string }[] = [];
  socket.on('message', (data) => news.push(JSON.parse(String(data))));
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, watch }));
  return { socket, news };
}

describe('with a kubeconfig', () => {
  it('prints a link that works once and leaves a cookie, and answers only as loopback', async () => {
    const local = await startConsole({ KUBECONFIG: stage.cluster.kubeconfig });
    const open = (link, method = 'GET') => fetch(link, { method, redirect: 'manual' });
    const userOf = async (answer) => (await caller(local, cookieOf(answer))('GET', 'session')).body;
    try {
      expect((await caller(local)('GET', 'objects/SupabaseClass?name=default')).status).toBe(401);
      expect((await caller(local)('POST', 'session', { token: stage.cluster.token })).status).toBe(403);
      for (const wrong of [`${local.link}x`, `${local.address}/login`])
        expect((await userOf(await open(wrong))).signedIn).toBeUndefined();
      await open(local.link, 'HEAD');

      const answers = await Promise.all([open(local.link), open(local.link)]);
      const [winner, loser] = answers.sort((one) => (cookieOf(one).includes('session') ? -1 : 1));
      expect(winner.headers.get('location')).toBe('/');
      expect(winner.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict/);
      expect(await userOf(winner)).toMatchObject({ signedIn: { user: 'admin', seesAllNamespaces: true } });
      expect(await userOf(loser)).toEqual({ methods: ['link'], failure: expect.stringContaining('has been used') });

      const headers = { host: 'rebound.example', cookie: cookieOf(winner) };
      const [rebound] = await once(get(`${local.address}/api/session`, { headers, agent: false }), 'response');
      expect(rebound.resume().statusCode).toBe(403);
    } finally {
      await local.stop();
    }
  });

  it.each([
    [{ HOST: '0.0.0.0' }, 'HOST: without KUBERNETES_URL'],
    [{ OIDC_ISSUER: 'https://127.0.0.1' }, 'OIDC_CLIENT_ID: is needed'],
    [{ TOKEN_LOGIN: 'false' }, 'nobody could sign in'],
    [{ PUBLIC_URL: 'https://example.com/console' }, 'PUBLIC_URL: must have no path'],
  ])('refuses to start with %j', async (settings, cause) => {
    await expect(startConsole({ KUBECONFIG: stage.cluster.kubeconfig, ...settings })).rejects.toThrow(cause);
  });
});

describe('with a token', () => {
  it('acts as its user, whom RBAC limits and the audit log names, and keeps the token out of the cookie and its log', async () => {
    const [own, other] = [await stage.team(), await stage.team()];
    const { call, cookie } = await signIn(`Bearer ${own.token.slice(0, 80)}\r\n${own.token.slice(80)}\n`);
    expect((await call('GET', 'session')).body.signedIn).toMatchObject({
      user: own.user,
      seesAllNamespaces: false,
      namespaces: [own.namespace],
    });
    expect((await call('POST', 'objects/SupabaseProject', project(own.namespace, 'mine'))).status).toBe(201);
    expect(await call('POST', 'objects/SupabaseProject', project(other.namespace, 'theirs'))).toMatchObject({
      status: 403,
      body: { message: expect.stringContaining(`User "${own.user}" cannot create`) },
    });

    await eventually(() => {
      const events = readFileSync(join(files.path, 'log'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      const created = events.findLast(({ objectRef }) => objectRef?.name === 'mine');
      expect(created).toMatchObject({ verb: 'create', user: { username: own.user }, userAgent: 'trimtab-console' });
    });
    expect(cookie + shared.output()).not.toContain(own.token.slice(-40));
  });

  it('refuses a token that the API server does not know', async () => {
    expect(await caller(shared)('POST', 'session', { token: 'made-up' })).toEqual({
      status: 401,
      body: { code: 401, message: expect.stringContaining('does not take this token') },
    });
  });

  it("reaches no kind but Trimtab's, even for an administrator", async () => {
    const { call, cookie } = await signIn(stage.cluster.token);
    for (const path of [
      'Secret?namespace=default&name=any',
      'Pod?namespace=default&name=any',
      'DNSZone?namespace=..&name=a',
    ])
      expect((await call('GET', `objects/${path}`)).status).toBe(400);
    expect((await call('GET', 'objects/DNSZone?namespace=default&name=..%2F..%2Fsecrets')).status).toBe(400);
    const { socket, news } = await watching({ cookie }, { kind: 'Secret' });
    expect((await once(socket, 'close'))[0]).toBe(1008);
    expect(news).toEqual([]);
  });

  it('ends the session and its watches at sign-out', async () => {
    const { namespace, token } = await stage.team();
    const { call, cookie } = await signIn(token);
    const { socket, news } = await watching({ cookie }, { kind: 'SupabaseProject', namespace });
    await eventually(() => expect(news).toContainEqual({ id: 1, type: 'list', objects: [], total: 0 }));
    await stage.put(project(namespace, 'new'));
    await eventually(() => expect(news).toContainEqual(expect.objectContaining({ type: 'change', total: 1 })));

    await Promise.all([once(socket, 'close'), call('DELETE', 'session')]);
    expect((await call('GET', `objects/SupabaseProject?namespace=${namespace}&name=new`)).status).toBe(401);
  });

  it('ends the session of a token that is revoked', async () => {
    const { namespace, token } = await stage.team();
    const { call } = await signIn(token);
    await stage.cluster.request('DELETE', `/api/v1/namespaces/${namespace}/serviceaccounts/dev`);
    await eventually(async () => expect((await call('GET', 'session')).body).toEqual({ methods: ['token'] }), {
      intervalMs: 1000,
    });
  });
});

describe('another site', () => {
  it.each([
    { origin: 'https://evil.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ])("cannot call it with the user's cookie, as %j", async (headers) => {
    const { namespace, token } = await stage.team();
    const { call, cookie } = await signIn(token);
    const forged = project(namespace, 'forged');
    for (const path of ['objects/SupabaseProject', '%6Fbjects/SupabaseProject'])
      expect((await call('POST', path, forged, headers)).status).toBe(403);
    expect((await call('POST', 'session', { token }, headers)).status).toBe(403);
    await expect(stage.read(forged)).rejects.toMatchObject({ status: 404 });
    await expect(watching({ cookie, ...headers }, { kind: 'SupabaseProject' })).rejects.toThrow('403');
  });

  it('cannot frame it, and can link to any view', async () => {
    const answer = await fetch(`${shared.address}/dns/team/example.com`, {
      headers: { 'sec-fetch-site': 'cross-site' },
    });
    expect(await answer.text()).toContain('<div id="root">');
    expect(answer.headers.get('content-security-policy')).toMatch(/^default-src 'self';.*frame-ancestors 'none'/);
  });
});

describe('a zone file', () => {
  const head =
    '$ORIGIN example.com.\n@ 300 SOA ns1.example.net. hostmaster 1 3600 600 604800 300\n@ NS ns1.example.net.\n';
  async function preview(content, fileName = 'export.txt') {
    const { call } = await signIn(stage.cluster.token);
    return call('POST', 'dns/zone-file', { fileName, content: Buffer.from(content).toString('base64') });
  }

  it('gives the same records when Windows has saved it', async () => {
    const text = `${head}www A 192.0.2.1\n@ TXT "grüß"\n`;
    const { body } = await preview(text);
    expect(body.records.map(({ spec }) => spec)).toEqual([
      { name: '@', text: ['grüß'] },
      { name: 'www', ipv4Addresses: ['192.0.2.1'] },
    ]);
    expect((await preview(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).body).toEqual(body);
  });

  it.each([
    [`${head}www A 192.0.2.300\n`, 'export.txt:4:'],
    [Buffer.from(head, 'utf16le'), 'Save it as UTF-8'],
    ['www A 192.0.2.1', 'Fill in the zone name'],
    [`${head}$include ${join(files.path, 'policy')}\n`, 'has $INCLUDE'],
    [`${head}$GENERATE 1-100000000 host-$ A 192.0.2.1\n`, 'has $GENERATE for over'],
  ])('is refused with its cause: %#', async (content, cause) => {
    expect(await preview(content)).toMatchObject({ status: 422, body: { message: expect.stringContaining(cause) } });
  });
});
