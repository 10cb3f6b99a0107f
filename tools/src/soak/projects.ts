// One project that is written to while it is scaled, promoted, re-keyed and backed up, and others that come and go.
import assert from 'node:assert/strict';
import { resolve4 } from 'node:dns/promises';
import { nodeAddress } from '@trimtab/local-cluster';
import { Collection, namespaces, patiently, readSecret, type Pod, type Reported } from './cluster.ts';
import type { Dice } from './dice.ts';
import { assertRows, Ledger, query } from './ledger.ts';
import { configOf, configsIn, setUpTenant } from './secrets.ts';
import { storedSecrets } from './vault.ts';
import type { Workload } from './workload.ts';

type Instance = Reported & {
  status: { exportedKeys: string[]; database: { primary: number; memberNumbers: number[] } };
};

const apiVersion = 'supacontrol.qubitquilt.com/v1alpha1';
const instances = new Collection<Instance>(apiVersion, 'SupabaseInstance');
const backups = new Collection(apiVersion, 'SupabaseBackup');
const tenant = 'soak-projects';
const [main, ...guests] = ['ledger', 'guest-a', 'guest-b'] as const;

async function create(name: string, database: object = {}): Promise<void> {
  await instances.put(name, { spec: { projectName: name, exportCredentialsTo: [tenant], database } });
  await configsIn(tenant).put(name, configOf('SupabaseInstance', name));
}

async function remove(name: string): Promise<void> {
  await configsIn(tenant).remove(name);
  await instances.remove(name);
}

/** Its name is in DNS and its keys are in Vault, or, once it is gone, nothing of it is left. */
async function assertPublished(name: string, instance: Instance | undefined): Promise<void> {
  const addresses = await resolve4(`${name}-api.supabase.test`).catch(
    (error: unknown) => (error as { code: string }).code,
  );
  assert.deepEqual({ [name]: addresses }, { [name]: instance ? [nodeAddress] : 'ENOTFOUND' });
  const keys = await readSecret(`supa-${name}`, `${name}-secrets`);
  const exported = instance?.status.exportedKeys.map((key) => [`${name}-${key}`, keys[key]] as const) ?? [];
  assert.deepEqual(await storedSecrets(`${name}-`), Object.fromEntries(exported));
  assert.equal((await namespaces.find(`supa-${name}`)) !== undefined, instance !== undefined, `supa-${name} is left.`);
}

export function projectsWorkload(dice: Dice): Workload {
  const ledger = new Ledger(main);
  /** How many rows had been acknowledged when each backup was asked for, and so each restored project must have. */
  const [rowsInBackup, rowsInGuest] = [new Map<string, number>(), new Map<string, number>()];
  let [replicas, serial] = [2, 0];
  const change = (spec: object): Promise<void> => instances.put(main, { spec });

  async function scale(): Promise<void> {
    replicas = replicas === 2 ? dice.pick([1, 3]) : 2;
    await change({ database: { replicas, promote: null } });
  }

  async function promote(): Promise<void> {
    if (replicas === 1) await scale();
    const member = await patiently(async () => {
      const { primary, memberNumbers } = (await instances.untilReady(main)).status.database;
      assert.equal(memberNumbers.length, replicas);
      return dice.pick(memberNumbers.filter((number) => number !== primary));
    });
    await change({ database: { promote: { member } } });
    assert.equal((await instances.untilReady(main)).status.database.primary, member);
  }

  async function backUp(): Promise<void> {
    const name = `${main}-${++serial}`;
    rowsInBackup.set(name, ledger.rows);
    await backups.put(name, { spec: { instanceRef: { name: main } } });
  }

  async function anyBackup(): Promise<string> {
    if (rowsInBackup.size === 0) await backUp();
    return (await backups.untilReady(dice.pick([...rowsInBackup.keys()]))).metadata.name;
  }

  async function removeGuest(name: string): Promise<void> {
    const rows = rowsInGuest.get(name);
    if (rows) await instances.untilReady(name).then(() => patiently(() => assertRows(name, rows)));
    await remove(name);
    rowsInGuest.delete(name);
  }

  async function replaceGuest(name: string, backup?: string): Promise<void> {
    await removeGuest(name);
    await create(name, backup === undefined ? {} : { restoreFrom: { backup } });
    rowsInGuest.set(name, rowsInBackup.get(backup ?? '') ?? 0);
  }

  async function assertMembers(): Promise<void> {
    const pods = await new Collection<Pod>('v1', 'Pod', `supa-${main}`).list('supacontrol.io/member');
    const claims = await new Collection('v1', 'PersistentVolumeClaim', `supa-${main}`).list();
    const slots = await query(main, 'select slot_name from pg_replication_slots');
    const found = { pods: pods.length, claims: claims.length, slots: slots.length };
    assert.deepEqual(found, { pods: replicas, claims: replicas, slots: replicas - 1 });
    for (const { status } of pods) await assertRows(main, ledger.rows, status.podIP);
  }

  return {
    pauseMs: 20_000,
    moves: {
      'scale a database': [3, scale],
      'promote a replica': [2, promote],
      'rotate a key': [
        2,
        () => change({ keys: { rotate: { [dice.pick(['databasePassword', 'jwtSecret'])]: ++serial } } }),
      ],
      'take a backup': [3, backUp],
      'create a project': [1, () => replaceGuest(dice.pick(guests))],
      'restore a project': [1, async () => replaceGuest(dice.pick(guests), await anyBackup())],
      'delete a project': [1, () => removeGuest(dice.pick(guests))],
    },
    async setUp() {
      await setUpTenant(tenant);
      await create(main, { replicas });
      await ledger.open();
    },
    rest: () => ledger.close(),
    async verify() {
      const live = new Map((await instances.assertAllReady()).map((instance) => [instance.metadata.name, instance]));
      await configsIn(tenant).assertAllReady();
      await backups.assertAllReady();
      await assertMembers();
      for (const [name, rows] of rowsInGuest) if (rows > 0) await assertRows(name, rows);
      for (const name of [main, ...guests]) await assertPublished(name, live.get(name));
      return `${ledger.rows} rows on each of ${replicas} members, ${rowsInBackup.size} backups, and each project's names and keys`;
    },
    async tearDown() {
      await Promise.all([main, ...guests].map(remove));
      await Promise.all((await backups.list()).map(({ metadata }) => backups.remove(metadata.name)));
      for (const name of [main, ...guests]) await patiently(() => assertPublished(name, undefined));
    },
  };
}
