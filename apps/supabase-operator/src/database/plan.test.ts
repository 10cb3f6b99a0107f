import { expect, test } from '@jest/globals';
import type { DatabaseState } from '../api/database-state.ts';
import { firstState, planDatabase, type DatabaseFacts } from './plan.ts';
import { updateRefusal } from './versions.ts';

const versions = { chartVersion: '2026.09.0', image: 'supabase/postgres:17.6.1.136' };
const newer = { ...versions, image: 'supabase/postgres:17.7.1.001' };
const three: DatabaseState = {
  ...firstState(versions),
  systemIdentifier: '7',
  hasServed: true,
  memberNumbers: [0, 1, 2],
};

const view = (report = {}, more = {}) => ({
  isCurrent: true,
  ready: true,
  readyForMs: 0,
  dataLost: false,
  report,
  ...more,
});
const up = view({ systemIdentifier: '7', streaming: true });
const at = (position: string) => view({ systemIdentifier: '7', streaming: false, position });
const down = view({}, { ready: false, report: undefined });
const lost = { ...down, dataLost: true };

function plan(state: Partial<DatabaseState>, members: object[], facts: Partial<DatabaseFacts> = {}) {
  const known = {
    wanted: versions,
    hasRun: true,
    isBackupWaived: false,
    updateBackupName: 'before',
    backupNamed: () => undefined,
  };
  return planDatabase(
    { ...three, ...state },
    { ...known, ...facts, database: { replicas: 3, ...facts.database }, members: new Map(members.entries()) as never },
  );
}

test('the system identifier is recorded once, and never replaced', () => {
  expect(plan({ systemIdentifier: undefined }, [up]).state.systemIdentifier).toBe('7');
  expect(plan({}, [view({ systemIdentifier: '8' })]).state.systemIdentifier).toBe('7');
});

test('a primary whose report cannot be read holds data, and is not called ready', () => {
  const mute = { ...up, report: undefined };
  expect(plan({ systemIdentifier: undefined, hasServed: undefined }, [mute], { wanted: newer })).toMatchObject({
    state: { ...versions, hasServed: true },
    outcome: { reason: 'NoReport' },
  });
});

test('scaling keeps the primary, and waits while it is in doubt', () => {
  expect(plan({ primary: 2 }, [up, up, up], { database: { replicas: 1 } }).state).toMatchObject({
    memberNumbers: [2],
    removedNumbers: [0, 1],
  });
  expect(plan({ primary: 2, memberNumbers: [2] }, [down, down, up]).state.memberNumbers).toEqual([0, 1, 2]);
  for (const primary of [down, lost]) {
    for (const replicas of [1, 5]) expect(plan({}, [primary, up, up], { database: { replicas } }).state).toEqual(three);
  }
});

test.each([
  ['the replica streams', [up, up], false, 1],
  ['the replica does not stream', [up, at('0/1')], false, undefined],
  ['the primary is down', [down, at('0/1')], false, undefined],
  ['the primary is down, with force', [down, at('0/1')], true, 1],
  ["the primary's data is lost", [lost, at('0/1')], false, 1],
  ['the data is lost, and another replica has more', [lost, at('0/1'), at('0/2')], false, undefined],
  ['the same, with force', [lost, at('0/1'), at('0/2')], true, 1],
  ['the replica is down, with force', [up, down], true, undefined],
])('a promotion when %s: %#', (_, members, force, promoting) => {
  expect(plan({}, members, { database: { promote: { member: 1, force } } }).state).toEqual({ ...three, promoting });
});

const clean = { ended: 'clean', position: '1/FF' };

test.each([
  ['is done once the replica has the last checkpoint', [view(clean), at('1/100')], false, [1, undefined]],
  ['waits for a replica that lacks it', [view(clean), at('0/FFFFFFFF')], false, [0, 1]],
  ['is called off when that takes too long', [view(clean, { readyForMs: 30_000 }), at('1/FF')], false, [0, undefined]],
  [
    'is called off when the primary was killed',
    [view({ ...clean, ended: 'unclean' }), at('2/0')],
    false,
    [0, undefined],
  ],
  [
    'never goes on while the old pod may run, even with force',
    [{ ...down, isCurrent: false }, at('2/0')],
    true,
    [0, 1],
  ],
  ['goes on with force once that pod is gone', [down, at('0/1')], true, [1, undefined]],
])('a promotion %s', (_, members, force, expected) => {
  const { state } = plan({ promoting: 1 }, members, { database: { promote: { member: 1, force } } });
  expect([state.primary, state.promoting]).toEqual(expected);
});

test('an update waits for its backup, rolls the primary last, and stops at an unhealthy member', () => {
  const rolled = (done: number[], members: object[], phase = 'Completed') =>
    plan({ update: { ...newer, backup: 'before', members: done } }, members, {
      wanted: newer,
      backupNamed: () => ({ status: { phase } }) as never,
    });
  expect(plan({}, [up, up, up], { wanted: newer }).state).toMatchObject({
    ...versions,
    update: { backup: 'before', members: [] },
  });
  expect(rolled([], [up, up, up], 'Failed')).toMatchObject({
    state: { update: { members: [] } },
    outcome: { reason: 'UpdateBackupFailed' },
  });
  expect(rolled([], [up, up, up]).state.update!.members).toEqual([1]);
  expect(rolled([1], [up, down, up]).state.update!.members).toEqual([1]);
  expect(rolled([1, 2], [up, up, up]).state.update!.members).toEqual([1, 2, 0]);
  expect(rolled([1, 2, 0], [down, up, up]).state.image).toBe(versions.image);
  expect(rolled([1, 2, 0], [up, up, up]).state).toEqual({ ...three, ...newer });
});

test('with its backup waived an update rolls at once, and replaces an image on which the primary cannot run', () => {
  const waived = { wanted: newer, isBackupWaived: true };
  expect(plan({}, [up, up, up], waived).state).toMatchObject({ ...versions, update: { members: [1] } });
  expect(plan({}, [down, down, down], waived).state).toEqual({ ...three, ...newer });
  expect(plan({}, [down, down, down], { wanted: newer }).outcome!.message).toContain('backup.beforeUpdate');
});

test('scaling down removes a dead replica, but not one that runs without streaming', () => {
  expect(plan({}, [up, down, at('0/1')], { database: { replicas: 1 } }).state.memberNumbers).toEqual([0, 2]);
});

test('a set with the same Postgres still waits for a backup, and an instance with no data does not', () => {
  const old = { chartVersion: '0.7.2' };
  expect(plan(old, [up, up, up]).state).toMatchObject({ ...old, update: { chartVersion: '2026.09.0' } });
  expect(plan(old, [up, up, up], { backupNamed: () => ({ status: { phase: 'Completed' } }) as never }).state).toEqual(
    three,
  );
  expect(plan({ ...old, systemIdentifier: undefined, hasServed: undefined }, [down]).state).toMatchObject(versions);
});

test.each([
  [{ image: 'supabase/postgres:18.1.0.001' }, 'major version'],
  [{ image: 'registry.test:5000/postgres:15.8@sha256:17' }, 'major version'],
  [{ image: 'supabase/postgres:17.6.1.071' }, 'downgrade'],
  [{ chartVersion: '0.7.2' }, 'downgrade'],
])('%j is refused as a change of %s', (change, words) => {
  expect(updateRefusal(versions, { ...versions, ...change })).toMatch(new RegExp(`${words}.*restoreFrom`));
});

test.each(['mirror.test:5000/postgres:17.6.1.136', 'postgres:17.12.0.006-orioledb', 'postgres:own'])(
  '%s is accepted',
  (image) => {
    expect(updateRefusal(versions, { ...versions, image })).toBeUndefined();
  },
);
