import { expect, test } from '@jest/globals';
import type { SupabaseArchive } from '../api/supabase-archive.ts';
import { dueBaseBackup } from './base-backups.ts';
import { catalogSchema, segmentName } from './catalog.ts';
import { folderName, foldersAt, isArchiveFolder } from './folders.ts';
import { planRecovery, refuseTime } from './plan-recovery.ts';
import { routeTo, stretchesOf, windowsOf } from './windows.ts';

const epoch = Date.parse('2027-01-01T00:00:00Z') / 1000;
const system = String(BigInt(epoch) << 32n);
const ms = (seconds: number) => (epoch + seconds) * 1000;
const at = (seconds: number) => new Date(ms(seconds)).toISOString().replace('.000', '');
const lsn = (segment: number, offset = 40) =>
  `${Math.floor(segment / 256).toString(16)}/${((segment % 256) * 2 ** 24 + offset).toString(16)}`.toUpperCase();

const backup = (timeline: number, segment: number, seconds: number, type = 'full') => ({
  ...{ system, timeline, type, postgresVersion: '17', storedBytes: 1 },
  ...{
    label: `20270101-${String(seconds).padStart(6, '0')}F`,
    startLsn: lsn(segment),
    stopLsn: lsn(segment),
    stoppedAt: epoch + seconds - 1,
  },
});
const run = (timeline: number, first: number, last: number, seconds: number) => ({
  system,
  timeline,
  first,
  last,
  archivedAt: epoch + seconds,
});
const fork = (timeline: number, parent: number, segment: number, restoredAt?: number) => ({
  ...{ system, timeline, parent, forkLsn: lsn(segment, 0) },
  restoredAt: restoredAt === undefined ? null : at(restoredAt),
});

test('any history of failovers, restores and backups is restored along the timeline that had that time', () => {
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  for (let trial = 0; trial < 200; trial += 1) {
    // Each ten seconds write one segment. `held` is the names of those that the database then consists of.
    const catalog = { backups: [backup(1, 250, 1)], timelines: [] as object[], runs: [run(1, 250, 250, 1)] };
    let life = { lastTimeline: 1 };
    const moments = [{ seconds: 1, held: ['1:250'], life }];
    for (let [seconds, timeline] = [10, 1]; seconds < 300; seconds += 10) {
      const event = random(8);
      const { held, life: earlier } = event === 0 ? moments[random(moments.length)]! : moments.at(-1)!;
      // Postgres names the timeline that a recovery aimed at as the parent, also if it stopped before that one began.
      const [parent, segment] = [earlier.lastTimeline, 250 + held.length];
      if (event < 2)
        catalog.timelines.push(fork((timeline += 1), parent, segment, event === 0 ? seconds - 2 : undefined));
      life = Object.assign(event === 0 ? {} : life, { lastTimeline: timeline });
      catalog.runs.push(run(timeline, segment, segment, seconds));
      if (event === 2) catalog.backups.push(backup(timeline, segment, seconds));
      moments.push({ seconds, held: [...held, `${timeline}:${segment}`], life });
    }

    const parsed = catalogSchema.parse(catalog);
    const stretches = stretchesOf(parsed);
    const restores = parsed.timelines.flatMap(({ restoredAt }) => restoredAt ?? []);
    const ends = [
      ...restores.map((time) => new Date(time - (time === ms(8) ? 6000 : 7000)).toISOString().replace('.000', '')),
      undefined,
    ];
    expect(windowsOf(stretches).map(({ until }) => until)).toEqual(ends);
    for (const { seconds, held } of moments) {
      const route = routeTo(stretches, at(seconds + 1))!;
      const { held: replayed } = moments.findLast((each) => parseInt(each.held.at(-1)!) === route.timeline)!;
      const base = parsed.backups.find(({ label }) => label === route.backup)!;
      expect(replayed.slice(0, held.length)).toEqual(held);
      expect(held).toContain(`${base.timeline}:${base.startLsn >> 24n}`);
      expect(route.lastSegment).toBe(segmentName(249 + replayed.length));
    }
  }
});

const whole = catalogSchema.parse({ backups: [backup(1, 1, 10)], timelines: [], runs: [run(1, 1, 5, 100)] });
const open = { spec: { mode: 'Archiving' }, status: { windows: [{ from: at(10) }] } } as SupabaseArchive;
const ended = { ...open, status: { closedAt: at(400), windows: [{ from: at(10), until: at(400) }] } };
const interrupted = { ...open, status: { windows: [{ from: at(10), until: at(200) }] } };

test.each([
  ['before the first base backup', 5, { archive: open, securedAt: ms(1000) }, `from ${at(10)} until ${at(1000)}`],
  ['in the future', 2000, { archive: open, securedAt: ms(1000) }, 'TimeOutsideWindow'],
  ['just ahead of the clock', 1002, { archive: open, securedAt: ms(1000) }, 'AwaitingWal'],
  ['that was secured', 999, { archive: open, securedAt: ms(1000) }, 'lastSegment'],
  ['whose WAL may be on its way', 990, { archive: open }, 'AwaitingWal'],
  ['of a quiet database with no primary', 900, { archive: open }, 'lastSegment'],
  ['since archiving has failed', 900, { archive: interrupted }, `until ${at(200)}`],
  ['before a quiet instance was deleted', 300, { archive: ended }, 'lastSegment'],
  ['after that', 500, { archive: ended }, `until ${at(400)}`],
  ['after the last segment in a bucket', 300, {}, `until ${at(101)}`],
])('a time %s', (_, seconds, source, expected) => {
  const plan = planRecovery(
    { time: at(seconds), askedAt: at(1000) },
    { archive: undefined, securedAt: undefined, ...source, catalog: whole },
    ms(1000),
  );
  expect(JSON.stringify(plan)).toContain(expected);
});

test('a day or an hour that does not exist is refused', () => {
  const times = [
    '2027-02-30T00:00:00Z',
    '2027-13-01T00:00:00Z',
    '2027-01-01T25:00:00Z',
    '2028-02-29T23:30:00.123456789-08:00',
  ];
  expect(times.map((time) => refuseTime(time)?.reason)).toEqual([
    'InvalidTime',
    'InvalidTime',
    'InvalidTime',
    undefined,
  ]);
});

test('base backups are incremental until the last full one is too old', () => {
  const facts = { catalog: whole, stretches: stretchesOf(whole), system };
  const policy = { retentionDays: 7, intervalHours: 24, fullEveryDays: 7 };
  const due = [23, 25, 7 * 24 + 1].map((hours) => dueBaseBackup(facts, policy, ms(hours * 3600)));
  expect(due).toEqual([undefined, 'incr', 'full']);
});

test("of the archives of one name in a bucket, each instance's last that began before the time is offered", () => {
  const [old, recent] = [100, 200].map(
    (seconds) => `p/archives/shop/${folderName(new Date(ms(seconds)), 'abcdef01-2', 1, seconds > 100)}`,
  );
  const drill = `p/archives/shop/${folderName(new Date(ms(300)), '12345678-9', 1, false)}`;
  const folders = [`${recent}/`, 'p/archives/shop/notes/', `${drill}/`, `${old}/`];
  const found = [at(50), at(150), at(250), undefined].map((time) => foldersAt(folders, time));
  expect(found).toEqual([[old], [old], [recent], [recent, drill]]);
  expect(isArchiveFolder('p/abcdef01-2/archives-abcdef01')).toBe(false);
});
