import { expect, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { jwtVerify } from 'jose';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { changedBetween, fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';
import { useReceivers } from './support/receivers.ts';

const operators = useOperators();
const { fleet, start } = operators;
const startWithReceiver = useReceivers(operators);

test('an instance has keys that its JWT secret signed, for five years', async () => {
  await start();
  await fleet.running('shop', fewComponents);
  const keys = await fleet.keys('shop');
  const { payload } = await jwtVerify(keys['service-role-key']!, Buffer.from(keys['jwt-secret']!));
  expect(payload).toMatchObject({ role: 'service_role', iss: 'supabase', exp: payload.iat! + 5 * 365 * 86_400 });
  expect(keys['database-url']).toBe(
    `postgres://postgres:${keys['postgres-password']}@db.supa-shop.svc:5432/postgres?sslmode=disable`,
  );
});

test.each([
  {
    request: 'jwtSecret',
    keys: [
      'anon-key',
      'anon-key-es256',
      'jwt-jwks',
      'jwt-keys',
      'jwt-secret',
      'service-role-key',
      'service-role-key-es256',
      'signing-key',
    ],
    rolled: ['auth', 'functions', 'gateway', 'realtime', 'rest', 'storage', 'studio'],
  },
  {
    request: 'databasePassword',
    keys: ['database-url', 'postgres-password', 'postgres-password-encoded'],
    rolled: ['auth', 'functions', 'meta', 'pooler', 'realtime', 'rest', 'storage', 'studio'],
  },
  { request: 'apiKeys', keys: ['publishable-key', 'secret-key'], rolled: ['functions', 'gateway', 'studio'] },
])('rotates $request on request, and rolls exactly the pods that use it', async ({ request, keys, rolled }) => {
  const name = request.toLowerCase();
  const namespace = `supa-${name}`;
  const { expectHeard } = await startWithReceiver('credentials.changed');
  await fleet.create(name, { pooler: { enabled: true } });
  await fleet.inPhase(name, 'Running');
  const [keysBefore, podsBefore] = [await fleet.keys(name), await fleet.generations(namespace)];
  const { credentialsVersion } = (await fleet.get(name)).status!;
  await expectHeard(name);
  await fleet.change(name, { keys: { rotate: { [request]: 1 } } });
  const { status } = await fleet.inPhase(name, 'Running');
  expect(changedBetween(keysBefore, await fleet.keys(name))).toEqual([...keys, 'instance-record'].sort());
  expect(changedBetween(podsBefore, await fleet.generations(namespace))).toEqual(rolled);
  expect(status!.credentialsVersion).not.toBe(credentialsVersion);
  await expectHeard(name);
  expect(await fleet.events(name, 'KeysChanged')).toEqual([`Rotated ${keys.join(', ')}`]);
});

test('an instance stops when its Secret is lost, and goes on when the Secret is put back', async () => {
  const namespace = 'supa-mislaid';
  await start();
  await fleet.running('mislaid', {});
  const keys = await fleet.keys('mislaid');
  const pods = await fleet.generations(namespace);
  const metadata = { namespace, name: 'mislaid-secrets' };
  await fleet.loseKeys('mislaid');
  await fleet.inPhase('mislaid', 'Failed', 'KeysLost');
  expect(await fleet.client.find(kinds.Secret, metadata)).toBeUndefined();

  const { 'instance-record': _, ...stringData } = keys;
  await fleet.client.create(kinds.Secret, { metadata, stringData });
  await fleet.inPhase('mislaid', 'Running');
  expect(await fleet.keys('mislaid')).toEqual(keys);
  expect(await fleet.generations(namespace)).toEqual(pods);
});

test('an instance whose keys are lost can still be paused', async () => {
  await start();
  await fleet.running('later', fewComponents);
  await fleet.loseKeys('later');
  await fleet.change('later', { paused: true });
  await fleet.inPhase('later', 'Failed', 'KeysLost');
  const member = { namespace: 'supa-later', name: 'db-0' };
  await eventually(async () => expect((await fleet.client.get(kinds.StatefulSet, member)).spec!.replicas).toBe(0));
});

test("the user's own keys and Secrets are waited for, used and followed", async () => {
  await start();
  const namespace = 'supa-own';
  const env = [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'extra', key: 'token' } } }];
  await fleet.create('own', { ...fewComponents, keys: { secretRef: { name: 'mine' } }, gateway: { env } });
  await fleet.inPhase('own', 'Pending', 'KeysNotSupplied');
  const put = (name: string, stringData: Record<string, string>) =>
    fleet.client.apply(kinds.Secret, { metadata: { namespace, name }, stringData });

  await put('mine', { 'postgres-password': "a@b%c$d'\n", 'jwt-secret': 'short' });
  expect((await fleet.inPhase('own', 'Failed', 'InvalidKeys')).status!.errorMessage).toContain('jwt-secret must be');
  await put('mine', { 'postgres-password': "a@b%c$d'\n", 'jwt-secret': 'x'.repeat(32) });
  const waiting = await fleet.inPhase('own', 'Provisioning');
  expect(findCondition(waiting, 'GatewayReady')!.message).toBe('it needs Secret supa-own/extra with the key token');
  expect(await fleet.keys('own')).toMatchObject({
    'postgres-password': "a@b%c$d'",
    'postgres-password-encoded': 'a%40b%25c%24d%27',
  });

  await put('extra', { token: 'one' });
  await fleet.inPhase('own', 'Running');
  const before = await fleet.generations(namespace);
  await put('extra', { token: 'two' });
  await eventually(async () => expect(changedBetween(before, await fleet.generations(namespace))).toEqual(['gateway']));
});

test('no key reaches a log, a status, an event, a ConfigMap or a workload', async () => {
  const operator = await start();
  await fleet.running('kept', { pooler: { enabled: true } });
  const retired = await fleet.keys('kept');
  await fleet.change('kept', { keys: { rotate: { jwtSecret: 1, databasePassword: 1 } } });
  await fleet.inPhase('kept', 'Running');
  await operator.idle();
  const keys = await fleet.keys('kept');
  const lists = [SupabaseInstance, kinds.Event, kinds.ConfigMap, kinds.Deployment, kinds.StatefulSet];
  const everything = JSON.stringify([
    operator.logs,
    await Promise.all(lists.map((kind) => fleet.client.list<never>(kind as never))),
  ]);
  const secrets = [...Object.entries(retired), ...Object.entries(keys)].filter(
    ([name]) => !['api-url', 'dashboard-username', 'instance-record'].includes(name),
  );
  expect(secrets.filter(([, value]) => everything.includes(value)).map(([name]) => name)).toEqual([]);
});
