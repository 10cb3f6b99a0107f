import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { kinds, type Kind } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { eventually, FaultHarness, faults } from '@trimtab/testbed';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { app } from '../src/app.ts';
import { isIssuedBy } from '../src/keys/tokens.ts';
import { stackKinds } from '../src/stack/objects.ts';
import { fewComponents, operatorEnv, startFleet, type Fleet } from './support/fleet.ts';

let fleet: Fleet;
let harnesses: Record<'deleting' | 'keeping', FaultHarness>;

async function objectsIn(namespace: string) {
  const lists = await Promise.all(stackKinds.map((kind) => fleet.client.list(kinds[kind] as Kind, { namespace })));
  return lists
    .flat()
    .map(({ kind, metadata }) => `${kind} ${metadata.name}`)
    .sort();
}

async function provisionAndRotate(name: string) {
  await fleet.running(name, { ...fewComponents, ingress: { enabled: false } });
  const first = await fleet.keys(name);
  await fleet.change(name, { keys: { rotate: { jwtSecret: 1, databasePassword: 1 } } });
  const instance = await fleet.inPhase(name, 'Running');
  const keys = await fleet.keys(name);
  const gateway = await fleet.client.get(kinds.Secret, { namespace: `supa-${name}`, name: 'gateway-config' });
  return {
    objects: await objectsIn(`supa-${name}`),
    violations: conditionViolations(instance),
    // Rolled once: keys that were made twice, at any point, would have rolled them again.
    generations: await fleet.generations(`supa-${name}`),
    replaced: ['jwt-secret', 'postgres-password', 'vault-root-key'].filter((key) => keys[key] !== first[key]),
    signed: await isIssuedBy(keys['jwt-secret']!, 'anon', keys['anon-key']!),
    admitted: atob(gateway.data!['nginx.conf']!).includes(keys['anon-key']!),
  };
}

/** The namespace controller waits for seconds before it starts, which each of many trials would have to sit out. */
async function remove(name: string) {
  await fleet.client.delete(SupabaseInstance, { name });
  const namespace = await eventually(async () => {
    const found = await fleet.client.get(kinds.Namespace, { name: `supa-${name}` });
    expect(found.status!.phase).toBe('Terminating');
    return found;
  });
  await fleet.plane.request('PUT', `/api/v1/namespaces/supa-${name}/finalize`, {
    ...namespace,
    spec: { finalizers: [] },
  });
  await fleet.gone(SupabaseInstance, name);
}

function harness(deletes: boolean) {
  const seen = new Map();
  return new FaultHarness({
    app,
    cluster: fleet.plane,
    env: operatorEnv,
    async play({ id }) {
      seen.set(id, await provisionAndRotate(id));
      if (deletes) await remove(id);
    },
    endState: async ({ id }) => ({
      ...seen.get(id),
      phase: (await fleet.client.find(SupabaseInstance, { name: id }))?.status?.phase,
      hasNamespace: (await fleet.client.find(kinds.Namespace, { name: `supa-${id}` })) !== undefined,
      reservations: (await fleet.client.list(kinds.Lease)).filter(({ spec }) => spec?.holderIdentity === id).length,
      generationsAtEnd: await fleet.generations(`supa-${id}`),
    }),
    cleanUp: async ({ id }) => (deletes ? undefined : remove(id)),
  });
}

beforeAll(async () => {
  fleet = await startFleet({ controllerManager: false });
  harnesses = { deleting: harness(true), keeping: harness(false) };
});
afterAll(() => fleet.stop());

const rolledOnce = { 'db-0': 2, gateway: 2 };
const rotated = {
  violations: [],
  generations: rolledOnce,
  replaced: ['jwt-secret', 'postgres-password'],
  signed: true,
  admitted: true,
};
const crashes = 'a crash after each write in turn';

test(`provisioning, rotation and deletion each survive ${crashes}`, async () => {
  const { endState } = await harnesses.deleting.run(crashes);
  expect(endState).toMatchObject({ ...rotated, hasNamespace: false, reservations: 0 });
}, 900_000);

test.each(Object.keys(faults).filter((fault) => fault !== crashes))(
  'an instance is provisioned and rotated once under %s',
  async (fault) => {
    const { endState } = await harnesses.keeping.run(fault);
    expect(endState).toMatchObject({ ...rotated, phase: 'Running', reservations: 2, generationsAtEnd: rolledOnce });
  },
);
