// One project that is written to while it is scaled, failed over, re-keyed and backed up, and others that come and go.
import assert from 'node:assert/strict';
import { resolve4 } from 'node:dns/promises';
import { chartNamespace, nodeAddress, signalContainer } from '@trimtab/local-cluster';
import { findCondition } from '@trimtab/reconcile-kit';
import {
  Collection,
  namespaces,
  node,
  patiently,
  readSecret,
  runningContainers,
  type Pod,
  type Reported,
} from './cluster.ts';
import type { Dice } from './dice.ts';
import { assertRows, Ledger, momentAfterCommits, query } from './ledger.ts';
import { configOf, configsIn, setUpTenant } from './secrets.ts';
import { storedSecrets } from './vault.ts';
import type { Workload } from './workload.ts';

type Instance = Reported & {
  status: {
    exportedKeys: string[];
    database: {
      primary: number;
      memberNumbers: number[];
      unverified?: number[];
      promotion?: { member: number };
      recoverableFrom?: string;
    };
  };
};

const apiVersion = 'supacontrol.qubitquilt.com/v1alpha1';
const instances = new Collection<Instance>(apiVersion, 'SupabaseInstance');
const backups = new Collection(apiVersion, 'SupabaseBackup');
const restores = new Collection(apiVersion, 'SupabaseRestore', chartNamespace);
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

function untilRecoverable(name: string): Promise<void> {
  return patiently(async () =>
    assert.ok((await instances.untilReady(name)).status.database.recoverableFrom, `${name} has no base backup.`),
  );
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

  /** Once it has a replica that commits wait for. */
  async function protectedDatabase(): Promise<Instance['status']['database']> {
    if (replicas === 1) await scale();
    return patiently(async () => {
      const instance = await instances.untilReady(main);
      assert.equal(instance.status.database.memberNumbers.length, replicas);
      assert.equal(findCondition(instance, 'WritesProtected')?.status, 'True');
      return instance.status.database;
    });
  }

  async function promote(): Promise<void> {
    // A value is acted on once, so it has to go before it can name the same member again.
    await change({ database: { promote: null } });
    const { primary, memberNumbers } = await protectedDatabase();
    const member = dice.pick(memberNumbers.filter((number) => number !== primary));
    await change({ database: { promote: { member } } });
    assert.equal((await instances.untilReady(main)).status.database.promotion?.member, member);
  }

  /** The primary's processes stay frozen until another member has taken over. */
  async function failOver(): Promise<void> {
    const { primary } = await protectedDatabase();
    const selector = `supacontrol.io/instance=${main},supacontrol.io/member=${primary}`;
    const frozen = await runningContainers(selector, 'database');
    // Another fault may end the container meanwhile.
    const send = (signal: 'STOP' | 'CONT'): Promise<unknown> =>
      Promise.allSettled(frozen.map((id) => signalContainer(node, id, signal)));
    await send('STOP');
    await patiently(async () => {
      const hasEnded = !(await runningContainers(selector, 'database')).some((id) => frozen.includes(id));
      assert.ok(
        hasEnded || (await instances.find(main))?.status.database.primary !== primary,
        'No replica has taken over.',
      );
    }).finally(() => send('CONT'));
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

  async function replaceGuest(name: string, restoreFrom?: object, rows = 0): Promise<void> {
    await removeGuest(name);
    await create(name, { restoreFrom });
    rowsInGuest.set(name, rows);
  }

  async function restoreBackup(name: string): Promise<void> {
    const backup = await anyBackup();
    await replaceGuest(name, { backup }, rowsInBackup.get(backup));
  }

  async function copyAsOfNow(name: string): Promise<void> {
    await untilRecoverable(main);
    const rows = ledger.rows;
    await replaceGuest(name, { instance: main, time: await momentAfterCommits() }, rows);
  }

  /** Drops a table, and has the project rewound to just before. */
  async function rewind(name: string): Promise<void> {
    if (!rowsInGuest.has(name)) await replaceGuest(name);
    await untilRecoverable(name);
    const table = `kept_${++serial}`;
    await patiently(() => query(name, `create table if not exists ${table} as select 1 as id`));
    const time = await momentAfterCommits();
    await patiently(() => query(name, `drop table if exists ${table}`));
    await restores.put(name, { spec: { instanceRef: { name }, time } });
    await restores.untilReady(name);
    await patiently(async () => assert.deepEqual(await query(name, `table ${table}`), [1]));
    await restores.remove(name);
  }

  async function assertMembers(): Promise<void> {
    const pods = await new Collection<Pod>('v1', 'Pod', `supa-${main}`).list('supacontrol.io/member');
    const claims = await new Collection('v1', 'PersistentVolumeClaim', `supa-${main}`).list();
    const slots = await query(main, 'select slot_name from pg_replication_slots');
    // A member that was removed before it had streamed from the present primary keeps its claim.
    const { unverified = [] } = (await instances.untilReady(main)).status.database;
    const found = { pods: pods.length, claims: claims.length, slots: slots.length };
    assert.deepEqual(found, { pods: replicas, claims: replicas + unverified.length, slots: replicas - 1 });
    for (const { status } of pods) await assertRows(main, ledger.rows, status.podIP);
  }

  return {
    pauseMs: 20_000,
    moves: {
      'scale a database': [3, scale],
      'promote a replica': [2, promote],
      'fail over': [2, failOver],
      'rotate a key': [
        2,
        () => change({ keys: { rotate: { [dice.pick(['databasePassword', 'jwtSecret'])]: ++serial } } }),
      ],
      'take a backup': [3, backUp],
      'create a project': [1, () => replaceGuest(dice.pick(guests))],
      'restore a backup': [1, () => restoreBackup(dice.pick(guests))],
      'copy a project as of a time': [1, () => copyAsOfNow(dice.pick(guests))],
      'rewind a project in place': [1, () => rewind(dice.pick(guests))],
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
