import { argon2Sync } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  apiUrlOf,
  callApi,
  codeBlocks,
  kubeconfigToNowhere,
  runShellExamples,
  startApp,
  startPostgres,
  tempFolder,
  type Postgres,
  type RunningApp,
} from '@trimtab/testbed';
import { decodeJwt, SignJWT, UnsecuredJWT } from 'jose';
import { app } from '../src/app.ts';
import { serveRestApi } from '../src/rest-api/serve.ts';

const JWT_SECRET = 'a-secret-of-more-than-thirty-two-characters';
const ADMIN_PASSWORD = "1234 @%$'\\ pässword";
const folder = tempFolder('accounts');
const replicas: RunningApp[] = [];
let postgres: Postgres;
let server: RunningApp;
let kubeconfig: string;

/** As SupaControl stores a password, at a cost that keeps the tests quick. */
function storedHash(password) {
  const nonce = Buffer.from('sixteen-bytes-ok');
  const digest = argon2Sync('argon2id', {
    message: password,
    nonce,
    memory: 64,
    passes: 1,
    parallelism: 2,
    tagLength: 32,
  });
  return `$argon2id$v=19$m=64,t=1,p=2$${nonce.toString('base64')}$${digest.toString('base64')}`.replace(
    /=+(\$|$)/g,
    '$1',
  );
}

/** Accounts need no Kubernetes, so these replicas have none. */
async function start(env = {}) {
  const database = {
    DB_HOST: postgres.host,
    DB_PORT: String(postgres.port),
    DB_USER: postgres.user,
    DB_PASSWORD: postgres.password,
  };
  const replica = await startApp(
    { ...app, setUp: serveRestApi },
    {
      kubeconfig,
      env: { SERVER_PORT: '0', TRUSTED_PROXIES: '127.0.0.0/8', JWT_SECRET, ...database, ...env },
    },
  );
  replicas.push(replica);
  return replica;
}

const sql = (text) => postgres.psql(text, 'supacontrol');
const addUser = (name, role = 'user') =>
  sql(
    `insert into users (username, password_hash, role) values ('${name}', '${storedHash(name)}', '${role}') returning id`,
  );
const logIn = (username, password, { replica = server, from = '192.0.2.1' } = {}) =>
  callApi(replica, 'POST /api/v1/auth/login', { body: { username, password }, headers: { 'x-forwarded-for': from } });
const me = (token) => callApi(server, 'GET /api/v1/auth/me', { token });
const keys = (method, token, body?) => callApi(server, `${method} /api/v1/auth/api-keys`, { token, body });
const revoke = async (id, token) => (await callApi(server, `DELETE /api/auth/api-keys/${id}`, { token })).status;
const refusal = (status, message) => ({ status, body: { message } });

async function signedIn(name, role?) {
  await addUser(name, role);
  return (await logIn(name, name)).body.token;
}

beforeAll(async () => {
  kubeconfig = await kubeconfigToNowhere(folder);
  postgres = await startPostgres({ settings: { timezone: 'Pacific/Auckland' } });
  await postgres.psql('create database supacontrol; create database fresh');
  // The columns and types of an installation of SupaControl, with the account that it seeds.
  await sql(`
    create table users (id serial primary key, username varchar(255) not null unique, password_hash varchar(255) not null,
      role varchar(50) not null, created_at timestamp not null default now(), updated_at timestamp not null default now());
    create table api_keys (id serial primary key, user_id int not null references users on delete cascade,
      name varchar(255) not null, key_hash varchar(255) not null unique, created_at timestamp not null default now(),
      expires_at timestamp, last_used timestamp)`);
  await addUser('admin', 'admin');
  server = await start();
});

afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.stop()));
  await postgres.stop();
  folder.remove();
});

describe('logins', () => {
  it('lets an existing user in, with a token for 24 hours that holds until the user is deleted', async () => {
    const id = Number(await addUser('ada'));
    const { status, body } = await logIn('ada', 'ada');
    const user = { id, username: 'ada', role: 'user', created_at: '0001-01-01T00:00:00Z' };
    expect([status, body]).toEqual([200, { token: expect.any(String), user }]);
    const { iat, ...claims } = decodeJwt(body.token);
    expect(claims).toEqual({ user_id: id, username: 'ada', role: 'user', nbf: iat, exp: iat + 86_400 });
    expect((await me(body.token)).body).toEqual({ user });
    await sql(`delete from users where id = ${id}`);
    expect(await me(body.token)).toMatchObject(refusal(401, 'user not found'));
  });

  it('answers alike for a wrong password, an unknown user, a locked account and SQL as a name', async () => {
    await addUser('bob');
    await sql(`insert into users (username, password_hash, role) values ('locked', '', 'user')`);
    for (const [username, password] of [
      ['bob', 'wrong'],
      ['bob', ''],
      ['locked', ''],
      [`' or '1'='1`, 'bob'],
    ]) {
      expect(await logIn(username, password)).toMatchObject(refusal(401, 'invalid credentials'));
    }
    expect(await logIn('bob\0', 'bob')).toMatchObject(refusal(400, 'username cannot hold a NUL character'));
    expect(await logIn(undefined, undefined)).toMatchObject(refusal(400, 'username is required; password is required'));
  });

  it('refuses a body that is nested too deeply, from anyone', async () => {
    const body = `{"username":"bob","password":"bob","more":${'['.repeat(64)}${']'.repeat(64)}}`;
    expect(await callApi(server, 'POST /api/v1/auth/login', { body })).toMatchObject(
      refusal(400, 'a request body has at most 64 levels of nesting'),
    );
  });

  it("refuses SupaControl's default password, and replaces it from the settings", async () => {
    expect((await logIn('admin', 'admin')).status).toBe(401);
    const replica = await start({ ADMIN_PASSWORD: `${ADMIN_PASSWORD}\n` });
    expect((await logIn('admin', ADMIN_PASSWORD, { replica })).body.user).toMatchObject({ id: 1, role: 'admin' });
    expect(await sql('select password_hash from users where id = 1')).toMatch(
      /^\$argon2id\$v=19\$m=65536,t=3,p=2\$.{22}\$.{43}$/,
    );
  });

  it('takes a token signed with its secret, with the role that the database holds, and no other', async () => {
    const claims = { user_id: Number(await addUser('eve')), role: 'admin' };
    const sign = (secret, expiry) =>
      new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).setExpirationTime(expiry).sign(Buffer.from(secret));
    expect((await me(await sign(JWT_SECRET, '1h'))).body.user.role).toBe('user');
    expect(await me(await sign(JWT_SECRET, '-1h'))).toMatchObject(refusal(401, 'invalid JWT token'));
    expect(await me(await sign(`${JWT_SECRET}!`, '1h'))).toMatchObject(refusal(401, 'invalid JWT token'));
    // An unsigned token is left to Kubernetes, which is away.
    expect((await me(new UnsecuredJWT(claims).setExpirationTime('1h').encode())).status).toBe(500);
  });

  it('allows ten failures across replicas, holds up nobody else, and forgets them in time', async () => {
    await addUser('guessed');
    const other = await start();
    const guess = (index) => logIn('guessed', 'wrong', { replica: index % 2 ? server : other, from: '192.0.2.2' });
    const statuses = (await Promise.all(Array.from({ length: 30 }, (_, index) => guess(index)))).map(
      ({ status }) => status,
    );
    expect(statuses.sort()).toEqual([...Array(10).fill(401), ...Array(20).fill(429)]);

    const right = (from) => logIn('guessed', 'guessed', { from });
    const refused = await right('192.0.2.2');
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    for (let login = 0; login < 12; login++) expect((await right('192.0.2.3')).status).toBe(200);
    await sql(`update trimtab_login_attempts set resets_at = resets_at - interval '5 minutes'`);
    expect((await right('192.0.2.2')).status).toBe(200);
  });

  it('limits guesses at one user from many addresses', async () => {
    await addUser('popular');
    const statuses = [];
    for (let host = 1; host <= 101; host++)
      statuses.push((await logIn('popular', 'wrong', { from: `198.51.100.${host}` })).status);
    expect(statuses).toEqual([...Array(100).fill(401), 429]);
  });

  it('counts an IPv4 client once, whichever family the replica listens on', async () => {
    await addUser('mapped');
    // As on `::`, this socket reports an IPv4 client as ::ffff:127.0.0.1, but it is open to loopback alone.
    const dualStack = await start({ HOST: '::ffff:127.0.0.1' });
    const guess = async (replica, headers = {}) => {
      const body = { username: 'mapped', password: 'wrong' };
      return (await callApi(replica, 'POST /api/v1/auth/login', { body, headers })).status;
    };
    const statuses = [];
    for (let index = 0; index < 11; index++) statuses.push(await guess(index % 2 ? server : dualStack));
    expect(statuses.slice(9)).toEqual([401, 429]);
    // TRUSTED_PROXIES names 127.0.0.0/8, which covers the mapped form too.
    expect(await guess(dualStack, { 'x-forwarded-for': '192.0.2.9' })).toBe(401);
  });

  it('counts the addresses of one IPv6 network as one client', async () => {
    await addUser('roaming');
    const replica = await start({ HOST: '::1', TRUSTED_PROXIES: '::1' });
    const guess = async (from) => (await logIn('roaming', 'wrong', { replica, from })).status;
    const statuses = [];
    for (let host = 1; host <= 11; host++) statuses.push(await guess(`2001:db8:0:1:${host}::1`));
    expect([...statuses.slice(9), await guess('2001:db8:0:2::1'), await guess('unknown')]).toEqual([
      401, 429, 401, 401,
    ]);
  });

  it('believes X-Forwarded-For only from a trusted proxy', async () => {
    await addUser('direct');
    const replica = await start({ TRUSTED_PROXIES: '' });
    const statuses = [];
    for (let host = 1; host <= 11; host++)
      statuses.push((await logIn('direct', 'wrong', { replica, from: `203.0.113.${host}` })).status);
    expect(statuses.slice(9)).toEqual([401, 429]);
  });
});

describe('API keys', () => {
  it('issues a key that works, is not stored, and ends when it is revoked', async () => {
    const token = await signedIn('kim');
    const { status, body } = await keys('POST', token, { name: `ci'); --` });
    expect([status, body.key]).toEqual([201, expect.stringMatching(/^sk_[\w-]{43}$/)]);
    expect(body.api_key).toEqual({
      id: expect.any(Number),
      user_id: decodeJwt(token).user_id,
      name: `ci'); --`,
      created_at: expect.any(String),
      expires_at: null,
      last_used: null,
    });
    const [listed] = (await keys('GET', body.key)).body.api_keys;
    for (const time of [listed.created_at, listed.last_used])
      expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(600_000);
    expect((await sql('select * from api_keys')) + JSON.stringify(server.logs)).not.toContain(body.key.slice(3));

    expect(await revoke(listed.id, token)).toBe(200);
    expect(await me(body.key)).toMatchObject(refusal(401, 'invalid API key'));
  });

  it('ends a key at its time, whatever the zone of the database', async () => {
    const token = await signedIn('tim');
    const expires_at = new Date(Date.now() + 3600_000).toISOString();
    const { key, api_key } = (await keys('POST', token, { name: 'brief', expires_at })).body;
    expect([api_key.expires_at, (await me(key)).status]).toEqual([expires_at, 200]);
    await sql(`update api_keys set expires_at = expires_at - interval '61 minutes' where id = ${api_key.id}`);
    expect(await me(key)).toMatchObject(refusal(401, 'invalid API key'));

    for (const body of [
      {},
      { name: 'x'.repeat(256) },
      { name: 'x', expires_at: 'tomorrow' },
      { name: 'x', expires_at: '2020-01-01T00:00:00+02:00' },
    ]) {
      expect((await keys('POST', token, body)).status).toBe(400);
    }
  });

  it("keeps users to their own keys, and gives an admin everyone's", async () => {
    const [ann, ben, boss] = [await signedIn('ann'), await signedIn('ben'), await signedIn('boss', 'admin')];
    const { api_key } = (await keys('POST', ann, { name: 'anns' })).body;
    expect((await keys('GET', ann)).body).toEqual({ api_keys: [api_key], count: 1 });
    expect((await keys('GET', ben)).body).toEqual({ api_keys: [], count: 0 });
    expect((await keys('GET', boss)).body.api_keys).toContainEqual(api_key);
    const statuses = [];
    for (const [id, token] of [
      [api_key.id, ben],
      ['x', ann],
      [2 ** 40, ann],
      [api_key.id, boss],
      [api_key.id, ann],
    ])
      statuses.push(await revoke(id, token));
    expect(statuses).toEqual([403, 400, 404, 200, 404]);
  });

  it('stops at a thousand keys for one user', async () => {
    const token = await signedIn('many');
    await sql(
      `insert into api_keys (user_id, name, key_hash) select ${decodeJwt(token).user_id}, n, n from generate_series(1, 1000) n`,
    );
    expect(await keys('POST', token, { name: 'more' })).toMatchObject(refusal(409, 'a user has at most 1000 API keys'));
  });
});

describe('the database', () => {
  it('is set up when empty, and then runs the example of the docs', async () => {
    const env = { ADMIN_PASSWORD: 'correct horse battery' };
    const API = apiUrlOf(await start({ ...env, DB_NAME: 'fresh' }));
    const blocks = codeBlocks('docs/supabase/api.md').filter(({ heading }) => heading === 'Use accounts and API keys');
    const [{ printed, shown }] = await runShellExamples(blocks, { env: { ...env, API } });
    expect(JSON.parse(printed)).toMatchObject(JSON.parse(shown));
  });

  it('may come late, and may drop its connections', async () => {
    const replica = await start({ DB_NAME: 'late' });
    const status = async () => (await callApi(replica, 'GET /api/auth/me', { token: 'sk_unknown' })).status;
    expect(await status()).toBe(500);
    await postgres.psql('create database late');
    expect(await status()).toBe(401);
    await postgres.psql(`select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = 'late'`);
    expect(await status()).toBe(401);
  });

  it.each([
    [{ JWT_SECRET: '' }, 'JWT_SECRET: is required with a database'],
    [{ JWT_SECRET: 'short' }, 'JWT_SECRET: must have at least 32 characters'],
    [{ ADMIN_PASSWORD: 'admin' }, 'ADMIN_PASSWORD: must have at least 12 characters'],
    [{ ADMIN_PASSWORD, DB_HOST: '', DB_PASSWORD: '' }, 'ADMIN_PASSWORD: needs a database'],
    [{ TRUSTED_PROXIES: 'ingress' }, 'TRUSTED_PROXIES'],
  ])('does not start with %j', async (env, message) => {
    await expect(start(env)).rejects.toThrow(message);
  });
});
