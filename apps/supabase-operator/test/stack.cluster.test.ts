import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually, images, nodeAddress, nodeStartTimeoutMs, tempFolder } from '@trimtab/testbed';
import { startCluster, type Cluster } from './support/cluster.ts';
import { runExample } from './support/examples.ts';
import { fewComponents } from './support/fleet.ts';
import { helm, installOldRelease } from './support/old-release.ts';
import { standInImages } from './support/stand-ins.ts';

jest.setTimeout(900_000);

const page = 'docs/supabase/instance.md';
const appFolder = join(import.meta.dirname, 'fixtures', 'app');
const quietCli = { DO_NOT_TRACK: '1', SUPABASE_TELEMETRY_DISABLED: '1', SUPABASE_NO_UPDATE_NOTIFIER: '1' };
const readRootKey = "select pg_read_file('/etc/postgresql-custom/pgsodium_root.key')";
const apiHost = 'front.default.svc.cluster.local';
const slowly = { intervalMs: 1000 };
let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster({ images: [images.postgresMetaImage, ...standInImages], ingress: true });
  // Gives the cluster's DNS a name that leads to the ingress controller.
  const metadata = { namespace: 'default', name: 'front', labels: { 'kubernetes.io/service-name': 'front' } };
  await cluster.client.create(kinds.Service, { metadata, spec: { clusterIP: 'None', ports: [{ port: 80 }] } });
  await cluster.client.create(kinds.EndpointSlice, {
    metadata,
    addressType: 'IPv4',
    endpoints: [{ addresses: [nodeAddress], conditions: { ready: true } }],
    ports: [{ port: 80 }],
  });
}, nodeStartTimeoutMs);
afterAll(() => cluster?.stop());

const example = (heading: string, language: 'yaml' | 'sh', env = {}) =>
  runExample(cluster.node, page, heading, language, env);

async function throughIngress(host: string, path: string, ...options: string[]) {
  const curl = [
    'curl',
    '--silent',
    '--max-time',
    '30',
    '--write-out',
    '\n%{http_code}',
    '--resolve',
    `${host}:80:${nodeAddress}`,
  ];
  const [, body, status] = /^([^]*)\n(\d+)$/.exec(
    await cluster.node.exec([...curl, ...options, `http://${host}${path}`]),
  )!;
  return { status: Number(status), body: body! };
}

async function runApp(url: string, key: string) {
  const env = { SUPABASE_URL: url, SUPABASE_KEY: key };
  return JSON.parse(await cluster.node.exec(['node', join(appFolder, 'client.mjs')], { env }));
}

async function runPod(namespace: string, name: string, container: object) {
  await cluster.client.apply(kinds.Namespace, { metadata: { name: namespace } });
  await cluster.node.apply({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace, name },
    spec: { restartPolicy: 'Never', containers: [{ name, ...container }] },
  });
}

test.concurrent(
  'the whole stack serves an app, with any password, and keeps strangers from Studio and postgres-meta',
  async () => {
    const [namespace, password] = ['supa-full', "p@ss%w$(HOME)o'rd/#1"];
    const functions = { sources: [{ name: 'hello', configMapRef: { name: 'hello' } }] };
    const spec = { keys: { secretRef: { name: 'mine' } }, pooler: { enabled: true }, functions, ingress: { apiHost } };
    await cluster.create('full', spec);
    await cluster.inPhase('full', 'Pending', 'KeysNotSupplied');
    await cluster.client.create(kinds.ConfigMap, {
      metadata: { namespace, name: 'hello' },
      data: { 'index.ts': 'hello()' },
    });
    await cluster.client.create(kinds.Secret, {
      metadata: { namespace, name: 'mine' },
      stringData: { 'postgres-password': password },
    });
    await cluster.inPhase('full', 'Running');
    const keys = await cluster.keys('full');
    await eventually(async () =>
      expect((await cluster.get('full')).status!.endpoints).toContainEqual({
        hostname: apiHost,
        targets: [nodeAddress],
      }),
    );
    await cluster.sql('full', `\\i ${appFolder}/supabase/migrations/20260101000000_notes.sql`);

    await eventually(async () => {
      expect(await runApp(keys['api-url']!, keys['publishable-key']!)).toMatchObject({
        notes: [{ body: 'for all' }],
        auth: { user: { service: 'auth', url: '/user' } },
        storage: { service: 'storage', url: '/bucket/files' },
        functions: { source: 'hello()' },
        realtime: { success: true },
      });
    }, slowly);
    expect((await runApp('http://full-kong.supa-full.svc:8000', keys['service-role-key']!)).notes).toHaveLength(2);

    const tables = (key: string) =>
      throughIngress(apiHost, '/pg/tables?included_schemas=public', '--header', `apikey: ${key}`);
    expect(JSON.parse((await tables(keys['secret-key']!)).body)).toMatchObject([{ name: 'notes', rls_enabled: true }]);
    expect((await tables(keys['anon-key']!)).status).toBe(403);
    expect((await throughIngress('full-studio.supabase.test', '/')).status).toBe(401);
    const studio = await throughIngress(
      'full-studio.supabase.test',
      '/',
      '--user',
      `supabase:${keys['dashboard-password']}`,
    );
    expect(JSON.parse(studio.body)).toContainEqual(expect.objectContaining({ name: 'public' }));

    await runPod('team', 'app', {
      image: 'supabase/postgres:17.6.1.136',
      command: ['psql', keys['database-url'], '-Atc', 'select count(*) from notes'],
    });
    await eventually(async () => expect(await cluster.node.kubectl(['logs', '-n', 'team', 'app'])).toBe('2'), slowly);

    await cluster.running('neighbour', fewComponents);
    const pods = await cluster.client.list(kinds.Pod, { namespace });
    const fromNeighbour = (part: string, port: number, path = '/schemas') => {
      const address = pods.find(({ metadata }) => metadata.name.startsWith(part))!.status!.podIP;
      const request = `(printf 'GET ${path} HTTP/1.0\\r\\n\\r\\n'; sleep 1) | nc -w 20 ${address} ${port} 2>&1 || true`;
      return cluster.node.kubectl(['exec', '-n', 'supa-neighbour', 'deploy/gateway', '--', 'sh', '-c', request]);
    };
    const answers = await Promise.all([
      fromNeighbour('gateway', 8000, '/healthz'),
      fromNeighbour('meta', 8080),
      fromNeighbour('studio', 3000),
      ...[1337, 1338].map((port) => fromNeighbour('meta', port)),
      ...[3001, 8080].map((port) => fromNeighbour('studio', port)),
    ]);
    expect(answers.map((answer) => /200 OK|401|refused/.exec(answer)?.[0])).toEqual([
      '200 OK',
      '401',
      '401',
      'refused',
      'refused',
      'refused',
      'refused',
    ]);
    await Promise.all(['full', 'neighbour'].map((name) => cluster.change(name, { paused: true })));
  },
);

test.concurrent(
  "the page's project takes migrations, and keeps its data through rotation, pause and retention",
  async () => {
    await example('Example', 'yaml');
    await cluster.change('shop', fewComponents);
    await cluster.inPhase('shop', 'Running');
    expect(await example('Example', 'sh')).toMatch(/^postgres$/m);

    const project = tempFolder('app');
    cpSync(appFolder, project.path, { recursive: true });
    const env = { ...quietCli, HOME: project.path, SUPABASE_WORKDIR: project.path };
    expect(await example('Migrations and types', 'sh', env).finally(project.remove)).toMatch(
      /"notes": {\s+Row: {\s+"body": string/,
    );

    const old = await cluster.keys('shop');
    await example('Rotating keys', 'sh');
    await cluster.inPhase('shop', 'Running');
    await eventually(
      async () => expect(await cluster.sql('shop', 'select current_user', 'authenticator')).toBe('authenticator'),
      slowly,
    );
    await expect(cluster.psql(old['database-url']!, 'select 1')).rejects.toThrow('password authentication failed');

    await example('Pausing', 'sh');
    await cluster.inPhase('shop', 'Paused');
    await eventually(async () => expect(await cluster.names(kinds.Pod, 'supa-shop')).toEqual([]));
    await example('Deleting', 'sh');
    await example('Deleting', 'yaml');
    await cluster.change('shop', fewComponents);
    await cluster.inPhase('shop', 'Running');
    await eventually(async () => expect(await cluster.sql('shop', 'select count(*) from notes')).toBe('2'), slowly);
    expect(await cluster.sql('shop', readRootKey, 'supabase_admin')).toBe(old['vault-root-key']);

    await cluster.change('shop', { gateway: { image: 'Not:An:Image' } });
    expect(findCondition(await cluster.inPhase('shop', 'Failed'), 'GatewayReady')!.reason).toBe('ImagePullFailed');
    await cluster.change('shop', { gateway: null });
    await cluster.inPhase('shop', 'Running');
    await cluster.remove('shop');
    expect(await cluster.client.find(kinds.Namespace, { name: 'supa-shop' })).toBeUndefined();
  },
);

test.concurrent('an external server is prepared once the operator can log in to it', async () => {
  const env = [{ name: 'POSTGRES_PASSWORD', value: 'first' }];
  await runPod('databases', 'postgres', { image: 'supabase/postgres:17.6.1.136', env });
  await cluster.node.kubectl(['label', '-n', 'databases', 'pod', 'postgres', 'app=postgres']);
  await cluster.node.kubectl(['expose', '-n', 'databases', 'pod', 'postgres', '--port=5432']);
  await eventually(
    () =>
      cluster.psql(
        'postgres://supabase_admin:first@postgres.databases.svc/postgres',
        "create role admin superuser login password 'theirs'",
      ),
    { ...slowly, timeoutMs: 360_000 },
  );
  await example('An external database', 'yaml');
  await cluster.change('crm', fewComponents);
  await cluster.inPhase('crm', 'Provisioning');
  const setPassword = (password: string) =>
    cluster.client.apply(kinds.Secret, {
      metadata: { namespace: 'supa-crm', name: 'postgres-admin' },
      stringData: { password },
    });

  await setPassword('wrong');
  expect((await cluster.inPhase('crm', 'Failed')).status!.errorMessage).toContain('password authentication failed');
  await setPassword('theirs');
  await cluster.inPhase('crm', 'Running');
  expect(await cluster.sql('crm', 'select current_schema', 'supabase_auth_admin')).toBe('auth');
});

test.concurrent("an adopted release's rows outlive `helm uninstall`", async () => {
  const [namespace, { kubeconfig }] = ['backend', cluster.node];
  await installOldRelease(kubeconfig, namespace, 'old', { postgresImage: 'supabase/postgres:17.6.1.136' });
  const inOld = (sql: string) =>
    cluster.node.kubectl([
      'exec',
      '-n',
      namespace,
      'old-supabase-db-0',
      '--',
      'psql',
      '-h',
      '127.0.0.1',
      '-U',
      'supabase_admin',
      'postgres',
      '-c',
      sql,
    ]);
  await eventually(() => inOld("create table kept as select 'old row' as body; grant all on kept to postgres"), {
    ...slowly,
    timeoutMs: 360_000,
  });

  await cluster.node.kubectl(['annotate', 'namespace', namespace, 'supacontrol.io/adoptable-by=moved']);
  await cluster.create('moved', { ...fewComponents, adopt: { namespace, release: 'old' } });
  await cluster.inPhase('moved', 'Running');
  await helm(kubeconfig, 'uninstall', 'old', '--namespace', namespace);
  const url = 'postgres://postgres:example123456@sb-moved-db.backend.svc/postgres';
  await eventually(async () => expect(await cluster.psql(url, 'table kept')).toBe('old row'), slowly);
  const claim = await cluster.client.get(kinds.PersistentVolumeClaim, { namespace, name: 'old-supabase-db' });
  expect(claim.metadata.deletionTimestamp).toBeUndefined();
});
