// The members and the Jobs run on a simulated node. Each end state is read afresh, from it and from the API server.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { kinds, type Kind } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { FaultHarness, faults, isFullRun, sample } from '@trimtab/testbed';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseDatabase } from '../src/api/supabase-database.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { SupabaseRestore } from '../src/api/supabase-restore.ts';
import { app } from '../src/app.ts';
import { isIssuedBy } from '../src/keys/tokens.ts';
import { stackKinds } from '../src/stack/objects.ts';
import { changedBetween, fewComponents, operatorEnv, startFleet, type Fleet } from './support/fleet.ts';
import { leaveReleasedProject } from './support/released-project.ts';
import { SimulatedNode } from './support/simulated-node.ts';

let fleet: Fleet;
let harnesses: Record<'living' | 'upgrading', FaultHarness>;
const nodes = new Map<string, SimulatedNode>();
const firstKeys = new Map<string, Record<string, string>>();

const pair = ['db-0 primary Ready', 'db-1 replica Streaming'];
const swapped = ['db-0 replica Streaming', 'db-1 primary Ready'];
const ofProject = (name: string) => ({ labelSelector: { matchLabels: { 'supacontrol.io/instance': name } } });

async function objectsIn(namespace: string) {
  const lists = await Promise.all(stackKinds.map((kind) => fleet.client.list(kinds[kind] as Kind, { namespace })));
  return lists
    .flat()
    .map(({ kind, metadata }) => `${kind} ${metadata.name}`)
    .sort();
}

/** What each backup holds, by what it was made for. */
async function backupsOf(name: string) {
  const backups = await fleet.client.list(SupabaseBackup, ofProject(name));
  const describe = ({ metadata, status }: SupabaseBackup) =>
    `${metadata.labels!['supacontrol.io/trigger'] ?? 'by hand'} ${status?.phase}: ${nodes.get(name)!.dumps.get(metadata.name)}`;
  return backups.map(describe).sort();
}

async function failOverAndRestore(name: string, node: SimulatedNode) {
  await fleet.create(name, {
    ...fewComponents,
    ingress: { enabled: false },
    backup: { suspend: true, archive: { enabled: false } },
    database: { replicas: 2 },
  });
  await node.inPhase('Running', ...pair);
  firstKeys.set(name, await fleet.keys(name));
  await node.write('first');
  await fleet.change(name, { keys: { rotate: { jwtSecret: 1, databasePassword: 1 } } });
  node.dead.add('db-0-0');
  await node.write('after the failover');
  node.dead.clear();
  await node.inPhase('Running', ...swapped);

  await fleet.client.create(SupabaseBackup, { metadata: { name }, spec: { instanceRef: { name } } });
  await node.until(async () =>
    expect((await fleet.client.get(SupabaseBackup, { name })).status?.phase).toBe('Completed'),
  );
  await node.write('a mistake');
  const restore = { namespace: 'default', name };
  await fleet.client.create(SupabaseRestore, { metadata: restore, spec: { instanceRef: { name }, backup: name } });
  await node.until(async () =>
    expect((await fleet.client.get(SupabaseRestore, restore)).status).toMatchObject({ phase: 'Completed' }),
  );
  await node.inPhase('Running', ...pair);
  await node.write('last');
  await node.until(async () => expect(await fleet.names(kinds.PersistentVolumeClaim, node.namespace)).toHaveLength(2));
}

async function stateOfLiving(name: string) {
  const [namespace, instance, keys] = [`supa-${name}`, await fleet.get(name), await fleet.keys(name)];
  const gateway = await fleet.client.get(kinds.Secret, { namespace, name: 'gateway-config' });
  return {
    rows: await nodes.get(name)!.rows(),
    phase: instance.status!.phase,
    violations: conditionViolations(instance),
    objects: await objectsIn(namespace),
    backups: await backupsOf(name),
    // Rolled, stopped and started, once each. Keys that were made twice, at any point, would have rolled it again.
    gatewayGeneration: (await fleet.generations(namespace)).gateway,
    replaced: changedBetween(firstKeys.get(name)!, keys).filter((key) =>
      /^(jwt-secret|postgres-password|vault-root-key)$/.test(key),
    ),
    signed: await isIssuedBy(keys['jwt-secret']!, 'anon', keys['anon-key']!),
    admitted: atob(gateway.data!['nginx.conf']!).includes(keys['anon-key']!),
  };
}

/** No controller manager runs, which would finish the namespace's deletion. */
async function remove(name: string, node: SimulatedNode) {
  await fleet.client.delete(SupabaseInstance, { name });
  const namespace = await node.until(async () => {
    const found = await fleet.client.get(kinds.Namespace, { name: node.namespace });
    expect(found.status!.phase).toBe('Terminating');
    return found;
  });
  await fleet.plane.request('PUT', `/api/v1/namespaces/${node.namespace}/finalize`, {
    ...namespace,
    spec: { finalizers: [] },
  });
  await fleet.gone(SupabaseInstance, name);
}

async function moveUpgradeAndDelete(name: string, node: SimulatedNode) {
  await leaveReleasedProject(fleet, name, { isOperatorRunning: true });
  await node.write('as released');
  await node.inPhase('Running', 'db-0 replica Unknown', 'db-1 primary Ready');
  await fleet.client.patch(
    SupabaseInstance,
    { name },
    { metadata: { annotations: { 'supacontrol.io/apply-update': 'now' } } },
  );
  await node.inPhase('Running', ...swapped);
  await node.write('moved');
  await fleet.change(name, { database: { image: 'supabase/postgres:18.1.0.001' } });
  await node.inPhase('Running', ...pair);
  await node.write('upgraded');
  await remove(name, node);
}

const stateOfDeleted = async (name: string) => ({
  backups: await backupsOf(name),
  left: [
    await fleet.client.find(SupabaseInstance, { name }),
    await fleet.client.find(SupabaseDatabase, { name }),
    await fleet.client.find(kinds.Namespace, { name: `supa-${name}` }),
    ...(await fleet.client.list(kinds.Lease)).filter(({ spec }) => spec?.holderIdentity === name),
  ].flatMap((object) => object?.kind ?? []),
});

const harness = (
  play: (name: string, node: SimulatedNode) => Promise<void>,
  endState: (name: string) => Promise<unknown>,
) =>
  new FaultHarness({
    app,
    cluster: fleet.plane,
    env: operatorEnv,
    play: ({ id }) => play(id, nodes.set(id, new SimulatedNode(fleet, id)).get(id)!),
    endState: ({ id }) => endState(id),
    // Later trials would otherwise reconcile all that earlier ones have left.
    cleanUp: () => fleet.forgetAll(),
  });

beforeAll(async () => {
  fleet = await startFleet({ controllerManager: false });
  harnesses = {
    living: harness(failOverAndRestore, stateOfLiving),
    upgrading: harness(moveUpgradeAndDelete, stateOfDeleted),
  };
});
afterAll(() => fleet.stop());

const restored = 'first,after the failover,last';
const endStates = {
  living: {
    rows: { 'db-0-0': restored, 'db-1-0': restored },
    phase: 'Running',
    violations: [],
    objects: expect.arrayContaining(['PersistentVolumeClaim db-0-v1', 'PersistentVolumeClaim db-1-v1']),
    backups: ['by hand Completed: first,after the failover', 'restore Completed: first,after the failover,a mistake'],
    gatewayGeneration: 4,
    replaced: ['jwt-secret', 'postgres-password'],
    signed: true,
    admitted: true,
  },
  upgrading: {
    backups: [
      'deletion Completed: as released,moved,upgraded',
      'update Completed: as released',
      'upgrade Completed: as released,moved',
    ],
    left: [],
  },
};

const cases = [
  ...Object.keys(faults).map((fault) => ['a rotation, a failover, a backup and a restore', fault, 'living']),
  ['a move, a major upgrade and a deletion', 'a crash after each write in turn', 'upgrading'],
] as [string, string, keyof typeof endStates][];

// Each trial plays a project's whole life, so without `--full` the seed picks one case.
test.each(sample('faults', cases))(
  '%s are each made once under %s',
  async (_, fault, scenario) => {
    expect((await harnesses[scenario].run(fault)).endState).toEqual(endStates[scenario]);
  },
  isFullRun ? 4 * 3600_000 : 900_000,
);
