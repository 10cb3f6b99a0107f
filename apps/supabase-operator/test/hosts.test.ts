import { expect, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { eventually } from '@trimtab/testbed';
import { SupabaseDatabase } from '../src/api/supabase-database.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';

const { fleet, start, stopAll, settled, reservationsOf } = useOperators();

const create = (name: string, ingress: object = {}) => fleet.create(name, { ...fewComponents, ingress });
const refused = (name: string) => fleet.inPhase(name, 'Failed', 'HostTaken');

/** The projects that have an Ingress for the host. */
async function routing(host: string) {
  const ingresses = await fleet.client.list(kinds.Ingress);
  return ingresses
    .filter(({ spec }) => spec!.rules![0]!.host === host)
    .map(({ metadata }) => metadata.namespace!.replace('supa-', ''));
}

async function theOneThatHas(host: string, names: string[]) {
  return eventually(async () => {
    const reasons = await Promise.all(names.map(async (name) => findCondition(await fleet.get(name), 'Ready')?.reason));
    const winners = names.filter((_, index) => reasons[index] !== 'HostTaken');
    expect(winners).toHaveLength(1);
    expect(await routing(host)).toEqual(winners);
    return winners[0]!;
  });
}

test('of instances applied together with one host, one gets it, and the next when that changes or goes', async () => {
  const apiHost = 'wanted.example.com';
  let names = ['first', 'second', 'third'];
  await Promise.all(names.map((name) => create(name, { apiHost })));
  await Promise.all(['a', 'b'].map((POD_NAME) => start({ POD_NAME, SCALING: 'shard' })));

  const winner = await theOneThatHas(apiHost, names);
  names = names.filter((name) => name !== winner);
  const { status } = await refused(names[0]!);
  expect(status!.errorMessage).toContain(`The host ${apiHost} belongs to SupabaseInstance ${winner}.`);
  expect(status!.apiUrl).toBeUndefined();

  await fleet.change(winner, { ingress: { apiHost: 'other.example.com' } });
  const heir = await theOneThatHas(apiHost, names);
  await fleet.change(heir, { deletionPolicy: 'Retain' });
  await fleet.remove(heir);
  expect(await reservationsOf(heir)).toEqual([]);
  await theOneThatHas(
    apiHost,
    names.filter((name) => name !== heir),
  );
});

test("an API's host and Studio's are one set of names, and one instance may use one host for both", async () => {
  const operator = await start();
  await fleet.running('blog', fewComponents);
  await create('squatter', { studioHost: 'blog-api.supabase.test' });
  await refused('squatter');
  expect(await fleet.names(kinds.Ingress, 'supa-squatter')).toEqual([]);

  await create('early', { apiHost: 'late-studio.supabase.test', studioHost: 'late-studio.supabase.test' });
  await fleet.inPhase('early', 'Running');
  await create('late');
  await refused('late');
  expect(
    operator.proxy.requests.filter(({ method, body }) => method === 'POST' && body.includes('host/late-api')),
  ).toEqual([]);
});

test('two that want the same two hosts crosswise do not get one each', async () => {
  await create('left', { apiHost: 'x.example.com', studioHost: 'y.example.com' });
  await create('right', { apiHost: 'y.example.com', studioHost: 'x.example.com' });
  await start();
  const winner = await theOneThatHas('x.example.com', ['left', 'right']);
  expect(await routing('y.example.com')).toEqual([winner]);
});

test('an instance that asks for a taken host goes on serving its old one', async () => {
  await start();
  await Promise.all(['holder', 'mover'].map((name) => fleet.running(name, fewComponents)));
  await fleet.change('mover', { ingress: { apiHost: 'holder-api.supabase.test' } });
  expect((await refused('mover')).status!.apiUrl).toBe('https://mover-api.supabase.test');
  expect((await fleet.keys('mover'))['api-url']).toBe('https://mover-api.supabase.test');
  await create('newcomer', { apiHost: 'mover-api.supabase.test' });
  await refused('newcomer');
  expect(await routing('mover-api.supabase.test')).toEqual(['mover']);
});

test("a backup's hosts are refused like any other", async () => {
  await start();
  await Promise.all(['original', 'restored'].map((name) => fleet.running(name, fewComponents)));
  const hosts = { api: 'original-api.supabase.test', studio: 'restored-studio.supabase.test' };
  const restore = { location: 'pvc://backups/old/one', postgresVersion: '17.6', completed: true, hosts };
  await fleet.client.patch(SupabaseDatabase, { name: 'restored' }, { status: { state: { restore } } }, 'status');
  await refused('restored');
  expect(await routing(hosts.api)).toEqual(['original']);
});

test('hosts that version 0.1.0 gave out stay with the oldest that has them, and the other stops naming them', async () => {
  const apiHost = 'shared.example.com';
  // It is older than both, and must still not get what they use.
  await create('bystander');
  await start();
  await create('elder', { apiHost });
  await fleet.inPhase('elder', 'Running');
  await fleet.running('younger', fewComponents);
  await stopAll();

  for (const { metadata } of [...(await reservationsOf('elder')), ...(await reservationsOf('younger'))])
    await fleet.client.delete(kinds.Lease, metadata);
  await Promise.all(['younger', 'bystander'].map((name) => fleet.change(name, { ingress: { apiHost } })));
  const ingress = { namespace: 'supa-younger', name: 'younger-api-ingress' };
  await fleet.client.patch(kinds.Ingress, ingress, [{ op: 'replace', path: '/spec/rules/0/host', value: apiHost }]);
  const endpoints = [apiHost, 'younger-studio.supabase.test'].map((hostname) => ({ hostname, targets: ['127.0.0.9'] }));
  const status = { apiUrl: `https://${apiHost}`, endpoints };
  await fleet.client.patch(SupabaseInstance, { name: 'younger' }, { status }, 'status');

  const secret = { namespace: 'supa-younger', name: 'younger-secrets' };
  await fleet.client.patch(kinds.Secret, secret, { stringData: { 'api-url': status.apiUrl } });
  const [keys, { credentialsVersion }] = [await fleet.keys('younger'), (await fleet.get('younger')).status!];

  let operator = await start();
  const younger = await refused('younger');
  await refused('bystander');
  await settled(operator, 'elder');
  expect(await routing(apiHost)).toEqual(['elder']);
  expect(younger.status!.apiUrl).toBeUndefined();
  expect(younger.status!.endpoints).toEqual(endpoints.slice(1));
  expect(operator.proxy.writes.filter((write) => write.includes('supa-elder'))).toEqual([]);
  expect(await fleet.keys('younger')).toEqual({ ...keys, 'api-url': 'http://younger-kong.supa-younger.svc:8000' });
  expect(younger.status!.credentialsVersion).not.toBe(credentialsVersion);

  await stopAll();
  operator = await start();
  await settled(operator, 'younger', 'bystander');
  expect(operator.proxy.writes).toEqual([]);
  await fleet.change('younger', { ingress: { apiHost: null } });
  expect((await fleet.inPhase('younger', 'Running')).status!.credentialsVersion).toBe(credentialsVersion);
});

test('the host of an instance that vanished without its clean-up can be taken', async () => {
  await start();
  const { metadata } = await fleet.running('vanished', { ...fewComponents, ingress: { enabled: false } });
  await stopAll();
  await fleet.client.patch(SupabaseInstance, metadata, { metadata: { finalizers: null } });
  await fleet.client.delete(SupabaseInstance, metadata);
  await start();
  await fleet.running('successor', { ...fewComponents, ingress: { apiHost: 'vanished-api.supabase.test' } });
  expect(await routing('vanished-api.supabase.test')).toEqual(['successor']);
});
