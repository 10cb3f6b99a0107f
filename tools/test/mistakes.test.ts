// What the API server says to mistaken manifests of every kind, and what becomes of those that it stored earlier.
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { findCondition, KubeClient, kinds, parseQuantity, sizeProblem } from '@trimtab/reconcile-kit';
import { eventually, installCrds, ourCrds, startBuiltApp, startControlPlane, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { parse } from 'yaml';

const release = 'b143c3d';
const crds = ourCrds();
let cluster, operator;

function collectionOf(kind) {
  const { group, scope, names, versions } = crds.find(({ spec }) => spec.names.kind === kind).spec;
  const apiVersion = `${group}/${versions[0].name}`;
  return { apiVersion, path: `/apis/${apiVersion}${scope === 'Cluster' ? '' : '/namespaces/default'}/${names.plural}` };
}

const pathOf = (kind, name) => `${collectionOf(kind).path}/${name}`;

/** Resolves to the API server's message, or to `accepted`. */
const verdictOn = (method, path, body) =>
  cluster.request(method, path, body).then(
    () => 'accepted',
    (error) => {
      if (error.status !== 422 && error.status !== 400) throw error;
      return JSON.parse(error.message.slice(error.message.indexOf('{'))).message;
    },
  );

function create(kind, name, spec, query = '') {
  const { apiVersion, path } = collectionOf(kind);
  return verdictOn('POST', path + query, { apiVersion, kind, metadata: { name }, spec });
}

async function tryOut(kind, spec, name = 'trial') {
  const verdict = await create(kind, name, spec, '?dryRun=All');
  expect(verdict).not.toMatch(/[\^$]|\[a-z|regex|regular expression|failed rule|evaluating rule/);
  return verdict;
}

const tryInstance = (spec) => tryOut('SupabaseInstance', { projectName: 'shop', ...spec });
const tryServer = (spec, name?) => tryOut('Bind9Instance', { role: 'primary', ...spec }, name);
const tryChild = (plural, spec) =>
  verdictOn('POST', `/api/v1/namespaces/default/${plural}?dryRun=All`, { metadata: { name: 'trial' }, spec });
const sized = (size) => ({ database: { volume: { size } } });
const limited = (limits) => ({ database: { resources: { limits } } });

/** By name, the specs that the release's CRDs took. */
const storedInstances = {
  gigabytes: sized('10GB'),
  fraction: sized('1.1Gi'),
  bytes: sized(20),
  'half-core': { gateway: { resources: { limits: { cpu: '.5' } } } },
  'tiny-limit': limited({ memory: '512m' }),
  'tiny-request': { database: { resources: { requests: { memory: '512m' } } } },
  empty: { rest: { resources: { limits: { memory: '1GB' } } } },
  filled: { rest: { resources: { limits: { memory: '1GB' } } } },
  'tiny-service': { rest: { resources: { limits: { memory: '512m' } } } },
  everything: {
    ingressClass: 'My Class',
    ingressDomain: 'Example.com.',
    ingress: { apiHost: '192.0.2.1', studioHost: `${'s'.repeat(64)}.test`, annotations: { 'a b': '' } },
    rest: {
      resources: { requests: { cpu: 2, memory: '1GB', gpu: 1 }, limits: { cpu: 1 } },
      env: [{ name: 'A', valueFrom: {} }],
      placement: {
        nodeSelector: { 'a b': 'c d' },
        tolerations: [{ value: true }],
        topologySpreadConstraints: [{ labelSelector: {} }],
      },
    },
  },
};
const storedServer = {
  volumes: [{ name: 'My Logs', emptyDir: {} }],
  role: 'primary',
  storage: { persistentVolumeClaim: { size: '1GB', accessModes: ['RWO'] }, emptyDir: { sizeLimit: 256 } },
  service: { spec: { type: 'Loadbalancer', ports: [{ port: '53', nodePort: 30_053 }] } },
};

beforeAll(async () => {
  const changed = crds.filter(({ spec }) => /^(SupabaseInstance|Bind9Instance)$/.test(spec.names.kind));
  const released = changed.map(async ({ metadata }) => {
    const { stdout } = await execa({ cwd: workspaceRoot })`git show ${release}:crds/${metadata.name}.yaml`;
    return parse(stdout);
  });
  cluster = await startControlPlane({ crds: await Promise.all(released) });
  for (const [name, spec] of Object.entries(storedInstances))
    expect(await create('SupabaseInstance', name, { projectName: name, ...spec })).toBe('accepted');
  expect(await create('Bind9Instance', 'ns1.example', storedServer)).toBe('accepted');
  await installCrds(cluster, crds);
  // The API server takes up a changed CRD a moment after it has stored it.
  await eventually(async () => expect(await tryInstance(sized('10GB'))).not.toBe('accepted'));
  await eventually(async () => expect(await tryServer(storedServer)).not.toBe('accepted'));
});

afterAll(async () => {
  await operator?.stop();
  await cluster?.stop();
});

describe('a quantity', () => {
  it.each([
    ['10GB', '10GB is not a quantity: did you mean 10Gi?'],
    ['10 GiB', 'did you mean 10Gi?'],
    ['1.5tb', 'did you mean 1.5Ti?'],
    [20, '20 means bytes: did you mean 20Gi?'],
    ['10240', 'did you mean 10240Mi?'],
    ['500m', '500m means thousandths of a byte: did you mean 500Mi?'],
    ...[0, '0Gi', '-1Gi', '20k', 'Gi', '1,5Gi', 'large', '', '1e30'].map((size) => [size, 'at least 1M, such as 10Gi']),
  ])('%j is refused as a size, in the same words by the API server and by the kit', async (size, words) => {
    expect(sizeProblem('volume', size)).toContain(words);
    expect(await tryInstance(sized(size))).toContain(sizeProblem('volume', size));
  });

  it.each(['1.1Gi', '.5Ti', '10G', '1e10', '1Mi', '1181116006400m', 10 * 2 ** 30])('%j is a size', async (size) => {
    expect([await tryInstance(sized(size)), sizeProblem('volume', size)]).toEqual(['accepted', undefined]);
  });

  it.each([
    [limited({ memory: '512m' }), 'did you mean 512Mi?'],
    [limited({ memory: '512MB' }), 'did you mean 512Mi?'],
    [limited({ memory: 512 }), 'did you mean 512Mi?'],
    [limited({ memory: 2 }), 'did you mean 2Gi?'],
    [limited({ cpu: '500M' }), 'from 0 to 4096 cores'],
    [limited({ cpu: 'half' }), 'such as 2, "0.5" or 500m'],
    [limited({ cpu: '.5', memory: 0 }), 'accepted'],
    [
      { auth: { resources: { requests: { memory: '1Gi' }, limits: { memory: '1G' } } } },
      'the request of 1Gi for memory is more than its limit of 1G',
    ],
    [{ storage: { volume: { size: '10GB' } } }, 'did you mean 10Gi?'],
    [{ backup: { volume: { size: 50 } } }, 'did you mean 50Gi?'],
  ])('in %j: %s', async (spec, words) => {
    expect(await tryInstance(spec)).toContain(words);
  });

  it('is read as the API server reads it', async () => {
    const digits = fc.stringMatching(/^[0-9]{1,12}$/);
    const number = fc.oneof(digits, fc.stringMatching(/^([0-9]{1,12}[.][0-9]{0,12}|[.][0-9]{1,12})$/));
    const unit = fc.constantFrom(...'n u m  k M G T P E Ki Mi Gi Ti Pi Ei e3 E-7 e+02 e-12 K GB gi mi i e'.split(' '));
    const samples = await fc.sample(fc.tuple(fc.constantFrom('', '+'), number, unit), { seed: 12, numRuns: 300 });
    // The API server keeps a sizeLimit exactly, and writes it back in a canonical form.
    const readBack = async (texts) => {
      const volumes = texts.map((sizeLimit, index) => ({ name: `v${index}`, emptyDir: { sizeLimit } }));
      const pod = { metadata: { name: 'trial' }, spec: { containers: [{ name: 'a', image: 'a' }], volumes } };
      const { spec } = await cluster.request('POST', '/api/v1/namespaces/default/pods?dryRun=All', pod);
      return spec.volumes.map(({ emptyDir }) => emptyDir.sizeLimit);
    };
    const { good, bad } = Object.groupBy(
      samples.map((parts) => parts.join('')),
      (text) => (parseQuantity(text) === undefined ? 'bad' : 'good'),
    );
    // Its canonical form has no unit beyond E, and drops it.
    const texts = good.filter((text) => parseQuantity(text) < 10n ** 30n);
    expect(Math.min(texts.length, 4 * bad.length)).toBeGreaterThan(150);
    expect((await readBack(texts)).map(parseQuantity)).toEqual(texts.map(parseQuantity));
    for (const text of bad) await expect(readBack([text])).rejects.toMatchObject({ status: 400 });
  });
});

describe('what a child object would refuse is refused on apply, and no more', () => {
  const secretKeyRef = { name: 'a', key: 'b' };
  const spread = { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' };

  it.each([
    [{ env: [{ name: 'A' }, { name: 'B', value: '', valueFrom: { secretKeyRef } }] }, 'accepted'],
    [{ env: [{ name: 'A' }, { name: 'B', value: 'b', valueFrom: { secretKeyRef } }] }, 'B takes either a value'],
    [{ env: [{ name: 'A', valueFrom: {} }] }, 'A takes either a value'],
    [{ env: [{ name: 'A', valueFrom: { secretKeyRef, configMapKeyRef: secretKeyRef } }] }, 'one of secretKeyRef'],
    [{ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'My Secret', key: 'b' } } }] }, 'must be lower-case'],
    [{ resources: { limits: { 'ephemeral-storage': '1Gi', 'nvidia.com/gpu': 1 } } }, 'accepted'],
    [{ resources: { requests: { cpu: '1000m', 'a.test/b': 1 }, limits: { cpu: 1, 'a.test/b': '1' } } }, 'accepted'],
    [
      { resources: { requests: { cpu: '0.3', memory: '1.1Gi' }, limits: { cpu: '300m', memory: '1181116006400m' } } },
      'accepted',
    ],
    [{ resources: { limits: { ram: '1Gi' } } }, 'a resource is cpu, memory'],
    [{ resources: { limits: { 'ephemeral-storage': '1GB' } } }, 'must be a quantity'],
    [{ resources: { limits: { cpu: -1 } } }, 'cores'],
    [{ resources: { requests: { cpu: 2 }, limits: { cpu: '1500m' } } }, 'more than its limit'],
    [{ resources: { requests: { 'nvidia.com/gpu': 1 } } }, 'needs a limit too'],
    [{ placement: { nodeSelector: { 'kubernetes.io/os': 'linux', Spot: '' } } }, 'accepted'],
    [{ placement: { nodeSelector: { 'disk type': 'ssd' } } }, 'disk type: a key must be'],
    [{ placement: { nodeSelector: { disk: 'fast ssd' } } }, 'disk: a value must be'],
    [{ placement: { tolerations: [{ operator: 'Exists' }, { key: 'a', value: 'b', effect: '' }] } }, 'accepted'],
    [{ placement: { tolerations: [{ key: 'a', effect: 'NoExecute', tolerationSeconds: 5 }] } }, 'accepted'],
    [{ placement: { tolerations: [{ key: 'a', effect: 'NoSchedul' }] } }, '"NoSchedule"'],
    [{ placement: { tolerations: [{ key: 'a', operator: 'Exists', value: 'b' }] } }, 'Exists takes no value'],
    [{ placement: { tolerations: [{ effect: 'NoSchedule' }] } }, 'needs a key'],
    [{ placement: { tolerations: [{ key: 'a', tolerationSeconds: 5 }] } }, 'needs the effect NoExecute'],
    [{ placement: { tolerations: [{ key: 'a', value: true }] } }, 'must be of type string'],
    [{ placement: { topologySpreadConstraints: [{ ...spread, labelSelector: {} }] } }, 'accepted'],
    [{ placement: { topologySpreadConstraints: [{ ...spread, maxSkew: undefined }] } }, 'needs maxSkew'],
  ])('a component with %j: %s', async (component, words) => {
    const { placement, ...container } = component;
    const ofPod = await tryChild('pods', { ...placement, containers: [{ name: 'a', image: 'a', ...container }] });
    expect(ofPod === 'accepted').toBe(words === 'accepted');
    expect(await tryInstance({ rest: component })).toContain(words);
  });

  it.each([
    [{ type: 'LoadBalancer', externalTrafficPolicy: 'Local', loadBalancerSourceRanges: ['192.0.2.0/24'] }, 'accepted'],
    [{ type: 'NodePort', ports: [{ name: 'dns-udp', port: 53, nodePort: 30_053 }] }, 'accepted'],
    [{ externalIPs: ['192.0.2.1'], externalTrafficPolicy: 'Local', sessionAffinity: '' }, 'accepted'],
    [{ type: 'Loadbalancer' }, '"LoadBalancer"'],
    [{ externalTrafficPolicy: 'Local' }, 'externalTrafficPolicy needs'],
    [{ loadBalancerClass: 'a.test/b' }, 'needs the type LoadBalancer'],
    [{ loadBalancerSourceRanges: ['192.0.2.0/24'] }, 'needs the type LoadBalancer'],
    [{ ports: [{ name: 'dns-udp', port: 53, nodePort: 30_053 }] }, 'needs the type NodePort'],
    [{ ports: [{ name: 'metrics' }] }, 'a port number'],
    [{ ports: [{ name: 'dns-udp', port: 65_536 }] }, 'less than or equal to 65535'],
  ])('a Service with %j: %s', async (spec, words) => {
    expect((await tryChild('services', { ports: [{ port: 53 }], ...spec })) === 'accepted').toBe(words === 'accepted');
    expect(await tryServer({ service: { spec } })).toContain(words);
    expect(await tryOut('Bind9Cluster', { secondary: { service: { spec } } })).toContain(words);
  });

  it.each([
    [{ ingress: { apiHost: '192.0.2.1' } }, 'apiHost must be a host name'],
    [{ ingress: { studioHost: '192.0.2.1' } }, 'studioHost must be a host name'],
    [{ ingress: { apiHost: '192.0.2.1.nip.test', studioHost: `${'s'.repeat(63)}.test` } }, 'accepted'],
    [{ ingress: { apiHost: `${'a'.repeat(64)}.test` } }, 'at most 63 characters between dots'],
    [{ ingress: { apiHost: 'https://api.test' } }, 'must be lower-case letters'],
    [{ ingress: { annotations: { 'Example.com/Key': 'any text' } } }, 'accepted'],
    [{ ingress: { annotations: { 'a/b/c': '' } } }, 'a/b/c: a key must be'],
    [{ ingressClass: '', ingressDomain: '' }, 'accepted'],
    [{ ingressClass: 'Nginx' }, 'the name of an IngressClass'],
    [{ ingressDomain: '*.apps.test' }, 'ingressDomain must be a domain'],
    [{ ingressDomain: `${'d'.repeat(64)}.test` }, 'ingressDomain must be a domain'],
    [{ ingressDomain: 'localhost:8000', ingress: { enabled: false, apiHost: '192.0.2.1' } }, 'accepted'],
    [{ ingressDomain: 'Unused', ingress: { apiHost: 'a.test', studioHost: 'b.test' } }, 'accepted'],
    [{ projectName: 'My Shop' }, 'a project name has'],
    [{ gateway: { trustedProxies: ['10.0.0.0/8', 'fd00::/8', '::/0'] } }, 'accepted'],
    [{ gateway: { trustedProxies: ['10.0.0.1'] } }, 'must be an address range'],
  ])('an instance with %j: %s', async (spec, words) => {
    expect(await tryInstance(spec)).toContain(words);
  });

  it.each([
    [{ storage: { persistentVolumeClaim: { size: '1GB' } } }, 'did you mean 1Gi?'],
    [{ storage: { persistentVolumeClaim: { size: '1Gi', storageClassName: '' } } }, 'accepted'],
    [{ storage: { persistentVolumeClaim: { storageClassName: 'Fast SSD' } } }, 'the name of a StorageClass'],
    [{ storage: { persistentVolumeClaim: { accessModes: ['RWO'] } } }, '"ReadWriteOnce"'],
    [{ storage: { emptyDir: { sizeLimit: '256m' } } }, 'did you mean 256Mi?'],
    [{ storage: { emptyDir: { medium: 'memory' } } }, 'must be Memory'],
    [{ service: { spec: { ports: [{ name: 'dns-udp', targetPort: 'dns-udp' }] } } }, 'accepted'],
    [{ service: { annotations: { 'a b': '' } } }, 'a b: a key must be'],
    [{ rndcKey: { secret: { metadata: { name: 'My_Key' } } } }, 'must be lower-case letters'],
    [{ rndcKey: { secret: { metadata: { name: 'key' }, stringData: { 'a/b': '' } } } }, 'a key must be up to 253'],
    [{ rndcKey: { rotateAfter: '30 days' } }, 'such as 720h'],
    [{ volumes: [{ name: 'a' }, { name: 'a' }] }, 'a name of its own'],
    [{ image: { image: '' } }, 'must be an image reference'],
  ])('a Bind9Instance with %j: %s', async (spec, words) => {
    expect(await tryServer(spec)).toContain(words);
  });

  it('a name that a Service cannot have, or labels that an instance cannot', async () => {
    const cluster = (length, replicas) => tryOut('Bind9Cluster', { secondary: { replicas } }, 'c'.repeat(length));
    expect(await tryServer({}, 'ns1.example')).toContain("the name is also a Service's");
    expect([await cluster(51, 10), await cluster(50, 11), await cluster(60, 0)]).toEqual(Array(3).fill('accepted'));
    for (const verdict of [await cluster(52, 1), await cluster(51, 11)]) expect(verdict).toContain('up to 51');
    expect(await tryOut('ClusterBind9Provider', { namespace: 'DNS' })).toContain('must be lower-case letters');
    expect(await tryOut('ClusterBind9Provider', { primary: { labels: { a: 'b c' } } })).toContain('a: a value must');
  });

  it("a subscription that is too long for an annotation's key", async () => {
    const subscribe = (length) =>
      tryOut('SecretManagerConfig', {
        sourceRef: { kind: 'Application', name: 'shop' },
        secrets: { environment: 'prod' },
        provider: { aws: { region: 'eu-west-1' } },
        notifications: { argocd: { subscriptions: [{ trigger: 't'.repeat(length), service: 'slack', channel: 'a' }] } },
      });
    expect([await subscribe(47), await subscribe(48)]).toEqual(['accepted', expect.stringContaining('at most 52')]);
  });
});

it("a child's refusal, which ends up in its owner's status, has no regular expression", async () => {
  const client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
  const refusalOf = (spec) =>
    client
      .create(kinds.Pod, { metadata: { name: 'trial', namespace: 'default' }, spec })
      .catch(({ message }) => message);
  const messages = await Promise.all([
    refusalOf({ containers: [{ name: 'A', image: 'a' }], nodeSelector: { 'a b': 'c d' } }),
    refusalOf({ containers: [{ name: 'a', image: 'a', resources: { limits: { memory: '1GB' } } }] }),
  ]).finally(() => client.close());
  expect(messages).toEqual([expect.stringContaining("(e.g. 'my-name'"), expect.stringContaining('such as 10Gi')]);
  expect(messages.join()).not.toMatch(/regex|regular expression|a-z0-9|0-9\./i);
});

describe('an object that was stored before the rules', () => {
  const instancePath = (name) => pathOf('SupabaseInstance', name);
  const patch = (name, spec) => verdictOn('PATCH', instancePath(name), { spec });
  const workloadsOf = async (name) =>
    (await cluster.request('GET', `/apis/apps/v1/namespaces/supa-${name}/statefulsets`)).items;
  const untilRolledOut = (name) => eventually(async () => expect(await workloadsOf(name)).toHaveLength(1));
  const untilInvalid = (name, words) =>
    eventually(async () =>
      expect(findCondition(await cluster.request('GET', instancePath(name)), 'Stalled')).toMatchObject({
        reason: 'InvalidSpec',
        message: expect.stringContaining(words),
      }),
    );

  beforeAll(async () => {
    operator = await startBuiltApp('supabase-operator', { KUBECONFIG: cluster.kubeconfig, POD_NAMESPACE: 'default' });
  });

  it.each([
    ['SupabaseInstance', 'everything', { paused: true, ingress: { tls: false }, rest: { replicas: 2 } }],
    ['Bind9Instance', 'ns1.example', { replicas: 0, storage: { storageType: 'emptyDir' } }],
  ])('%s %s takes a status, a finalizer and edits of other fields', async (kind, name, spec) => {
    const path = pathOf(kind, name);
    expect([
      await verdictOn('PATCH', `${path}/status`, { status: { lastHandledReconcileAt: 'now' } }),
      await verdictOn('PATCH', path, { metadata: { finalizers: ['test.example/kept'] } }),
      await verdictOn('PATCH', path, { spec }),
    ]).toEqual(Array(3).fill('accepted'));
  });

  it('cannot trade one mistake for another', async () => {
    expect(await patch('everything', { ingress: { apiHost: '192.0.2.2' } })).toContain('must be a host name');
    expect(await patch('everything', { rest: { env: [{ name: 'B', valueFrom: {} }] } })).toContain('B takes either');
    expect(await patch('everything', { rest: { resources: { requests: { cpu: 3 } } } })).toContain(
      'more than its limit',
    );
    expect(await patch('bytes', sized(30))).toContain('did you mean 30Gi?');
  });

  it('with a size of 10GB is told what to write, and runs once that is written', async () => {
    await untilInvalid('gigabytes', 'spec.database.volume.size: 10GB is not a quantity: did you mean 10Gi?');
    expect(await patch('gigabytes', sized('10Gi'))).toBe('accepted');
    await untilRolledOut('gigabytes');
  });

  it.each(['bytes', 'fraction'])('%s goes on running, and its volume can grow but not shrink', async (name) => {
    await untilRolledOut(name);
    expect(await patch(name, sized('2Gi'))).toBe('accepted');
    expect(await patch(name, sized('1.9Gi'))).toContain('a volume cannot shrink');
  });

  it.each(['half-core', 'tiny-request'])('%s runs', async (name) => {
    await untilRolledOut(name);
    expect(findCondition(await cluster.request('GET', instancePath(name)), 'Stalled')).toBeUndefined();
  });

  it('with a memory limit of 512m is not rolled out until that is corrected', async () => {
    await untilInvalid('tiny-limit', 'limits.memory: 512m means thousandths of a byte: did you mean 512Mi?');
    expect(await workloadsOf('tiny-limit')).toEqual([]);
    expect(await patch('tiny-limit', limited({ memory: '512Mi' }))).toBe('accepted');
    await untilRolledOut('tiny-limit');
  });

  /** Deletes the instance as the release would have left it, had it run before the mistake was made. */
  async function deleteAfterRunning(name, database?) {
    await untilInvalid(name, 'spec.rest.resources.limits.memory');
    const metadata = { finalizers: ['supacontrol.qubitquilt.com/finalizer'] };
    await cluster.request('PATCH', instancePath(name), { metadata, spec: { deletionPolicy: 'Retain' } });
    if (database) await cluster.request('PATCH', `${instancePath(name)}/status`, { status: { database } });
    await cluster.request('DELETE', instancePath(name));
  }
  const find = (name) => cluster.request('GET', instancePath(name));
  const withRows = { primary: 0, memberNumbers: [0], chartVersion: '0.7.2', image: 'postgres', hasServed: true };

  it('with an invalid spec can be deleted', async () => {
    await deleteAfterRunning('empty');
    await eventually(() => expect(find('empty')).rejects.toMatchObject({ status: 404 }));
  });

  it('with an invalid spec and rows is deleted only once its last backup is waived', async () => {
    await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: 'supa-filled' } });
    await deleteAfterRunning('filled', withRows);
    await eventually(async () =>
      expect(findCondition(await find('filled'), 'Ready')).toMatchObject({
        reason: 'FinalBackupFailed',
        message: expect.stringMatching(/did you mean 1Gi.*"finalBackup":false/),
      }),
    );
    expect(await workloadsOf('filled')).toEqual([]);
    expect(await patch('filled', { backup: { finalBackup: false } })).toBe('accepted');
    await eventually(() => expect(find('filled')).rejects.toMatchObject({ status: 404 }));
  });

  it("with a service's memory limit of 512m starts its database for the last backup", async () => {
    await deleteAfterRunning('tiny-service', withRows);
    await untilRolledOut('tiny-service');
    await eventually(async () => expect((await find('tiny-service')).status.database.closing).toBe(true));
  });
});

describe('every CRD', () => {
  /** The paths of the schemas below this one that pass a test. */
  const pathsWhere = (test, schema, path) => [
    ...(test(schema) ? [path] : []),
    ...Object.entries({ ...schema.properties, '[]': schema.items, '*': schema.additionalProperties }).flatMap(
      ([name, inner]) => (inner ? pathsWhere(test, inner, `${path}.${name}`) : []),
    ),
  ];
  const inAll = (test) =>
    crds.flatMap(({ spec }) => pathsWhere(test, spec.versions[0].schema.openAPIV3Schema, spec.names.kind));

  it('refuses in words: it has no pattern, which the API server would print, and no rule without a message', () => {
    const rulesOf = (schema) => schema['x-kubernetes-validations'] ?? [];
    expect(inAll((schema) => rulesOf(schema).length > 0)).toContain('SupabaseInstance.spec.rest.env.[].name');
    expect(inAll((schema) => schema.pattern !== undefined || rulesOf(schema).some(({ message }) => !message))).toEqual(
      [],
    );
  });

  it('fits the annotation in which a plain kubectl apply keeps a copy of it', () => {
    expect(crds.filter((crd) => JSON.stringify(crd).length > 250_000).map(({ metadata }) => metadata.name)).toEqual([]);
  });

  // Components are what makes this one large: each repeats the rules on resources, placement and variables.
  it("leaves SupabaseInstance room for one more component, in that annotation and in the API server's budget for CEL", async () => {
    const crd = structuredClone(crds.find(({ spec }) => spec.names.kind === 'SupabaseInstance'));
    const { properties } = crd.spec.versions[0].schema.openAPIV3Schema.properties.spec;
    properties.spare = properties.rest;
    const options = { input: JSON.stringify(crd), env: { KUBECONFIG: cluster.kubeconfig } };
    const { stdout } = await execa(options)`kubectl apply --dry-run=server --filename -`;
    expect(stdout).toContain('configured');
  });

  it('has short names that no other resource has', async () => {
    const rows = (await cluster.kubectl(['api-resources', '--no-headers'])).split('\n').map((row) => row.split(/ +/));
    // A row has five columns if it has short names, and four if not.
    const names = rows.flatMap((row) => (row.length === 5 ? row[1].split(',') : []));
    const ours = crds.flatMap(({ spec }) => spec.names.shortNames ?? []);
    expect(names).toEqual(expect.arrayContaining(['ns', 'sbi']));
    expect(ours.filter((name) => names.filter((other) => other === name).length !== 1)).toEqual([]);
  });
});
