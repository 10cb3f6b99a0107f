import { expect, test } from '@jest/globals';
import { expired, judge, lastDue, retryTime, triggerLabel } from './schedule.ts';

const now = Date.parse('2026-03-29T12:00:00Z');

test.each([
  [{}, '2026-03-29T00:00:00Z'],
  [{ schedule: ' 0 12 * * *\n' }, '2026-03-29T12:00:00Z'],
  [{ schedule: '@weekly' }, '2026-03-29T00:00:00Z'],
  [{ timeZone: 'Asia/Tokyo' }, '2026-03-28T15:00:00Z'],
  [{ schedule: '0 9 * * *', timeZone: 'Europe/Oslo' }, '2026-03-29T07:00:00Z'],
])('%j was last due at %s', (policy, time) => {
  expect(lastDue(policy, now)).toBe(Date.parse(time));
});

test.each([
  { schedule: '' },
  { schedule: '0 0 0 * * *' },
  { schedule: '61 0 * * *' },
  { schedule: '0 0 31 2 *' },
  { timeZone: 'Mars/Base' },
])('%j is refused', (policy) => {
  expect(judge(policy, [], { since: now, resting: false, now })).toMatchObject({
    failed: true,
    finding: { reason: 'InvalidSchedule' },
  });
});

/**
 * One backup a day. C is completed, F failed, R running, and - none. m and u are completed: by hand, and before an update.
 * x is by hand, and failed. D is completed, but has only the dump and not Storage's files.
 */
function backupsIn(history: string) {
  return [...history].flatMap((letter, index) => {
    const startTime = new Date(now - (history.length - index - 1) * 86_400_000).toISOString();
    const metadata = {
      name: `${letter}${index}`,
      labels: 'mx'.includes(letter) ? {} : { [triggerLabel]: letter === 'u' ? 'update' : 'schedule' },
    };
    const status = {
      phase: { F: 'Failed', x: 'Failed', R: 'Running' }[letter] ?? 'Completed',
      startTime,
      completionTime: letter === 'R' ? undefined : startTime,
      files: letter === 'D' ? { error: 'The archive does not answer.' } : undefined,
    };
    return letter === '-' ? [] : [{ metadata, status } as never];
  });
}

test.each([
  ['CCCCCCCC', {}, ['C0']],
  ['mCCCR', { count: 2 }, ['C1']],
  ['FCF', {}, ['F0']],
  ['CCDD', { count: 1 }, ['C0', 'D2']],
  ['uuuuC', { count: 1 }, ['u0']],
  ['CCCC-', { maxAgeDays: 2 }, ['C0', 'C1']],
  ['CFFFFF', { count: 1, maxAgeDays: 1 }, ['F1', 'F2']],
])('of %s, retention %j removes %j', (history, retention, removed) => {
  expect(
    expired(backupsIn(history), { retention }, now)
      .map(({ metadata }) => metadata.name)
      .sort(),
  ).toEqual(removed);
});

test.each([
  ['FC', false, 'BackupCompleted'],
  ['CF', false, 'BackupFailed', 'failed', 'overdue'],
  ['CF', true, 'BackupFailed', 'failed'],
  ['CD', false, 'FilesNotBackedUp', 'failed'],
  ['DC', false, 'BackupCompleted'],
  ['C-', false, 'BackupOverdue', 'overdue'],
  ['CR', false, 'BackupOverdue', 'overdue'],
  ['--', false, 'BackupOverdue', 'overdue'],
  ['C-', true, 'BackupCompleted'],
  ['-', false, 'NoBackupYet'],
])('the history %s, with resting %s, is %s', (history, resting, reason, ...raised) => {
  const since = now - (history.length - 1) * 86_400_000;
  const verdict = judge({}, backupsIn(history), { since, resting, now });
  expect([verdict.finding.reason, ...['failed', 'overdue'].filter((flag) => verdict[flag])]).toEqual([
    reason,
    ...raised,
  ]);
});

test('a completed backup that lacks tables is never reported without them', () => {
  const [backup] = backupsIn('C');
  const status = { ...backup!.status, leftOut: { count: 12, tables: ['postgres.net.a', 'postgres.net.b'] } };
  expect(judge({}, [{ ...backup!, status }], { since: now, resting: false, now }).finding).toMatchObject({
    status: true,
    message: expect.stringContaining('postgres.net.a, postgres.net.b, and 10 more'),
  });
});

const minutes = (count: number) => count * 60_000;

test.each([
  [5, 30],
  [80, 80],
  [10_000, 360],
])('a scheduled backup that fails %i minutes after its time is made again in %i', (late, pause) => {
  expect(retryTime(backupsIn('CF'), now - minutes(late))).toBe(now + minutes(pause));
});

test.each(['', 'FC', 'FR', 'Fm', 'F-', 'Cx'])('the history %j calls for no second try', (history) => {
  expect(retryTime(backupsIn(history), now - minutes(5))).toBeUndefined();
});

test('a backup by hand that fails too does not end the tries', () => {
  const yesterday = now - minutes(24 * 60);
  expect(retryTime(backupsIn('Fx'), yesterday)).toBe(yesterday + minutes(30));
});
