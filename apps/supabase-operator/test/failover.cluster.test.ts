// These stop the operator and the API server, so they have a node of their own. They mostly wait, so each step works on
// several projects at once. `npm test -- --full` tries every fault on both sizes, and otherwise the seed picks some.
import { afterAll, beforeAll, describe, expect, it, jest } from '@jest/globals';
import { isFullRun, nodeStartTimeoutMs, pick, tempFolder } from '@trimtab/testbed';
import { confinesMembers, speaksTls } from './members/access.ts';
import { databaseOf, holds, type Database } from './members/database.ts';
import {
  failsOver,
  failsOverAsynchronously,
  keepsReplicaThatIsAhead,
  outlastsApiServer,
  startsThoughAddressIsTaken,
  stopsBesideFrozenReplica,
  writesWithoutReplicas,
} from './members/failover.ts';
import { faults } from './members/faults.ts';
import * as settings from './members/settings.ts';
import { startCluster, thriftyPostgres, type Cluster } from './support/cluster.ts';
import { fewComponents } from './support/fleet.ts';

jest.setTimeout(900_000);

const scratch = tempFolder('failover');
let cluster: Cluster, solo: Database, pair: Database, trio: Database;

/** A failure waits for the other steps, which would otherwise disturb the next test. */
async function expectAll(...steps: Promise<unknown>[]) {
  const failures = (await Promise.allSettled(steps)).flatMap((step) => (step.status === 'rejected' ? step.reason : []));
  if (failures.length > 0) throw failures.length === 1 ? failures[0] : new AggregateError(failures);
}

beforeAll(async () => {
  const defaults = { ...fewComponents, gateway: { enabled: false } };
  cluster = await startCluster({ env: { COMPONENT_DEFAULTS: JSON.stringify(defaults) } });
  await cluster.node.load(thriftyPostgres);
  [solo, pair, trio] = await Promise.all(
    ['shop', 'pair', 'trio'].map(async (name, index) => {
      const backup = { suspend: true, archive: { enabled: name === 'pair' } };
      const resources = name === 'shop' ? { limits: { memory: '400Mi' } } : undefined;
      await cluster.running(name, { database: { replicas: index + 1, resources, volume: { size: '300Mi' } }, backup });
      const database = databaseOf(cluster, name, index + 1);
      await database.whole();
      return database;
    }),
  );
}, nodeStartTimeoutMs);
afterAll(() => cluster?.stop().finally(scratch.remove));

describe('with the operator', () => {
  it('reloads parameters and refuses bad ones by name, changes the password, and speaks TLS', () =>
    expectAll(settings.reloadsAndRefuses(pair), settings.rotatesPassword(trio), speaksTls(solo, scratch)));

  it('sizes the memory settings by the limit', async () => {
    expect(await solo.sql('show shared_buffers; show effective_cache_size')).toBe('100MB\n300MB');
  });

  it('restarts for max_connections, survives a typo in ALTER SYSTEM, confines a member, and fails over asynchronously', () =>
    expectAll(
      settings.restartsForParameters(pair),
      settings.survivesAlteredTypo(solo).then(() => settings.renewsLockSeldom(solo)),
      confinesMembers(trio).then(() => failsOverAsynchronously(trio)),
    ));

  it("has the primary's figures as metrics", async () => {
    const metric = (name: string) => cluster.operator().metric(`supabase_database_${name}`, { instance_name: 'pair' });
    await holds(() => metric('max_connections'), 60);
    expect(await metric('has_primary')).toBe(1);
    expect(await metric('connections')).toBeGreaterThan(0);
    expect(await metric('transactions')).toBeGreaterThan(0);
  });
});

describe('with no operator', () => {
  const operator = Promise.withResolvers();
  beforeAll(() => new Promise<void>((stopped) => void cluster.killOperator(() => (stopped(), operator.promise))));
  afterAll(() => operator.resolve(undefined));

  const sampled = pick('failover', ['kill', 'evict', 'freezePatroni'] as const);
  const rounds = [
    ['freeze', 'cutOff'],
    ['cutOff', 'freeze'],
    ['kill', 'evict'],
    ['evict', 'freezePatroni'],
    ['freezePatroni', 'freezePostmaster'],
    ['freezePostmaster', 'kill'],
  ] as const;

  it.each(isFullRun ? rounds : rounds.slice(0, 1))(
    'loses no row and has one writer after the fault %s with two members, and %s with three',
    (ofPair, ofTrio) => expectAll(failsOver(pair, faults[ofPair]), failsOver(trio, faults[ofTrio])),
  );

  it(`stops promptly beside a frozen replica, and fails over after the fault ${sampled}`, () =>
    expectAll(stopsBesideFrozenReplica(pair), failsOver(trio, faults[sampled])));

  it("starts a member whose former address is another project's", () =>
    expectAll(startsThoughAddressIsTaken(solo, pair)));

  it('demotes nobody while the API server is away', () =>
    expectAll(outlastsApiServer(isFullRun ? [solo, pair, trio] : [pair])));

  it('keeps a replica that has the only copy of a row, and neither stops nor fills up for dead replicas', () =>
    expectAll(keepsReplicaThatIsAhead(pair), writesWithoutReplicas(trio)));
});
