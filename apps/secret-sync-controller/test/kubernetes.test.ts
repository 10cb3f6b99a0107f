// Kubernetes as a store, with the chart's rights on a real API server.
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { codeBlocks } from '@trimtab/testbed';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { group } from '../src/api/config.ts';
import { encrypt, profile } from './fixtures/sops.ts';
import { containing, startWorld } from './fixtures/world.ts';

let world, app;

beforeAll(async () => {
  world = await startWorld();
  app = await world.startApp();
});

afterAll(() => world?.stop());

const manifest = (name, stringData, rest = {}, labels?) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name, labels }, stringData, ...rest });
const find = (team, name) => world.client.find(kinds.Secret, team.ref(name));
async function valuesOf(team, name) {
  const secret = await find(team, name);
  return secret && Object.fromEntries(Object.entries(secret.data ?? {}).map(([key, value]) => [key, atob(value)]));
}
const inKubernetes = (spec = {}, kubernetes = {}) => ({
  provider: { kubernetes },
  secrets: { files: [{ path: '*' }] },
  ...spec,
});
async function teamWith(...options) {
  const team = await world.team();
  await team.configure(inKubernetes(...options));
  return team;
}

it.concurrent(
  "the manual's first example syncs a repository of Flux's guide into Vault and into Kubernetes",
  async () => {
    const team = await world.team({ namespace: 'team-shop', key: null });
    await team.secret('sops-age', { 'age.agekey': world.key.text });
    const literals = ['--from-literal=user=admin', '--from-literal=password=change-me'];
    const { stdout } = await execa('kubectl', [
      '--kubeconfig',
      world.cluster.kubeconfig,
      '-n',
      'team-shop',
      'create',
      'secret',
      'generic',
      'basic-auth',
      ...literals,
      '--dry-run=client',
      '-o',
      'yaml',
    ]);
    await team.commit({
      'clusters/prod/.sops.yaml': 'creation_rules: [{encrypted_regex: ^(data|stringData)$}]',
      'clusters/prod/kustomization.yaml':
        'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [basic-auth.yaml]',
      'clusters/prod/basic-auth.yaml': await encrypt(
        'a.yaml',
        stdout,
        world.key,
        '--encrypted-regex=^(data|stringData)$',
      ),
    });
    const [{ text }] = codeBlocks('docs/secrets/config.md', 'yaml');
    await world.cluster.apply(text.replace('https://vault.example.com', world.vault.address));
    for (const config of parseAllDocuments(text))
      await team.expectStatus({ description: '1 secret in sync' }, config.toJS().metadata.name);
    const values = { user: 'admin', password: 'change-me' };
    expect([await valuesOf(team, 'basic-auth'), await world.vault.read('shop/basic-auth')]).toEqual([values, values]);
  },
);

it.concurrent("Vault's fields and folders follow the file, and are pruned", async () => {
  const team = await world.team();
  await team.configure({ prune: true, secrets: { files: [{ path: '**', name: '{path}', groupBy: 'file' }] } });
  const fields = async (name) => (await world.vaultCall('GET', `${team.namespace}/data/${name}`)).data.data;
  await team.sync({ 'a/b/db.env': 'A=1\nB=2', 'a/old.env': 'C=3' });
  await team.sync({ 'a/b/db.env': 'A=1\n#B=2' });
  expect([await fields('a/b/db'), await fields('a/old')]).toEqual([{ A: '1' }, null]);
  team.proxy.requests.length = 0;
  await team.reconcileNow({ phase: 'Ready' });
  expect(team.proxy.writes).toEqual([]);
});

it.concurrent("a manifest gives its type, labels and bytes, drift is repaired, and others' labels stay", async () => {
  const team = await teamWith({ prune: true });
  const typed = { type: 'kubernetes.io/basic-auth', data: { 'key.bin': '/wBh' } };
  await team.sync({
    'a.json': manifest('db', { username: 'u' }, typed, { old: 'x' }),
    'b.json': manifest('gone', { a: '1' }),
  });
  await world.client.patch(kinds.Secret, team.ref('db'), {
    metadata: { labels: { theirs: 'y' } },
    stringData: { username: 'evil', extra: 'x' },
  });
  await team.reconcileNow({ phase: 'Ready' });
  expect(await valuesOf(team, 'db')).toEqual({ username: 'u', 'key.bin': '\xff\x00a' });

  await team.sync({ 'a.json': manifest('db', { username: 'u' }, typed, { new: 'x' }) });
  const { type, metadata } = await find(team, 'db');
  expect([type, metadata.labels, await find(team, 'gone')]).toEqual([
    typed.type,
    { new: 'x', theirs: 'y', [`${group}/managed`]: 'true' },
    undefined,
  ]);
  await team.reconcileNow({ phase: 'Ready' });
  expect((await find(team, 'db')).metadata.resourceVersion).toBe(metadata.resourceVersion);
  await team.sync(
    { 'a.json': manifest('db', { username: 'u' }) },
    { phase: 'Failed', description: containing('cannot change') },
  );
  await team.configure(inKubernetes({ deletionPolicy: 'Delete' }));
  await team.expectStatus({ phase: 'Failed' });
  await team.remove();
  expect([await find(team, 'db'), await find(team, 'vault-token')]).toEqual([undefined, expect.anything()]);
});

it.concurrent('other keys share a Secret as they were typed, and leave it only by the rules of pruning', async () => {
  const team = await teamWith({}, { secretName: 'app' });
  await team.sync({ 'a.env': 'DB_URL=x\nOLD=1\nOFF=1', 'b.yaml': 'hosts: [one]' });
  await team.sync({ 'a.env': 'DB_URL=y\n#OFF=1', 'b.yaml': 'hosts: [one]' });
  expect(await valuesOf(team, 'app')).toEqual({ DB_URL: 'y', OLD: '1', 'hosts.0': 'one' });

  await team.sync({ 'a.env': 'DB_URL=z', 'b.yaml': 'hosts: [' }, { phase: 'PartialFailure' });
  await team.configure(inKubernetes({ prune: true, pruneLimit: 1 }, { secretName: 'app' }));
  await team.expectStatus({ phase: 'PartialFailure' });
  await team.sync({ 'a.env': 'DB_URL=z' }, { phase: 'Failed', description: containing('pruning 2') });
  expect(await valuesOf(team, 'app')).toEqual({ DB_URL: 'z', OLD: '1', 'hosts.0': 'one' });
  await team.sync({ 'a.env': 'DB_URL=z\nOLD=1' });
  expect(await valuesOf(team, 'app')).toEqual({ DB_URL: 'z', OLD: '1' });
});

it.concurrent('an unreadable file, an emptied manifest or a vanished shared Secret loses no key', async () => {
  const team = await teamWith({ prune: true, pruneLimit: 2 });
  const manifests = { 'db.json': manifest('db', { a: '1' }), 'other.json': manifest('other', { a: '1' }) };
  const loose = { 'a.env': 'TOKEN=live', 'b.env': '#TOKEN=old\nB=1\nC=1' };
  await team.sync({ ...manifests, ...loose });
  await team.sync({ ...manifests, ...loose, 'a.env': 'oops' }, { phase: 'PartialFailure' });
  await team.sync({ ...manifests, ...loose, 'db.json': manifest('db', {}) }, { warningCount: 1 });
  await team.sync(manifests, { phase: 'PartialFailure', description: containing('pruning 3') });
  expect([await valuesOf(team, 'config'), await valuesOf(team, 'db')]).toEqual([
    { TOKEN: 'live', B: '1', C: '1' },
    { a: '1' },
  ]);
  await team.remove();
});

it.concurrent("a profile goes into the Secret of the config's name", async () => {
  const team = await teamWith({ secrets: {} });
  await team.sync({ [profile('shop')]: 'A=1' });
  expect(await valuesOf(team, 'config')).toEqual({ A: '1' });
});

it.concurrent(
  "no token is made or changed, and someone's Secret is taken over only if it is equal or on request",
  async () => {
    const team = await teamWith();
    const tokenType = { type: 'kubernetes.io/service-account-token' };
    const annotations = { 'kubernetes.io/service-account.name': 'default' };
    await world.client.create(kinds.Secret, { metadata: { ...team.ref('token'), annotations }, ...tokenType });
    await Promise.all([team.secret('equal', { a: '1' }), team.secret('theirs', { a: '1', b: '2' })]);
    const names = ['equal', 'theirs', 'token'];
    const files = {
      ...Object.fromEntries(names.map((name) => [`${name}.json`, manifest(name, { a: '1' })])),
      'new.json': manifest('new', { a: '1' }, tokenType),
    };
    const failures = [
      { message: containing('never made') },
      { message: containing('is not ours') },
      { message: containing('never changed') },
    ];
    await team.sync(files, { phase: 'PartialFailure', secretsSynced: 1, failures });
    await team.configure(inKubernetes({ overwriteUnmanaged: true }));
    await team.expectStatus({ secretsSynced: 2, failureCount: 2 });
    expect(await Promise.all([...names, 'new'].map((name) => valuesOf(team, name)))).toEqual([
      { a: '1' },
      { a: '1' },
      {},
      undefined,
    ]);
    await team.remove();
  },
);

it('workloads that use a changed Secret roll once, also when the first try is refused', async () => {
  const team = await teamWith({}, { restartWorkloads: true });
  const workload = (kind, name, container, volumes?) =>
    world.client.create(kind, {
      metadata: team.ref(name),
      spec: {
        selector: { matchLabels: { name } },
        template: {
          metadata: { labels: { name } },
          spec: { volumes, containers: [{ name, image: 'none', ...container }] },
        },
      },
    });
  const workloads = await Promise.all([
    workload(kinds.Deployment, 'env', { envFrom: [{ secretRef: { name: 'db' } }] }),
    workload(kinds.DaemonSet, 'volume', {}, [{ name: 'v', projected: { sources: [{ secret: { name: 'db' } }] } }]),
    workload(kinds.StatefulSet, 'other', { envFrom: [{ secretRef: { name: 'other' } }] }),
  ]);
  const generations = () =>
    Promise.all(
      workloads.map(async ({ kind, metadata }) => (await world.client.get(kinds[kind], metadata)).metadata.generation),
    );
  await team.sync({ 'a.json': manifest('db', { a: '1' }) });
  await team.sync({ 'a.json': manifest('db', { a: '1' }, {}, { only: 'labels' }) });
  expect(await generations()).toEqual([1, 1, 1]);

  const body = JSON.stringify({ kind: 'Status', code: 403, message: 'User "x" cannot list resource "daemonsets"' });
  app.proxy.intercept = ({ path }) => (path.includes('/daemonsets') ? { status: 403, body } : undefined);
  await team.sync(
    { 'a.json': manifest('db', { a: '2' }) },
    { phase: 'Retrying', description: containing('kubernetesStore') },
  );
  await app.stop();
  app = await world.startApp();
  await team.expectStatus({ phase: 'Ready' });
  expect(await generations()).toEqual([2, 2, 1]);
});
