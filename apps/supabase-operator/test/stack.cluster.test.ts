import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import {
  eventually,
  images,
  nodeStartTimeoutMs,
  offlineSupabaseCli,
  openShiftUser,
  tempFolder,
} from '@trimtab/testbed';
import { admissible } from '../src/stack/pod-template.ts';
import { privateCa } from './support/certificates.ts';
import { startCluster, type Cluster } from './support/cluster.ts';
import { runExample } from './support/examples.ts';
import { fewComponents } from './support/fleet.ts';
import { helm, installOldRelease } from './support/old-release.ts';
import { standInImages } from './support/stand-ins.ts';

jest.setTimeout(900_000);

const page = 'docs/supabase/instance.md';
const appFolder = join(import.meta.dirname, 'fixtures', 'app');
const readRootKey = "select pg_read_file('/etc/postgresql-custom/pgsodium_root.key')";
const apiHost = 'front.default.svc.cluster.local';
const slowly = { intervalMs: 1000 };
let cluster: Cluster;

beforeAll(async () => {
  // The other tests of projects, and `npm start`, run on IPv4.
  cluster = await startCluster({
    images: [images.postgresMetaImage, images.resticImage, ...standInImages],
    ingress: true,
    ipFamilies: ['IPv6'],
  });
  // Gives the cluster's DNS a name that leads to the ingress controller.
  const metadata = { namespace: 'default', name: 'front', labels: { 'kubernetes.io/service-name': 'front' } };
  await cluster.client.create(kinds.Service, { metadata, spec: { clusterIP: 'None', ports: [{ port: 80 }] } });
  await cluster.client.create(kinds.EndpointSlice, {
    metadata,
    addressType: 'IPv6',
    endpoints: [{ addresses: [cluster.node.address], conditions: { ready: true } }],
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
    `${host}:80:[${cluster.node.address}]`,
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
    spec: { restartPolicy: 'Never', terminationGracePeriodSeconds: 0, containers: [{ name, ...container }] },
  });
}

/** Starts a copy of a Deployment's pod as OpenShift would: with a user that no image knows, in the group 0. */
async function runAsOnOpenShift(namespace: string, name: string) {
  const { spec } = await cluster.client.get(kinds.Deployment, { namespace, name });
  const pod = admissible({ openshift: true }, spec!.template.spec!);
  const securityContext = { ...pod.securityContext, runAsUser: openShiftUser, runAsGroup: 0, fsGroup: openShiftUser };
  const metadata = { namespace, name: `openshift-${name}` };
  await cluster.client.create(kinds.Pod, { metadata, spec: { ...pod, securityContext } });
  await cluster.node.kubectl([
    'wait',
    '-n',
    namespace,
    `pod/${metadata.name}`,
    '--for=condition=Ready',
    '--timeout=5m',
  ]);
  await cluster.client.delete(kinds.Pod, metadata);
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
        targets: [cluster.node.address],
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

    // The ingress controller saw a private address, so Auth is told none, and least of all one that the client claims.
    const claims = ['X-Forwarded-For', 'X-Client-Address'].flatMap((name) => ['--header', `${name}: 192.0.2.66`]);
    const { headers } = JSON.parse((await throughIngress(apiHost, '/auth/v1/verify', ...claims)).body);
    expect(Object.keys(headers)).not.toContain('x-client-address');

    const tables = (key: string) =>
      throughIngress(apiHost, '/pg/tables?included_schemas=public', '--header', `apikey: ${key}`);
    expect(JSON.parse((await tables(keys['secret-key']!)).body)).toMatchObject([{ name: 'notes', rls_enabled: true }]);
    expect((await tables(keys['anon-key']!)).status).toBe(403);
    expect((await throughIngress('full-studio.supabase.test', '/')).status).toBe(401);
    const login = ['--user', `supabase:${keys['dashboard-password']}`];
    const studio = await throughIngress('full-studio.supabase.test', '/', ...login);
    expect(JSON.parse(studio.body)).toContainEqual(expect.objectContaining({ name: 'public' }));

    const listed = await throughIngress('full-studio.supabase.test', '/functions', ...login);
    expect(JSON.parse(listed.body)).toEqual(['hello', 'hello/index.ts']);

    await runPod('team', 'app', {
      image: 'supabase/postgres:17.6.1.136',
      command: ['psql', keys['database-url'], '-Atc', 'select count(*) from notes'],
    });
    await eventually(async () => expect(await cluster.node.kubectl(['logs', '-n', 'team', 'app'])).toBe('2'), slowly);

    await runPod('team', 'stranger', { image: 'busybox:1', command: ['sleep', '900'] });
    await cluster.node.kubectl(['wait', '-n', 'team', 'pod/stranger', '--for=condition=Ready', '--timeout=5m']);
    const pods = await cluster.client.list(kinds.Pod, { namespace });
    const fromStranger = (part: string, port: number, path = '/schemas') => {
      const address = pods.find(({ metadata }) => metadata.name.startsWith(part))!.status!.podIP;
      const request = `(printf 'GET ${path} HTTP/1.0\\r\\n\\r\\n'; sleep 1) | nc -w 20 ${address} ${port} 2>&1 || true`;
      return cluster.node.kubectl(['exec', '-n', 'team', 'stranger', '--', 'sh', '-c', request]);
    };
    const answers = await Promise.all([
      fromStranger('gateway', 8000, '/healthz'),
      fromStranger('meta', 8080),
      fromStranger('studio', 3000),
      ...[1337, 1338].map((port) => fromStranger('meta', port)),
      ...[3001, 8080].map((port) => fromStranger('studio', port)),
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

    await Promise.all(['gateway', 'meta'].map((name) => runAsOnOpenShift(namespace, name)));
    await cluster.change('full', { paused: true });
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
    const env = { ...offlineSupabaseCli, HOME: project.path, SUPABASE_WORKDIR: project.path };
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

    await cluster.remove('shop');
    expect(await cluster.client.find(kinds.Namespace, { name: 'supa-shop' })).toBeUndefined();
  },
);

test.concurrent(
  'an external server with a private CA is prepared, and a wrong password or image is named in status',
  async () => {
    const asItsOwner = 'postgres://supabase_admin:first@postgres.databases.svc/postgres';
    const env = [{ name: 'POSTGRES_PASSWORD', value: 'first' }];
    await runPod('databases', 'postgres', { image: 'supabase/postgres:17.6.1.136', env });
    await cluster.node.kubectl(['label', '-n', 'databases', 'pod', 'postgres', 'app=postgres']);
    await cluster.node.kubectl(['expose', '-n', 'databases', 'pod', 'postgres', '--port=5432']);
    await eventually(() => cluster.psql(asItsOwner, "create role admin superuser login password 'theirs'"), {
      ...slowly,
      timeoutMs: 360_000,
    });
    const { ca, cert, key } = privateCa('postgres.databases.svc');
    const save = (file: string, text: string) =>
      `copy (select string_to_table($$${text}$$, E'\\n')) to program 'umask 077; cat >${file}';`;
    await cluster.psql(
      asItsOwner,
      `${save('server.crt', cert)} ${save('server.key', key)} alter system set ssl = on; select pg_reload_conf()`,
    );
    await runExample(cluster.node, 'docs/supabase/services.md', 'An external database', 'yaml');
    await cluster.change('crm', fewComponents);
    await cluster.inPhase('crm', 'Provisioning');
    const setPassword = (password: string) =>
      cluster.client.apply(kinds.Secret, {
        metadata: { namespace: 'supa-crm', name: 'postgres-admin' },
        stringData: { password, 'ca.crt': ca },
      });

    await setPassword('wrong');
    expect((await cluster.inPhase('crm', 'Failed')).status!.errorMessage).toContain('password authentication failed');
    await setPassword('theirs');
    await cluster.inPhase('crm', 'Running');
    const url = (await cluster.keys('crm'))['database-url']!;
    expect(url).toMatch(/^postgres:\/\/supabase_admin:.*sslmode=verify-full$/);
    const asAuth = url.replace('supabase_admin', 'supabase_auth_admin').replace('verify-full', 'require');
    expect(await cluster.psql(asAuth, 'select current_schema')).toBe('auth');

    await cluster.change('crm', { gateway: { image: 'Not:An:Image' } });
    expect(findCondition(await cluster.inPhase('crm', 'Failed'), 'GatewayReady')!.reason).toBe('ImagePullFailed');
    await cluster.change('crm', { gateway: null });
    await cluster.inPhase('crm', 'Running');
    await cluster.change('crm', { paused: true });
  },
);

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

  await inOld("copy (select 'old key') to '/etc/postgresql-custom/pgsodium_root.key'");
  // A standby refuses this, and Patroni starts each member as one.
  await inOld("alter database postgres set default_transaction_isolation = 'serializable'");

  await cluster.node.kubectl(['annotate', 'namespace', namespace, 'supacontrol.io/adoptable-by=moved']);
  await cluster.create('moved', { ...fewComponents, database: { replicas: 2 }, adopt: { namespace, release: 'old' } });
  await cluster.inPhase('moved', 'Running');
  await helm(kubeconfig, 'uninstall', 'old', '--namespace', namespace);
  const url = 'postgres://postgres:example123456@sb-moved-db.backend.svc/postgres';
  await eventually(async () => expect(await cluster.psql(url, 'table kept')).toBe('old row'), slowly);
  const replica = 'postgres://supabase_admin:example123456@sb-moved-db-ro.backend.svc/postgres';
  await eventually(async () => expect(await cluster.psql(replica, readRootKey)).toBe('old key\n'), slowly);
  const claim = await cluster.client.get(kinds.PersistentVolumeClaim, { namespace, name: 'old-supabase-db' });
  expect(claim.metadata.deletionTimestamp).toBeUndefined();
  await cluster.change('moved', { paused: true });
});
