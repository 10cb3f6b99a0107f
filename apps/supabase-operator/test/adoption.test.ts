import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually, startApp, type RunningApp } from '@trimtab/testbed';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { app } from '../src/app.ts';
import { runExample } from './support/examples.ts';
import { operatorEnv, startFleet, type Fleet } from './support/fleet.ts';
import { demoSecret, helm, installOldRelease } from './support/old-release.ts';

const page = 'docs/supabase/migrating.md';
let fleet: Fleet;
let operator: RunningApp;
let kubeconfig: string;

beforeAll(async () => {
  fleet = await startFleet();
  ({ kubeconfig } = fleet.plane);
  operator = await startApp(app, { kubeconfig, env: operatorEnv });
});

afterAll(async () => {
  await operator.stop();
  await fleet.stop();
});

async function podOf(kind: typeof kinds.Deployment | typeof kinds.StatefulSet, namespace: string, name: string) {
  return (await fleet.client.get(kind as typeof kinds.Deployment, { namespace, name })).spec!.template;
}

const claimsOf = ({ spec }) =>
  spec.volumes.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []);

async function livingClaims(namespace: string) {
  const claims = await fleet.client.list(kinds.PersistentVolumeClaim, { namespace });
  return claims.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.name);
}

test.concurrent("a release of the community's chart is adopted where it is, as the page says", async () => {
  const namespace = 'backend';
  await installOldRelease(kubeconfig, namespace, 'demo');
  const oldKeys = await installOldRelease(kubeconfig, namespace, 'demo', { password: 'p@ss' });
  const { metadata, spec } = await podOf(kinds.StatefulSet, namespace, 'demo-supabase-db');
  const oldPod = await fleet.client.create(kinds.Pod, { metadata: { ...metadata, namespace, name: 'old-db' }, spec });

  await runExample(fleet.plane, page, 'From the community chart', 'yaml');
  await fleet.inPhase('demo', 'Failed', 'AdoptionNotAllowed');
  await runExample(fleet.plane, page, 'From the community chart', 'sh');

  await fleet.inPhase('demo', 'Provisioning', 'ReleaseStopping');
  expect(await fleet.names(kinds.StatefulSet, namespace)).toEqual(['demo-supabase-db']);
  await fleet.client.delete(kinds.Pod, oldPod.metadata);
  const instance = await fleet.inPhase('demo', 'Running');

  expect(await fleet.keys('demo', namespace)).toMatchObject({
    ...oldKeys,
    'postgres-password': 'p@ss',
    'jwt-secret': demoSecret,
    'dashboard-username': 'old-admin',
    'realtime-encryption-key': 'supabaserealtime',
  });
  expect(findCondition(instance, 'KeysSafe')).toMatchObject({ status: 'False', reason: 'PublicDemoKeys' });
  const database = await podOf(kinds.StatefulSet, namespace, 'sb-demo-db-0');
  expect(database.spec!.containers[0]!.image).toBe('supabase/postgres:15.8.1.085');
  expect(claimsOf(database)).toEqual(['demo-supabase-db', 'demo-supabase-pgsodium']);
  const storage = await podOf(kinds.Deployment, namespace, 'sb-demo-storage');
  expect(claimsOf(storage)).toEqual(['demo-supabase-storage']);
  expect(storage.spec!.containers[0]!.env).toContainEqual({ name: 'TENANT_ID', value: 'old-tenant' });
  const auth = await podOf(kinds.Deployment, namespace, 'sb-demo-auth');
  expect(auth.spec!.containers[0]!.env).toContainEqual({ name: 'GOTRUE_DISABLE_SIGNUP', value: 'true' });
  expect((await fleet.client.get(kinds.Deployment, { namespace, name: 'demo-supabase-kong' })).spec!.replicas).toBe(0);

  const annotations = { 'supacontrol.io/adoptable-by': 'demo,twin' };
  await fleet.client.patch(kinds.Namespace, { name: namespace }, { metadata: { annotations } });
  await fleet.create('twin', { adopt: { namespace, release: 'demo' } });
  expect((await fleet.inPhase('twin', 'Failed', 'CannotAdopt')).status!.errorMessage).toContain(
    'belongs to the project demo',
  );

  const claims = await livingClaims(namespace);
  await runExample(fleet.plane, page, 'Removing the old release', 'sh');
  expect(await fleet.names(kinds.StatefulSet, namespace)).toEqual(['sb-demo-db-0']);
  expect(await livingClaims(namespace)).toEqual(claims);

  await runExample(fleet.plane, page, 'Replacing demo keys', 'sh');
  expect(findCondition(await fleet.inPhase('demo', 'Running'), 'KeysSafe')!.status).toBe('True');

  // Adopted data may be all there is, though no member was ever seen to serve it.
  await fleet.client.delete(SupabaseInstance, { name: 'demo' });
  await fleet.inPhase('demo', 'Deleting', 'FinalBackup');
  expect(await livingClaims(namespace)).toEqual(claims);
  await fleet.change('demo', { backup: { finalBackup: false } });
  await fleet.gone(SupabaseInstance, 'demo');
  expect((await fleet.client.get(kinds.Namespace, { name: namespace })).metadata.deletionTimestamp).toBeUndefined();
  expect(await livingClaims(namespace)).toEqual(['demo-supabase-imgproxy']);
  expect(await fleet.names(kinds.Secret, namespace)).toEqual([]);
});

test.concurrent("SupaControl's project is adopted with the keys that it runs on, not those in its Secret", async () => {
  const namespace = 'supa-legacy';
  const labels = { 'app.kubernetes.io/managed-by': 'supacontrol', 'supacontrol.io/instance': 'legacy' };
  await fleet.client.create(kinds.Namespace, { metadata: { name: namespace, labels } });
  const stringData = { 'postgres-password': 'never/used+', 'jwt-secret': 'unused', 'anon-key': 'no JWT' };
  await fleet.client.create(kinds.Secret, { metadata: { namespace, name: 'legacy-secrets', labels }, stringData });
  const ingress = { namespace, name: 'legacy-api-ingress', labels };
  await fleet.client.create(kinds.Ingress, { metadata: ingress, spec: { rules: [{ host: 'stale.supabase.test' }] } });
  const oldKeys = await installOldRelease(kubeconfig, namespace, 'legacy', { early: true });

  await runExample(fleet.plane, page, 'From SupaControl', 'yaml');
  await fleet.inPhase('legacy', 'Failed', 'NamespaceNotOurs');
  const asSupaControlLeftIt = { status: { namespace, helmReleaseName: 'legacy' } };
  await fleet.client.patch(SupabaseInstance, { name: 'legacy' }, asSupaControlLeftIt, 'status');
  const { status } = await fleet.inPhase('legacy', 'Running');

  expect(status!.adopted!.release).toBe('legacy');
  expect(await fleet.keys('legacy')).toMatchObject({ ...oldKeys, 'postgres-password': 'example123456' });
  expect(claimsOf(await podOf(kinds.StatefulSet, namespace, 'db-0'))).toEqual(['legacy-supabase-db-pvc']);
  expect((await fleet.client.get(kinds.Ingress, ingress)).spec!.rules![0]!.host).toBe('legacy-api.supabase.test');
  await helm(kubeconfig, 'uninstall', 'legacy', '--namespace', namespace);
  expect(await livingClaims(namespace)).toContain('legacy-supabase-db-pvc');
});

test.concurrent('a release whose data is in no volume keeps running, and a missing one is named', async () => {
  const namespace = 'fragile';
  await installOldRelease(kubeconfig, namespace, 'old', { persistent: false });
  const annotations = { 'supacontrol.io/adoptable-by': 'other, fragile' };
  await fleet.client.patch(kinds.Namespace, { name: namespace }, { metadata: { annotations } });
  await fleet.create('fragile', { adopt: { namespace, release: 'typo' } });
  await fleet.inPhase('fragile', 'Failed', 'ReleaseNotFound');

  await fleet.change('fragile', { adopt: { release: 'old' } });
  const { status } = await fleet.inPhase('fragile', 'Failed', 'CannotAdopt');
  expect(status!.errorMessage).toContain('its database is in no PersistentVolumeClaim');
  await fleet.client.delete(SupabaseInstance, { name: 'fragile' });
  await fleet.gone(SupabaseInstance, 'fragile');
  expect((await fleet.client.get(kinds.StatefulSet, { namespace, name: 'old-supabase-db' })).spec!.replicas).toBe(1);
  expect(await livingClaims(namespace)).toHaveLength(4);

  // Without an adoption, the same command does delete the claims.
  await helm(kubeconfig, 'uninstall', 'old', '--namespace', namespace);
  expect(await livingClaims(namespace)).toEqual([]);
});

test.concurrent('of two instances that ask for one release together, only one gets its keys and volumes', async () => {
  const [namespace, names] = ['contested', ['castor', 'pollux']];
  await installOldRelease(kubeconfig, namespace, 'prize');
  const annotations = { 'supacontrol.io/adoptable-by': names.join() };
  await fleet.client.patch(kinds.Namespace, { name: namespace }, { metadata: { annotations } });
  await Promise.all(names.map((name) => fleet.create(name, { adopt: { namespace, release: 'prize' } })));

  const loser = await eventually(async () => {
    const instances = await Promise.all(names.map(fleet.get));
    const refused = instances.filter((instance) => findCondition(instance, 'Ready')?.reason === 'CannotAdopt');
    expect(refused).toHaveLength(1);
    return refused[0]!.metadata.name;
  });
  await fleet.inPhase(
    names.find((name) => name !== loser)!,
    'Running',
  );
  expect(await fleet.names(kinds.Secret, namespace)).not.toContain(`${loser}-secrets`);
});
