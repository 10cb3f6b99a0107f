import { randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { FaultProxy, startVault } from '@trimtab/testbed';
import { SecretData } from '@trimtab/reconcile-kit';
import { connect } from '../src/stores/connect.ts';
import { RateLimiter } from '../src/stores/rate-limiter.ts';
import { storeKinds, storeRules, violation } from '../src/stores/rules.ts';
import { vaultRequest } from '../src/stores/vault/client.ts';
import { prune, syncKeys } from '../src/sync/sync-store.ts';
import { startClouds } from './fixtures/clouds.ts';
import { clientSecret, tenantId } from './stand-ins/azure.ts';
import { listen } from './stand-ins/server.ts';

let clouds, vault, vaultProxy;

beforeAll(async () => {
  [clouds, vault] = await Promise.all([startClouds(), startVault()]);
  vaultProxy = await FaultProxy.start(vault.address);
});

afterAll(() => Promise.all([clouds?.stop(), vault?.stop(), vaultProxy?.stop()]));

const base64 = (text) => Buffer.from(text).toString('base64');
const vaultCall = (path, body?) =>
  fetch(`${vault.address}/v1/secret/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'x-vault-token': vault.token },
    body: JSON.stringify(body),
  });
const team = { team: 'theirs' };
const Tags = [{ Key: 'team', Value: 'theirs' }];
const fromAwsTags = (tags) => Object.fromEntries(tags.map(({ Key, Value }) => [Key, Value]));

const aws = {
  server: () => clouds.aws,
  login: () => [{ aws: { region: 'eu-west-1' } }, { 'access-key-id': 'test', 'secret-access-key': 'test' }],
  throttle: { status: 400, body: '{"__type":"ThrottlingException","message":"Rate exceeded"}' },
  denial: { status: 400, body: '{"__type":"AccessDeniedException","message":"not allowed"}' },
};
const gcp = (collection) => ({
  server: () => clouds.gcp,
  login: () => [{ gcp: { projectId: 'contract' } }, { 'credentials.json': clouds.gcp.keyOf('sync@contract.iam.test') }],
  throttle: { status: 429, body: '{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"quota"}}' },
  denial: { status: 403, body: '{"error":{"code":403,"status":"PERMISSION_DENIED","message":"not allowed"}}' },
  plant(id, value) {
    const name = `projects/contract/${collection}/${id}`;
    const kind = collection === 'secrets' ? { state: 'ENABLED' } : { createTime: '2020-01-01T00:00:00Z' };
    clouds.gcp.resources.set(name, {
      name,
      labels: team,
      versions: [{ name: `${name}/versions/1`, payload: { data: base64(value) }, ...kind }],
    });
  },
  tags: (id) => clouds.gcp.resources.get(`projects/contract/${collection}/${id}`).labels,
});
const azure = {
  server: () => clouds.azure,
  login: () => [
    { azure: { vaultName: 'contract', auth: { tenantId, clientId: 'app' } } },
    { 'client-secret': clientSecret },
  ],
  throttle: { status: 429, body: '{"error":{"code":"Throttled","message":"slow down"}}' },
  denial: { status: 403, body: '{"error":{"code":"Forbidden","message":"not allowed"}}' },
};

/** `plant` makes a secret as someone else would, with a tag of theirs. `tags` looks past the code under test. */
const subjects = {
  vault: {
    server: () => vaultProxy,
    login: () => [
      { vault: { address: vaultProxy.url, mount: 'secret', auth: { tokenSecretRef: { key: 'token' } } } },
      { token: vault.token },
    ],
    throttle: { status: 429, body: '{"errors":["rate limit quota exceeded"]}' },
    denial: { status: 403, body: '{"errors":["permission denied"]}' },
    plant: (name, value) =>
      vaultCall(`data/${name}`, { data: { value } }).then(() =>
        vaultCall(`metadata/${name}`, { custom_metadata: team }),
      ),
    tags: async (name) => (await (await vaultCall(`metadata/${name}`)).json()).data.custom_metadata,
  },
  'aws-secrets-manager': {
    ...aws,
    overOnePage: 101,
    plant: (Name, SecretString) =>
      clouds.awsCall('secretsmanager.CreateSecret', { Name, SecretString, Tags, ClientRequestToken: randomUUID() }),
    tags: async (SecretId) => fromAwsTags((await clouds.awsCall('secretsmanager.DescribeSecret', { SecretId })).Tags),
  },
  'aws-parameter-store': {
    ...aws,
    overOnePage: 51,
    prefix: '/contract/prod/',
    plant: (Name, Value) => clouds.awsCall('AmazonSSM.PutParameter', { Name, Value, Tags, Type: 'String' }),
    tags: async (ResourceId) =>
      fromAwsTags(
        (await clouds.awsCall('AmazonSSM.ListTagsForResource', { ResourceType: 'Parameter', ResourceId })).TagList,
      ),
  },
  'gcp-secret-manager': gcp('secrets'),
  'gcp-parameter-manager': gcp('locations/global/parameters'),
  'azure-key-vault': {
    ...azure,
    plant: (name, value) =>
      clouds.azure.secrets.set(name, {
        name,
        versions: [{ id: 'a', value, tags: team, attributes: { enabled: true, created: 1 } }],
      }),
    tags: (name) => clouds.azure.secrets.get(name).versions.at(-1).tags,
  },
  'azure-app-configuration': {
    ...azure,
    prefix: 'a*b,c:prod:',
    plant: (key, value) => clouds.azure.settings.set(key, { key, value, tags: team, etag: 'planted' }),
    tags: (key) => clouds.azure.settings.get(key).tags,
  },
};

const connections = new Map();
let id, writes;

beforeEach(() => {
  id = `k${randomBytes(4).toString('hex')}`;
  writes = 0;
});

afterEach(() => Object.values(subjects).forEach(({ server }) => (server().intercept = undefined)));

/** A config's view of one store, driven by the controller's own sync and prune. */
async function open(kind, config = 'config', login?) {
  const connectWith = ([provider, credentials]) => {
    const data = Object.fromEntries(Object.entries(credentials ?? {}).map(([key, value]) => [key, base64(value)]));
    const secret = credentials && new SecretData({ metadata: { name: 'login' }, data });
    return connect(kind, { provider, configs: { appConfigEndpoint: clouds.azure.url } }, { secret }, clouds.settings);
  };
  if (!connections.has(kind)) connections.set(kind, await connectWith(subjects[kind].login()));
  const connection = login ? await connectWith(login) : connections.get(kind);
  const owner = `cluster/${id}/${config}`;
  const limiter = new RateLimiter({ read: Infinity, write: Infinity });
  const { signal } = new AbortController();
  const call = (operation, send) => (
    (writes += Number(operation === 'write')),
    limiter.run(operation, signal, () => send(signal))
  );
  const store = connection.open({ marks: { owner, environment: 'prod.eu', location: 'eu' }, call });
  const name = (key) => `${subjects[kind].prefix ?? ''}${id}-${key}`;
  return {
    store,
    owner,
    name,
    value: async (key) => (await store.read(name(key)))?.value,
    async sync(values, { disabled, ...policy } = {}) {
      const results = {};
      const keys = Object.entries(values).map(([key, value]) => ({ key, name: name(key), value, disabled }));
      await syncKeys(
        store,
        keys,
        { owner, triggerUpdate: true, overwriteUnmanaged: false, ...policy },
        ({ key }, result) => (results[key] = result),
      );
      return results;
    },
    prune: async (...keep) => (await prune(store, kind, owner, keep.map(name))).removed.toSorted(),
  };
}

const inSync = { state: 'in-sync' };

// A Kubernetes Secret has no single value, and kubernetes.test.ts holds it to the same rules.
describe.each(storeKinds.filter((kind) => kind !== 'kubernetes'))('%s', (kind) => {
  const subject = subjects[kind];

  it('keeps each value exactly, and then writes nothing more', async () => {
    const values = {
      a: ' p#q "x" $y \\n \u00e9\u{1f511}\t',
      b: '-----BEGIN-----\r\nline\n\n',
      c: '{"k": 007}',
      d: '\uFEFFmark',
    };
    const config = await open(kind);
    await config.sync(values);
    for (const [key, value] of Object.entries(values)) expect(await config.value(key)).toBe(value);

    writes = 0;
    expect(await (await open(kind)).sync(values)).toMatchObject({ a: inSync, b: inSync, c: inSync, d: inSync });
    expect(writes).toBe(0);
  });

  it('writes a changed value once, also several times in one second', async () => {
    const config = await open(kind);
    await config.sync({ a: 'first' });
    for (const value of ['second', 'third', 'fourth', 'first']) {
      writes = 0;
      await config.sync({ a: value });
      expect([writes, await config.value('a')]).toEqual([1, value]);
    }
  });

  it('takes the largest value that our rules let through', async () => {
    const config = await open(kind);
    let size = storeRules[kind].maxBytes;
    while (violation(kind, config.name('a'), 'x'.repeat(size))) size -= 1;
    await config.sync({ a: 'x'.repeat(size) });
    expect(await config.value('a')).toHaveLength(size);
  });

  it("refuses another config's secret, even on request", async () => {
    const [ours, theirs] = [await open(kind), await open(kind, 'other')];
    await theirs.sync({ a: 'theirs' });
    const { a } = await ours.sync({ a: 'ours' }, { overwriteUnmanaged: true });
    expect(a).toMatchObject({ state: 'failed', message: expect.stringContaining('belongs to') });
    expect([await ours.prune(), await theirs.value('a')]).toEqual([[], 'theirs']);
  });

  it("adopts an unmarked secret with the right value, overwrites one only on request, and keeps others' tags", async () => {
    const config = await open(kind);
    await subject.plant(config.name('right'), 'same');
    await subject.plant(config.name('wrong'), 'theirs');
    const values = { right: 'same', wrong: 'ours' };
    expect(await config.sync(values)).toMatchObject({
      right: { ...inSync, wrote: false },
      wrong: { state: 'failed', message: expect.stringContaining('overwriteUnmanaged') },
    });
    expect(await config.store.read(config.name('right'))).toMatchObject({ owner: config.owner });
    expect(await config.value('wrong')).toBe('theirs');

    await config.sync(values, { overwriteUnmanaged: true });
    expect(await config.value('wrong')).toBe('ours');
    for (const key of ['right', 'wrong'])
      expect(await subject.tags(config.name(key))).toMatchObject({ ...team, location: 'eu' });
  });

  it('prunes only its own, over all pages, and can then use a pruned name again', async () => {
    const config = await open(kind);
    const keys = Array.from({ length: subject.overOnePage ?? 7 }, (_, index) => `n${index}`);
    await subject.plant(config.name('unmarked'), 'theirs');
    await config.sync(Object.fromEntries([...keys, 'kept'].map((key) => [key, 'old'])));
    expect(await config.prune('kept')).toEqual(keys.map(config.name).sort());
    expect(await config.prune('kept')).toEqual([]);
    expect(await Promise.all(['n0', 'kept', 'unmarked'].map(config.value))).toEqual([undefined, 'old', 'theirs']);

    expect(await config.sync({ n0: 'new' })).toMatchObject({ n0: inSync });
    expect(await config.value('n0')).toBe('new');
  });

  it('can change and prune a secret whose creation was cut off after any request', async () => {
    const config = await open(kind);
    const cuts = [1, 2, 3, 4];
    const [changed, dropped] = ['changed', 'dropped'].map((fate) => cuts.map((cut) => `${fate}${cut}`));
    for (const key of [...changed, ...dropped]) {
      let allowed = Number(key.at(-1));
      subject.server().intercept = () => (allowed-- > 0 ? undefined : subject.denial);
      await config.sync({ [key]: 'old' });
    }
    subject.server().intercept = undefined;
    await config.sync(Object.fromEntries(changed.map((key) => [key, 'new'])));
    await config.prune(...changed);
    expect(await Promise.all(changed.map(config.value))).toEqual(cuts.map(() => 'new'));
    expect(await Promise.all(dropped.map(config.value))).toEqual(cuts.map(() => undefined));
  });

  it('checks for drift with at most one request a key, or two where values have no alias', async () => {
    const config = await open(kind);
    const keys = Array.from({ length: 12 }, (_, index) => `n${index}`);
    await config.sync(Object.fromEntries(keys.map((key) => [key, `value ${key}`])));
    const { requests } = subject.server();
    requests.length = 0;
    const values = await config.store.readValues(keys.map(config.name));
    expect(keys.map((key) => values.get(config.name(key)))).toEqual(keys.map((key) => `value ${key}`));
    expect(requests.length).toBeLessThanOrEqual(keys.length * (kind === 'gcp-parameter-manager' ? 2 : 1));
    expect((await config.store.readValues([config.name('missing')])).get(config.name('missing'))).toBeUndefined();
  });

  it('keeps the value out of a refusal that quotes it', async () => {
    const config = await open(kind);
    const body = subject.denial.body.replace(/not allowed|permission denied/, 'bad value hunter2');
    subject.server().intercept = () => ({ ...subject.denial, body });
    const { a } = await config.sync({ a: 'hunter2' });
    expect([a.state, a.message]).toEqual(['failed', expect.not.stringContaining('hunter2')]);
  });

  it('backs off when throttled halfway, and finishes', async () => {
    const config = await open(kind);
    let seen = 0;
    subject.server().intercept = () => ([4, 5, 9].includes(++seen) ? subject.throttle : undefined);
    const results = await config.sync({ a: '1', b: '2', c: '3', d: '4', e: '5' });
    expect(Object.values(results).map(({ state }) => state)).toEqual(Array(5).fill('in-sync'));
    expect(await Promise.all([...'abcde'].map(config.value))).toEqual([...'12345']);
  });

  it('fails one key for a denial, and the whole pass for an outage; neither is taken for a missing secret', async () => {
    const config = await open(kind);
    subject.server().intercept = ({ path, body }) => (`${path}${body}`.includes('denied') ? subject.denial : undefined);
    expect(await config.sync({ denied: '1', allowed: '2' })).toMatchObject({
      denied: { state: 'failed', message: expect.stringMatching(/not allowed|permission denied|403/) },
      allowed: inSync,
    });
    writes = 0;
    subject.server().intercept = () => ({
      status: 503,
      body: '{"error":{"code":503,"status":"UNAVAILABLE","message":"down"}}',
    });
    await expect(config.sync({ a: '1' })).rejects.toMatchObject({ failure: 'unavailable' });
    await expect(config.prune()).rejects.toMatchObject({ failure: 'unavailable' });
    expect(writes).toBe(0);
  });

  it.each([403, 502])("names the status of a proxy's %d page, and writes nothing", async (status) => {
    const config = await open(kind);
    subject.server().intercept = () => ({
      status,
      headers: { 'content-type': 'text/html' },
      body: '<!doctype html><title>Blocked</title>',
    });
    const failed = await config.sync({ a: '1' }).then(
      ({ a }) => a,
      (error) => error,
    );
    expect([failed.message, writes]).toEqual([expect.stringContaining(String(status)), 0]);
  });
});

describe.each(['vault', 'aws-secrets-manager', 'gcp-secret-manager', 'azure-key-vault'])(
  'a disabled key in %s',
  (kind) => {
    it("is withdrawn with no write of the comment's value, stays silent, and comes back", async () => {
      const config = await open(kind);
      await config.sync({ a: 'first' });
      await config.sync({ a: 'live' });
      await config.sync({ a: 'from a comment', never: 'existed' }, { disabled: true });
      expect(await config.store.read(config.name('a'))).toMatchObject({ withdrawn: true, owner: config.owner });
      expect(await config.store.read(config.name('never'))).toBeUndefined();

      writes = 0;
      await config.sync({ a: 'from a comment' }, { disabled: true });
      expect(writes).toBe(0);
      expect(await config.sync({ a: 'live' })).toMatchObject({ a: { ...inSync, wrote: false } });
      expect(await config.value('a')).toBe('live');
    });
  },
);

describe('GCP Secret Manager', () => {
  it.each([
    ['destroyed', (versions) => (versions[0].state = 'DESTROYED')],
    ['missing', (versions) => versions.pop()],
  ])('gives a secret whose latest version is %s a new one', async (_state, damage) => {
    const config = await open('gcp-secret-manager');
    await config.sync({ a: 'value' });
    damage(clouds.gcp.resources.get(`projects/contract/secrets/${config.name('a')}`).versions);
    expect(await config.sync({ a: 'value' })).toMatchObject({ a: { ...inSync, wrote: true } });
    expect(await config.value('a')).toBe('value');
  });
});

it('GCP: a refused login is one outage, and no failure of each key', async () => {
  const provider = { gcp: { projectId: 'contract', auth: { audience: '//iam.googleapis.com/projects/1/other' } } };
  const token = async () => ['{}', '{"sub":"a","aud":["wrong"]}', ''].map(btoa).join('.');
  const connection = await connect('gcp-secret-manager', { provider }, { token }, clouds.settings);
  const store = connection.open({
    marks: { owner: 'o', environment: 'e' },
    call: (_kind, send) => send(AbortSignal.timeout(60_000)),
  });
  await expect(store.read('a')).rejects.toMatchObject({
    failure: 'unavailable',
    message: expect.stringContaining('cannot log in'),
  });
});

it('Parameter Store keeps the KMS key of a parameter that it takes over', async () => {
  const config = await open('aws-parameter-store');
  const Name = config.name('a');
  await clouds.awsCall('AmazonSSM.PutParameter', {
    Name,
    Value: 'theirs',
    Type: 'SecureString',
    KeyId: 'alias/theirs',
  });
  await config.sync({ a: 'ours' }, { overwriteUnmanaged: true });
  const { Parameters } = await clouds.awsCall('AmazonSSM.DescribeParameters', {
    ParameterFilters: [{ Key: 'Name', Values: [Name] }],
  });
  expect([Parameters, await config.value('a')]).toMatchObject([
    [{ Type: 'SecureString', KeyId: 'alias/theirs' }],
    'ours',
  ]);
});

describe('EKS Pod Identity', () => {
  const arnOf = (role, account = '123456789012') => `arn:aws:iam::${account}:role/${role}`;
  let agent, environment;

  // The agent hands out a session of the pod's role, and does not say which role that is.
  beforeAll(async () => {
    const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
    const sts = new STSClient({ region: 'eu-west-1', endpoint: clouds.aws.url, credentials });
    const { Credentials: session } = await sts
      .send(new AssumeRoleCommand({ RoleArn: arnOf('pod'), RoleSessionName: 'eks' }))
      .finally(() => sts.destroy());
    agent = await listen((_request, response) =>
      response.end(JSON.stringify({ ...session, Token: session.SessionToken })),
    );
    // The SDK would prefer the keys or the profile of whoever runs the tests.
    const none = join(clouds.folder.path, 'none');
    environment = jest.replaceProperty(process, 'env', {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('AWS_'))),
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_CONFIG_FILE: none,
      AWS_SHARED_CREDENTIALS_FILE: none,
      AWS_CONTAINER_CREDENTIALS_FULL_URI: agent.url,
    });
  });

  afterAll(() => (environment?.restore(), agent?.stop()));

  it.each([
    ['does not assume the role that it has', arnOf('pod'), false],
    ['does not assume it when it is named with a path', arnOf('teams/pod'), false],
    ['assumes another role', arnOf('pod-two'), true],
    ['assumes a role of the same name in another account', arnOf('pod', '210987654321'), true],
  ])('%s', async (_title, roleArn, isAssumed) => {
    const assumed = [];
    clouds.aws.intercept = ({ body }) => void assumed.push(...new URLSearchParams(String(body)).getAll('RoleArn'));
    const config = await open('aws-secrets-manager', 'config', [{ aws: { region: 'eu-west-1', auth: { roleArn } } }]);
    await config.sync({ a: '1' });
    expect([await config.value('a'), [...new Set(assumed)]]).toEqual(['1', isAssumed ? [roleArn] : []]);
  });
});

describe('Key Vault', () => {
  it('keeps the dates of a secret that it takes over', async () => {
    const config = await open('azure-key-vault');
    subjects['azure-key-vault'].plant(config.name('a'), 'theirs');
    const { versions } = clouds.azure.secrets.get(config.name('a'));
    const dates = { exp: 4_000_000_000, nbf: 1_000_000_000 };
    Object.assign(versions[0].attributes, dates);
    await config.sync({ a: 'ours' }, { overwriteUnmanaged: true });
    expect(versions.at(-1)).toMatchObject({ value: 'ours', attributes: { ...dates, exp: 2 ** 31 - 1 } });
  });

  it.each([403, 404, 502])('names the status of an empty %d, and writes nothing', async (status) => {
    const config = await open('azure-key-vault');
    clouds.azure.intercept = () => ({ status, body: '' });
    await expect(config.sync({ a: '1' })).rejects.toThrow(`Azure: ${status}: the answer was empty`);
    expect(writes).toBe(0);
  });

  it('repairs a secret to which someone has added a version with no tags', async () => {
    const config = await open('azure-key-vault');
    await config.sync({ a: 'ours' });
    const { versions } = clouds.azure.secrets.get(config.name('a'));
    versions.push({ id: 'byhand', value: 'theirs', attributes: { enabled: true, created: 1_700_000_001 } });
    expect(await config.sync({ a: 'ours' })).toMatchObject({ a: { ...inSync, wrote: true } });
    expect(versions.at(-1)).toMatchObject({ value: 'ours', tags: { 'trimtab-owner': config.owner } });
  });
});

describe('Vault', () => {
  it('is sent the namespace, and only if there is one', async () => {
    const server = await listen(({ headers }, response) =>
      response.end(JSON.stringify({ seen: headers['x-vault-namespace'] })),
    );
    const ask = (namespace) => vaultRequest({ address: server.url, namespace }, { method: 'GET', path: 'any' });
    expect(await Promise.all([ask('admin/shop'), ask(undefined)]).finally(server.stop)).toEqual([
      { seen: 'admin/shop' },
      {},
    ]);
  });

  it('is trusted over HTTPS only with the right caBundle', async () => {
    const server = await startVault({ tls: true });
    const { address, token, caBundle } = server;
    const openWith = (bundle) =>
      open('vault', 'config', [
        { vault: { ...subjects.vault.login()[0].vault, address, caBundle: bundle } },
        { token },
      ]);
    try {
      for (const wrong of [undefined, clouds.certificate]) {
        await expect((await openWith(wrong)).sync({ a: '1' })).rejects.toThrow(
          new RegExp(`^cannot reach Vault at ${address}: .*certificate.*Set caBundle to the PEM`),
        );
      }
      const config = await openWith(caBundle);
      expect(await config.sync({ a: '1' })).toMatchObject({ a: { ...inSync, wrote: true } });
      expect(await config.value('a')).toBe('1');
    } finally {
      await server.stop();
    }
  });

  it("keeps a secret's other fields, and loses no write that came between its read and its own", async () => {
    const config = await open('vault');
    await config.sync({ a: 'first' });
    const stale = await config.store.read(config.name('a'));
    await vaultCall(`data/${config.name('a')}`, { data: { value: 'theirs', note: 'kept' } });
    await expect(config.store.update(config.name('a'), 'ours', stale)).rejects.toThrow(/check-and-set/);
    await config.sync({ a: 'ours' });
    expect(await vault.read(config.name('a'))).toEqual({ value: 'ours', note: 'kept' });
  });

  it('keeps the tags of a name that has no value yet, and leaves no mark on a secret that beat it to the name', async () => {
    const config = await open('vault');
    const [prepared, taken] = ['prepared', 'taken'].map(config.name);
    await vaultCall(`metadata/${prepared}`, { custom_metadata: { team: 'blue' } });
    await config.sync({ prepared: 'ours' });
    expect(await subjects.vault.tags(prepared)).toMatchObject({ team: 'blue', 'trimtab-owner': config.owner });

    await vaultCall(`data/${taken}`, { data: { value: 'theirs' } });
    await expect(config.store.create(taken, 'ours')).rejects.toThrow(/check-and-set/);
    expect(await config.prune('prepared')).toEqual([]);
    expect(await config.store.read(taken)).toMatchObject({ value: 'theirs', owner: undefined });
  });

  it('keeps a value out of the message, if the store quotes it', async () => {
    const config = await open('vault');
    vaultProxy.intercept = ({ isWrite, path, body }) =>
      isWrite && path.includes('/data/')
        ? { status: 400, body: JSON.stringify({ errors: [`bad ${body}`] }) }
        : undefined;
    const { a } = await config.sync({ a: 'hunter2  "x"\n' });
    expect(a.message).toContain('[value]');
    expect(a.message).not.toContain('hunter2');
  });
});
