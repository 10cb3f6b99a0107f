import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect as connectTcp } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { eventually, installCrds, proxyKubeconfig, startControlPlane, tempFolder } from '@trimtab/testbed';
import { execa } from 'execa';
import { z } from 'zod';
import { defineKind, defineResource, isConflict, KubeClient, kinds, toCrd } from '../src/index.ts';

let cluster, folder;
let closers = [];
const defaultNamespace = { name: 'default' };

beforeAll(async () => {
  cluster = await startControlPlane();
});
afterAll(() => cluster?.stop());
beforeEach(() => void (folder = tempFolder()));
afterEach(async () => {
  await Promise.all(closers.map((close) => close()));
  closers = [];
  folder.remove();
});

function connect(kubeconfig = cluster.kubeconfig) {
  const client = KubeClient.connect({ name: 'test', kubeconfig });
  closers.push(() => client.close());
  return client;
}

function kubeconfigOf(user, clusterFields = {}) {
  const server = { server: cluster.server, 'certificate-authority': 'ca.crt', ...clusterFields };
  const config = {
    clusters: [{ name: 'c', cluster: server }],
    users: [{ name: 'u', user }],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
    'current-context': 'x',
  };
  folder.write({ kubeconfig: JSON.stringify(config), 'ca.crt': cluster.ca });
  return join(folder.path, 'kubeconfig');
}

async function throughProxy() {
  const proxy = await proxyKubeconfig(cluster.kubeconfig, (kubeconfig) => folder.write({ kubeconfig }));
  closers.push(() => proxy.stop());
  return { proxy, client: connect(join(folder.path, 'kubeconfig')) };
}

async function expectWorksOnlyAfter(client, rotate) {
  await expect(client.get(kinds.Namespace, defaultNamespace)).rejects.toMatchObject({ code: 401 });
  rotate();
  expect((await client.get(kinds.Namespace, defaultNamespace)).metadata.name).toBe('default');
}

describe('credentials are read again when they rotate', () => {
  it('in a kubeconfig', async () => {
    await expectWorksOnlyAfter(connect(kubeconfigOf({ token: 'old' })), () => kubeconfigOf({ token: cluster.token }));
  });

  it('in a token file', async () => {
    folder.write({ token: 'old\n' });
    const client = connect(kubeconfigOf({ tokenFile: 'token' }));
    await expectWorksOnlyAfter(client, () => folder.write({ token: `${cluster.token}\n` }));
  });

  it('from an exec plug-in, which a burst of calls runs once', async () => {
    const apiVersion = 'client.authentication.k8s.io/v1';
    const issue = (token) => {
      const status = { token, expirationTimestamp: '2999-01-01T00:00:00Z' };
      folder.write({ answer: JSON.stringify({ apiVersion, kind: 'ExecCredential', status }), runs: '' });
    };
    issue('old');
    const args = ['-c', 'cd "$0" && echo >>runs && cat answer', folder.path];
    const client = connect(kubeconfigOf({ exec: { apiVersion, command: 'sh', args } }));
    await expectWorksOnlyAfter(client, () => issue(cluster.token));
    await Promise.all(Array.from({ length: 20 }, () => client.get(kinds.Namespace, defaultNamespace)));
    expect(readFileSync(join(folder.path, 'runs'), 'utf8')).toBe('\n');
  });

  it("in a pod's token file", async () => {
    // A test cannot write where a pod's files are, so client-node is given another root for them.
    const files = 'var/run/secrets/kubernetes.io/serviceaccount';
    folder.write({ [`${files}/ca.crt`]: cluster.ca, [`${files}/token`]: 'old', [`${files}/namespace`]: 'default' });
    const program = `
      import { writeFileSync } from 'node:fs';
      import { KubeConfig } from '@kubernetes/client-node';
      import { KubeClient, kinds } from '@trimtab/reconcile-kit';
      const { loadFromCluster } = KubeConfig.prototype;
      KubeConfig.prototype.loadFromCluster = function () { loadFromCluster.call(this, process.env.POD_ROOT); };
      const client = KubeClient.connect({ name: 'test' });
      const attempt = () => client.get(kinds.Namespace, { name: 'default' }).then(() => 200, ({ code }) => code);
      console.log(await attempt());
      writeFileSync(process.env.POD_ROOT + '/${files}/token', process.env.NEW_TOKEN);
      console.log(await attempt());
      await client.close();`;
    const env = {
      KUBECONFIG: '',
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      KUBERNETES_SERVICE_PORT: new URL(cluster.server).port,
      POD_ROOT: folder.path,
      NEW_TOKEN: cluster.token,
      FORCE_COLOR: '0',
    };
    expect((await execa('node', ['--input-type=module'], { input: program, env })).stdout).toBe('401\n200');
  });
});

describe('a kubeconfig', () => {
  it('may be spread over several files, and saved on Windows', async () => {
    const whole = JSON.parse(readFileSync(kubeconfigOf({ token: cluster.token }), 'utf8'));
    const { users, ...rest } = whole;
    const windows = (value) => `\uFEFF${JSON.stringify(value, null, 2).replaceAll('\n', '\r\n')}`;
    folder.write({ first: windows(rest), second: windows({ users }), empty: '' });
    const paths = ['missing', 'empty', 'first', 'second', 'kubeconfig'].map((name) => join(folder.path, name));
    expect(await connect(paths.join(':')).find(kinds.Namespace, defaultNamespace)).toBeDefined();
  });

  it.each([
    ['is empty', { config: '' }],
    ['has no context', { config: 'clusters: []' }],
    ['is missing', {}],
    ['is not YAML', { config: 'users: [token: hunter2\nclusters: {' }],
  ])('that %s is refused by its path', (_, files) => {
    folder.write(files);
    expect(() => connect(join(folder.path, 'config'))).toThrow(join(folder.path, 'config'));
    expect(() => connect(join(folder.path, 'config'))).not.toThrow('hunter2');
  });
});

describe('outside a cluster', () => {
  /** A proxy that leads every tunnel to the API server, whatever name is asked for. */
  async function startTunnelProxy() {
    const tunnels = [];
    const server = createServer().on('connect', ({ url, headers }, socket) => {
      tunnels.push([url, headers['proxy-authorization']]);
      const upstream = connectTcp(Number(new URL(cluster.server).port), '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(upstream).pipe(socket);
      for (const end of [socket, upstream]) closers.push(() => end.on('error', () => undefined).destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    closers.push(() => server.close());
    return { tunnels, address: `127.0.0.1:${server.address().port}` };
  }

  it('the API server is reached through HTTPS_PROXY, unless the kubeconfig has a `proxy-url`', async () => {
    const [ofEnvironment, ofKubeconfig] = await Promise.all([startTunnelProxy(), startTunnelProxy()]);
    const environment = jest.replaceProperty(process, 'env', { HTTPS_PROXY: `me:secret@${ofEnvironment.address}` });
    closers.push(() => environment.restore());
    // The API server's certificate has this name.
    const server = 'https://kubernetes.default.svc:6443';
    for (const fields of [{ server }, { server, 'proxy-url': `http://${ofKubeconfig.address}` }]) {
      const client = connect(kubeconfigOf({ token: cluster.token }, fields));
      expect((await client.get(kinds.Namespace, defaultNamespace)).metadata.name).toBe('default');
    }
    expect(ofEnvironment.tunnels).toEqual([['kubernetes.default.svc:6443', `Basic ${btoa('me:secret')}`]]);
    expect(ofKubeconfig.tunnels).toEqual([['kubernetes.default.svc:6443', undefined]]);
  });
});

describe('calls', () => {
  it('fail with the code and reason of the refusal', async () => {
    const client = connect();
    const manifest = { metadata: { name: 'typed', namespace: 'default' } };
    const created = await client.create(kinds.ConfigMap, manifest);
    await client.replace(kinds.ConfigMap, { ...created, data: { a: '1' } });
    await expect(client.create(kinds.ConfigMap, manifest)).rejects.toMatchObject({ reason: 'AlreadyExists' });
    expect(isConflict(await client.replace(kinds.ConfigMap, created).catch((error) => error))).toBe(true);
    await expect(client.delete(kinds.ConfigMap, manifest.metadata, { uid: 'another' })).rejects.toThrow('UID');
    expect(await client.delete(kinds.ConfigMap, manifest.metadata)).toBe(true);
    expect(await client.delete(kinds.ConfigMap, manifest.metadata)).toBe(false);
  });

  it("keep the fields that client-node's models drop", async () => {
    const ingress = [{ from: [{ podSelector: { matchLabels: { app: 'a' } } }] }];
    const manifest = { metadata: { name: 'policy', namespace: 'default' }, spec: { podSelector: {}, ingress } };
    expect((await connect().apply(kinds.NetworkPolicy, manifest)).spec.ingress).toEqual(ingress);
  });

  it('never let a name reach another path', async () => {
    const client = connect();
    await expect(client.get(kinds.Secret, { namespace: 'default', name: '..' })).rejects.toThrow('not a valid name');
    const climbing = { namespace: 'default', name: '../../kube-system' };
    await expect(client.get(kinds.Secret, climbing)).rejects.toMatchObject({ name: 'KubeError' });
  });

  it('wait out a 429, unless that would pass their deadline', async () => {
    const { proxy, client } = await throughProxy();
    const throttle = (seconds) => ({ status: 429, headers: { 'retry-after': seconds } });
    const answers = [throttle('1'), undefined, throttle('3600')];
    proxy.intercept = () => answers.shift();
    expect((await client.get(kinds.Namespace, defaultNamespace)).metadata.name).toBe('default');
    await expect(client.get(kinds.Namespace, defaultNamespace)).rejects.toMatchObject({ code: 429 });
    expect(proxy.requests).toHaveLength(3);
  });

  it('are not repeated after a 5xx, which may have been carried out', async () => {
    const { proxy, client } = await throughProxy();
    proxy.intercept = () => ({ status: 502, body: '<h1>Bad gateway</h1>' });
    await expect(client.create(kinds.Namespace, { metadata: { name: 'once' } })).rejects.toThrow('HTTP 502');
    expect(proxy.requests).toHaveLength(1);
  });

  it('end at their deadline', async () => {
    const { proxy, client } = await throughProxy();
    proxy.freeze();
    await expect(client.with({ timeoutMs: 200 }).list(kinds.Namespace)).rejects.toThrow('took over 0.2 s');
  });

  it('that are aborted while they wait for a connection never leave', async () => {
    const { proxy, client } = await throughProxy();
    const { promise: released, resolve: release } = Promise.withResolvers();
    proxy.intercept = () => released;
    const stuck = Promise.all(Array.from({ length: 64 }, () => client.get(kinds.Namespace, defaultNamespace)));
    await eventually(() => expect(proxy.requests).toHaveLength(64));
    const late = client.with({ timeoutMs: 50 }).create(kinds.Namespace, { metadata: { name: 'late' } });
    await expect(late).rejects.toThrow('took over');
    release(undefined);
    await stuck;
    expect([await client.find(kinds.Namespace, { name: 'late' }), proxy.writes]).toEqual([undefined, []]);
  });

  it('carry text that is split between packets, and still refuse an apply with a misspelt field', async () => {
    const client = connect();
    const manifest = { metadata: { name: 'large', namespace: 'default' }, data: { text: '€😀'.repeat(100_000) } };
    expect((await client.apply(kinds.ConfigMap, manifest)).data.text === manifest.data.text).toBe(true);
    await expect(client.apply(kinds.ConfigMap, { metadata: manifest.metadata, date: {} })).rejects.toThrow('.date');
  });

  it('for a lease get through while every other connection is stuck', async () => {
    const { proxy, client } = await throughProxy();
    const { promise: released, resolve: release } = Promise.withResolvers();
    proxy.intercept = ({ isLease }) => (isLease ? undefined : released);
    const stuck = Promise.all(Array.from({ length: 100 }, () => client.get(kinds.Namespace, defaultNamespace)));
    await eventually(() => expect(proxy.requests).toHaveLength(64));
    expect(await client.with({ lane: 'lease' }).list(kinds.Lease, { namespace: 'default' })).toEqual([]);
    release(undefined);
    expect(await stuck).toHaveLength(100);
  });
});

describe('a CRD from zod', () => {
  const resourceOf = (spec) =>
    defineResource({ group: 'zod.example', version: 'v1', kind: 'Zed', plural: 'zeds', spec });

  it('is accepted with every supported construct, and enforced', async () => {
    const Zed = resourceOf(
      z
        .strictObject({
          name: z.string().max(20).readonly(),
          port: z.union([z.int(), z.string()]).optional(),
          size: z.int().positive().default(3),
          mode: z.enum(['a', 'b']).nullable().optional(),
          nested: z.object({ on: z.boolean().default(true) }).prefault({}),
          labels: z.record(z.string(), z.string()).optional(),
          loose: z.looseObject({ known: z.string().optional() }).optional(),
          anything: z.unknown().optional(),
        })
        .meta({ 'x-kubernetes-validations': [{ rule: 'self.name == oldSelf.name', message: 'name is immutable' }] }),
    );
    await installCrds(cluster, [toCrd(Zed)]);
    const client = connect();
    const metadata = { name: 'z', namespace: 'default' };
    const spec = { name: 'z', port: 'http', loose: { extra: 1 }, anything: [{ a: 1 }] };
    expect((await client.create(Zed, { metadata, spec })).spec).toEqual({ ...spec, size: 3, nested: { on: true } });
    await expect(client.patch(Zed, metadata, { spec: { name: 'y' } })).rejects.toThrow('name is immutable');
    await expect(client.patch(Zed, metadata, { spec: { size: 0 } })).rejects.toMatchObject({ reason: 'Invalid' });
    expect(await client.find(defineKind({ ...Zed, plural: 'absent' }), metadata)).toBeUndefined();
  });

  const tree = z.object({
    get children() {
      return z.array(tree);
    },
  });

  it.each([
    ['a union', z.union([z.string(), z.boolean()])],
    ['a union', z.tuple([z.string(), z.boolean()])],
    ['recursion', tree],
    ['a pattern with look-ahead', z.hostname()],
  ])('that holds %s is refused by field', (construct, field) => {
    expect(() => toCrd(resourceOf(z.object({ field })))).toThrow(new RegExp(`Zed.spec.field.*hold ${construct}`));
  });
});
