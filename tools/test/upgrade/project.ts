import { expect, test } from '@jest/globals';
import { chartNamespace } from '@trimtab/local-cluster';
import { findCondition } from '@trimtab/reconcile-kit';
import { eventually, images, sample, shellLayer } from '@trimtab/testbed';
import { bucket, giveBucketAccess, startBucket } from './bucket.ts';
import { get, list, node, patch, patiently, secretValue, untilReady } from './cluster.ts';
import { giveIngressesAddress } from './ingress.ts';
import { acrossUpgrade, reconcileNow } from './upgrade.ts';

const apiVersion = 'supacontrol.qubitquilt.com/v1alpha1';
const instances = `/apis/${apiVersion}/supabaseinstances`;
const shop = `${instances}/shop`;
const namespace = 'supa-shop';
const rcloneImage = { names: ['rclone/rclone:1.73.3'], layers: [shellLayer, { programs: ['rclone'] }] };

const schema = `
  create table orders (id bigint generated always as identity primary key, body text);
  alter table orders enable row level security;
  create policy own on orders to authenticated using (body = auth.email());

  -- Supabase's image lets the role postgres create these two, for which stock Postgres wants a superuser.
  alter role postgres superuser;
  set role postgres;
  create function note_change() returns event_trigger language plpgsql as 'begin end';
  create event trigger note_change on ddl_command_end execute function note_change();
  create foreign data wrapper payments;
  create server billing foreign data wrapper payments;
  reset role;
  alter role postgres nosuperuser;`;

const contents = `
  select count(*), md5(string_agg(orders::text, ',' order by id)) from orders;
  select policyname, roles, qual from pg_policies where tablename = 'orders';
  select evtname, evtowner::regrole, evtenabled from pg_event_trigger where evtname = 'note_change';
  select fdwname, fdwowner::regrole, srvname from pg_foreign_data_wrapper w join pg_foreign_server on srvfdw = w.oid;
  select rolsuper from pg_roles where rolname = 'postgres';`;

/** Runs SQL as the superuser, by default on the primary. */
async function sql(project: string, statements: string, host?: string) {
  const url = new URL(await secretValue(`supa-${project}`, `${project}-secrets`, 'database-url'));
  Object.assign(url, { username: 'supabase_admin', hostname: host ?? url.hostname });
  const psql = ['psql', url.href, '-XqAt', '--single-transaction', '--set=ON_ERROR_STOP=1', '--file=-'];
  return node.exec(psql, { input: statements, env: { PGCONNECT_TIMEOUT: '10' } });
}

/** Returns the database's contents, which differ after each call. */
async function addRows() {
  await sql('shop', 'insert into orders (body) select md5(random()::text) from generate_series(1, 1000)');
  return sql('shop', contents);
}

const pods = (selector = '') => list(`/api/v1/namespaces/${namespace}/pods?labelSelector=${selector}`);

const expectOnBothMembers = (expected: string) =>
  patiently(async () => {
    const members = await pods('supacontrol.io/member');
    const found = await Promise.all(members.map(({ status }) => sql('shop', contents, status.podIP)));
    expect(found).toEqual([expected, expected]);
  });

async function podTemplates() {
  const workloads = ['deployments', 'statefulsets'].map((kind) =>
    list(`/apis/apps/v1/namespaces/${namespace}/${kind}`),
  );
  return Object.fromEntries(
    (await Promise.all(workloads)).flat().map(({ metadata, spec }) => [metadata.name, spec.template]),
  );
}

const createInstance = (name: string, spec: object) =>
  node.apply({ apiVersion, kind: 'SupabaseInstance', metadata: { name }, spec: { projectName: name, ...spec } });

async function backUp(name: string) {
  const held = await addRows();
  await node.apply({ apiVersion, kind: 'SupabaseBackup', metadata: { name }, spec: { instanceRef: { name: 'shop' } } });
  const { status } = await untilReady(`/apis/${apiVersion}/supabasebackups/${name}`);
  return { held, location: status.location };
}

const upgraded = acrossUpgrade({
  images: [images.postgresImage, images.databaseToolsImage, images.nginxImage, rcloneImage],
  async fill() {
    const spec = { database: { replicas: 2 }, backup: { suspend: true }, exportCredentialsTo: ['team-shop'] };
    await createInstance('shop', spec);
    await Promise.all([untilReady(shop), startBucket(), giveBucketAccess(namespace)]);
    await giveIngressesAddress(namespace);
    await patiently(() => sql('shop', schema));
    const onVolume = await backUp('on-volume');
    await patch(shop, { spec: { backup: { s3: bucket } } });
    await untilReady(shop);
    const onS3 = await backUp('on-s3');
    const held = await addRows();
    await expectOnBothMembers(held);
    return { held, backups: { 'on-volume': onVolume, 'on-s3': onS3 } };
  },
  observe: async () => ({
    templates: await podTemplates(),
    pods: (await pods()).map(({ metadata: { name, uid, deletionTimestamp }, status }) => ({
      ...{ name, uid, deletionTimestamp },
      containers: status.containerStatuses?.map(({ containerID, restartCount }) => ({ containerID, restartCount })),
    })),
    contents: await sql('shop', contents),
  }),
});

test("no pod of a project restarts or is replaced, and the project's rows stay", () => {
  const { before, after } = upgraded();
  expect(before.pods.map(({ name }) => name)).toEqual(['db-0-0', 'db-1-0', expect.stringContaining('gateway')]);
  expect(after).toEqual(before);
});

test.concurrent.each([
  ['on-volume', /^pvc:/],
  ['on-s3', /^s3:/],
])('the backup %s restores, with all that it held', async (backup, place) => {
  const { held, location } = upgraded().stored.backups[backup];
  expect(location).toMatch(place);
  expect(held).toContain('note_change|postgres|O\npayments|postgres|billing\nf');
  const off = { enabled: false };
  await createInstance(backup, { database: { restoreFrom: { backup } }, gateway: off, ingress: off });
  const status = await patiently(async () => {
    const { status } = await get(`${instances}/${backup}`);
    expect(['Running', 'Failed']).toContain(status?.phase);
    return status;
  });
  expect([status.phase, status.errorMessage]).toEqual(['Running', undefined]);
  expect(await patiently(() => sql(backup, contents))).toBe(held);
});

const claims = async () =>
  (await list(`/api/v1/namespaces/${namespace}/persistentvolumeclaims`)).map(({ metadata }) => metadata.uid);
const members = async () =>
  (await get(shop)).status.database.members.map(({ name, role, state }) => `${name} ${role} ${state}`);

async function expectUnmovedAndBackedUp() {
  expect(findCondition(await get(shop), 'DatabaseMoved')).toMatchObject({ status: 'False', reason: 'NotMoved' });
  await node.apply({
    apiVersion,
    kind: 'SupabaseBackup',
    metadata: { name: 'unmoved' },
    spec: { instanceRef: { name: 'shop' } },
  });
  await untilReady(`/apis/${apiVersion}/supabasebackups/unmoved`);
  expect(await podTemplates()).toEqual(upgraded().before.templates);
}

/** The steps of the move, as status shows that each has been reached. */
const steps = [
  ({ conditions }) => conditions.some(({ message }) => message.includes('waits for SupabaseBackup')),
  ({ database }) => database.engine !== undefined,
  ({ database }) => ['Starting', 'Running'].includes(database.phase),
];

/** At every step under `--full`, and otherwise at one that the seed picks. */
async function killOperatorOnTheWay() {
  for (const step of sample('move', [...steps.keys()])) {
    const isReached = (status) => steps.slice(step).some((each) => each(status));
    await eventually(async () => expect(isReached((await get(shop)).status)).toBe(true), {
      timeoutMs: 400_000,
      intervalMs: 200,
    });
    const selector = '--selector=app.kubernetes.io/name=supabase-operator';
    await node.kubectl(['delete', 'pod', `--namespace=${chartNamespace}`, selector, '--force', '--grace-period=0']);
  }
}

test.concurrent(
  'it is backed up unmoved, and on the annotation moves to Patroni, after a backup and on its own data, though the operator is killed',
  async () => {
    const { stored } = upgraded();
    await expectUnmovedAndBackedUp();
    const identifier = 'select system_identifier from pg_control_system()';
    const before = [await claims(), await sql('shop', identifier)];
    expect(findCondition(await get(shop), 'UpdatePending')).toMatchObject({
      status: 'True',
      message: expect.stringContaining('db-0, db-1'),
    });

    await patch(shop, { metadata: { annotations: { 'supacontrol.io/apply-update': 'now' } } });
    await killOperatorOnTheWay();
    await patiently(async () => expect(await members()).toEqual(['db-0 primary Ready', 'db-1 replica Streaming']));
    const instance = await reconcileNow(shop);
    expect(findCondition(instance, 'UpdatePending')?.status).toBe('False');
    expect(findCondition(instance, 'DatabaseMoved')).toBeUndefined();
    expect([await claims(), await patiently(() => sql('shop', identifier))]).toEqual(before);
    const [backup] = await list(`/apis/${apiVersion}/supabasebackups?labelSelector=supacontrol.io/trigger=update`);
    expect(
      backup.status.completionTime <=
        (await get(`/apis/${apiVersion}/supabasedatabases/shop`)).metadata.creationTimestamp,
    ).toBe(true);
    await expectOnBothMembers(stored.held);

    await patch(shop, { spec: { database: { promote: { member: 1 } } } });
    await patiently(async () => expect(await members()).toEqual(['db-0 replica Streaming', 'db-1 primary Ready']));
    await expectOnBothMembers(await patiently(addRows));
  },
);
