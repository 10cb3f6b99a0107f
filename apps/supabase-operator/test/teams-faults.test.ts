// A team's project under the fault harness, on a simulated node.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { conditionViolations } from '@trimtab/reconcile-kit/testing';
import { FaultHarness, faults, isFullRun, sample } from '@trimtab/testbed';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseClass } from '../src/api/supabase-class.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { SupabaseProjectBackup } from '../src/api/supabase-project-backup.ts';
import { SupabaseProject } from '../src/api/supabase-project.ts';
import { SupabaseRestore } from '../src/api/supabase-restore.ts';
import { app } from '../src/app.ts';
import { instanceNameFor } from '../src/teams/names.ts';
import { operatorEnv, startFleet, type Fleet } from './support/fleet.ts';
import { SimulatedNode } from './support/simulated-node.ts';
import { newTeam, offer } from './support/teams.ts';

let fleet: Fleet;
let harness: FaultHarness;
let node: SimulatedNode;
let team: Awaited<ReturnType<typeof newTeam>>;

async function play({ id }) {
  node = new SimulatedNode(fleet, instanceNameFor({ namespace: id, name: 'shop' }));
  team = await newTeam(fleet, id, (check) => node.until(check));
  await offer(fleet, { instance: { ingress: { enabled: false } }, limits: { projectsPerNamespace: 1 } });
  await team.running('shop');
  await team.create('surplus');
  await node.write('first');
  await team.backUp('good', 'shop');
  await team.until('good', 'BackupCompleted', SupabaseProjectBackup);
  await node.write('a mistake');
  await team.restore('undo', { projectRef: { name: 'shop' }, backup: 'good' });
  await team.until('undo', 'Restored', SupabaseRestore);
  await team.change('shop', { keys: { rotate: { apiKeys: 1 } } });
  await fleet.client.delete(SupabaseProjectBackup, team.ref('good'));
  await node.until(async () =>
    expect(await fleet.client.find(SupabaseProjectBackup, team.ref('good'))).toBeUndefined(),
  );
  await team.until('shop', 'ProvisioningComplete');
  await team.until('surplus', 'LimitExceeded');
}

async function endState() {
  const { client } = fleet;
  const listings = await client.list(SupabaseProjectBackup, team);
  const objects = [...listings, ...(await client.list(SupabaseProject)), ...(await client.list(SupabaseClass))];
  const keys = await fleet.keys(team.instanceName('shop'));
  return {
    rows: await node.rows(),
    instances: (await client.list(SupabaseInstance)).length,
    stored: (await client.list(SupabaseBackup)).map(({ metadata }) => node.dumps.get(metadata.name)?.join()),
    listed: listings.map(({ status }) => `${status?.trigger} ${status?.phase}`),
    secrets: await fleet.names(kinds.Secret, team.namespace),
    hasCurrentKey: (await team.secret('shop-supabase')).SUPABASE_SECRET_KEY === keys['secret-key'],
    rotations: (await client.get(SupabaseProject, team.ref('shop'))).status?.rotations,
    violations: objects.flatMap((object) => conditionViolations(object)),
  };
}

beforeAll(async () => {
  fleet = await startFleet({ controllerManager: false });
  harness = new FaultHarness({
    app,
    cluster: fleet.plane,
    env: operatorEnv,
    play,
    endState,
    // It would take the place that the first project leaves.
    cleanUp: () =>
      fleet.client
        .delete(SupabaseProject, team.ref('surplus'))
        .then(() => fleet.gone(SupabaseProject, 'surplus', team.namespace))
        .then(fleet.forgetAll),
  });
});
afterAll(() => fleet.stop());

test.each(sample('teams-faults', Object.keys(faults)))(
  'a project, its backup, a restore and a rotation are each made once, and a limit holds, under %s',
  async (fault) => {
    expect((await harness.run(fault)).endState).toEqual({
      rows: { 'db-0-0': 'first' },
      instances: 1,
      stored: ['first,a mistake'],
      listed: ['restore Completed'],
      secrets: ['shop-supabase', 'shop-supabase-studio'],
      hasCurrentKey: true,
      rotations: { apiKeys: 1 },
      violations: [],
    });
  },
  isFullRun ? 4 * 3600_000 : 900_000,
);
