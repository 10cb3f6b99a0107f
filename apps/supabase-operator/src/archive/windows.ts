import { timestamp } from '@trimtab/reconcile-kit';
import type { RecoveryPlan, RecoveryWindow } from '../api/supabase-archive.ts';
import { creationTimeOf, segmentAt, segmentName, type BaseBackup, type Catalog } from './catalog.ts';

/**
 * A database's life from its creation or a restore until the next. Failovers begin timelines within it, but only ever
 * continue its history, so its last timeline has all of it. An earlier one may lack its own last segment.
 */
interface Incarnation {
  system: string;
  since: number;
  firstTimeline: number;
  lastTimeline: number;
}

/** WAL with no hole in it, and the base backups from which it can be replayed. Times are in milliseconds. */
export interface Stretch {
  incarnation: Incarnation;
  /** Oldest first, and at least one. */
  backups: BaseBackup[];
  lastSegment: number;
  lastArchivedAt: number;
  /** Its incarnation has no later WAL. */
  isLast: boolean;
  from: number;
  /** Infinity for the one that the database still adds to. */
  until: number;
}

/** Oldest first. */
function incarnationsOf({ backups, timelines, runs }: Catalog): Incarnation[] {
  const incarnations: Incarnation[] = [];
  for (const [system, entries] of Map.groupBy([...backups, ...timelines, ...runs], (entry) => entry.system)) {
    const restores = new Map(
      entries.flatMap((each) => ('restoredAt' in each ? [[each.timeline, each.restoredAt]] : [])),
    );
    for (const timeline of new Set(entries.map((entry) => entry.timeline).sort((one, other) => one - other))) {
      const [latest, restoredAt] = [incarnations.at(-1), restores.get(timeline)];
      if (latest?.system === system && !restoredAt) latest.lastTimeline = timeline;
      else {
        const since = restoredAt ?? creationTimeOf(system);
        incarnations.push({ system, since, firstTimeline: timeline, lastTimeline: timeline });
      }
    }
  }
  return incarnations.sort((one, other) => one.since - other.since);
}

interface Ancestor {
  timeline: number;
  firstSegment: number;
  /** Where the first of its descendants forked. */
  end: bigint | undefined;
}

/** The timelines that lead to an incarnation's last, oldest first. */
function ancestryOf({ system, lastTimeline }: Incarnation, catalog: Catalog): Ancestor[] {
  const forks = new Map(
    catalog.timelines.filter((each) => each.system === system).map((fork) => [fork.timeline, fork]),
  );
  const ancestry: Ancestor[] = [];
  for (let [timeline, end]: [number, bigint | undefined] = [lastTimeline, undefined]; ;) {
    const fork = forks.get(timeline);
    ancestry.unshift({ timeline, firstSegment: fork ? segmentAt(fork.forkLsn) : 0, end });
    if (!fork || fork.parent >= timeline) return ancestry;
    // A restore may stop before its target timeline begins, and Postgres names that one as the parent all the same.
    [timeline, end] = [fork.parent, end !== undefined && end < fork.forkLsn ? end : fork.forkLsn];
  }
}

/** The unbroken runs of segments along an ancestry. A child repeats the segment in which it forked. */
function runsAlong(ancestry: Ancestor[], runs: Catalog['runs']): Catalog['runs'] {
  const runsOf = Map.groupBy(runs, ({ timeline }) => timeline);
  const joined: Catalog['runs'] = [];
  for (const { timeline, firstSegment, end } of ancestry) {
    for (const run of runsOf.get(timeline) ?? []) {
      const first = Math.max(run.first, firstSegment);
      const last = end === undefined ? run.last : Math.min(run.last, segmentAt(end) - 1);
      const previous = joined.at(-1);
      if (first > last) continue;
      if (previous?.last === first - 1) Object.assign(previous, { last, archivedAt: run.archivedAt });
      else joined.push({ ...run, first, last });
    }
  }
  return joined;
}

function stretchesIn(incarnation: Incarnation, end: number, catalog: Catalog): Stretch[] {
  const isOwn = ({ system }: { system: string }): boolean => system === incarnation.system;
  const ancestry = ancestryOf(incarnation, catalog);
  const ends = new Map(ancestry.map(({ timeline, end: fork }) => [timeline, fork]));
  const usable = catalog.backups
    .filter((backup) => isOwn(backup) && ends.has(backup.timeline))
    .filter(({ timeline, stopLsn }) => stopLsn <= (ends.get(timeline) ?? stopLsn))
    .sort((one, other) => one.stoppedAt - other.stoppedAt);
  const runs = runsAlong(ancestry, catalog.runs.filter(isOwn));
  return runs.flatMap((run) => {
    const backups = usable.filter(
      ({ startLsn, stopLsn }) => segmentAt(startLsn) >= run.first && segmentAt(stopLsn) <= run.last,
    );
    const isLast = run === runs.at(-1) && run.last + 1 >= (ancestry.at(-1)?.firstSegment ?? 0);
    const from = Math.max(backups[0]?.stoppedAt ?? Infinity, incarnation.since);
    // Nothing shows that a database archived all before it was replaced, so its window ends with its last segment.
    const ownEnd = isLast ? Math.max(from, run.archivedAt + 1000) : run.archivedAt;
    const until = isLast && end === Infinity ? end : Math.min(end, ownEnd);
    if (backups.length === 0 || from > until) return [];
    return [{ incarnation, backups, lastSegment: run.last, lastArchivedAt: run.archivedAt, isLast, from, until }];
  });
}

/** All that can be restored from an archive, oldest first. */
export function stretchesOf(catalog: Catalog): Stretch[] {
  return incarnationsOf(catalog).flatMap((incarnation, index, all) =>
    stretchesIn(incarnation, all[index + 1]?.since ?? Infinity, catalog),
  );
}

/**
 * The stretches of an archive that nothing is added to. A database that commits nothing archives nothing, so only
 * `quietUntil` can tell that the last segment still held at a later time.
 */
export function closed(stretches: Stretch[], quietUntil = 0): Stretch[] {
  return stretches.map((stretch) => {
    // The store leaves out the fraction of the second.
    const until = Math.max(quietUntil, stretch.lastArchivedAt + 1000, stretch.from);
    return stretch.until === Infinity ? { ...stretch, until } : stretch;
  });
}

/** Stretches that touch are one window. Its ends are whole seconds that lie inside it. */
export function windowsOf(stretches: Stretch[]): RecoveryWindow[] {
  const joined: { from: number; until: number }[] = [];
  for (const { from, until } of stretches) {
    const previous = joined.at(-1);
    if (previous && from <= previous.until) previous.until = until;
    else joined.push({ from, until });
  }
  return joined.map(({ from, until }) => ({
    from: timestamp(Math.ceil(from / 1000) * 1000),
    ...(until < Infinity && { until: timestamp(until) }),
  }));
}

export function describeWindows(windows: RecoveryWindow[]): string {
  if (windows.length === 0) return 'Nothing can be restored from it, because it has no base backup.';
  const spans = windows.slice(-5).map(({ from, until = 'now' }) => `from ${from} until ${until}`);
  return `It can be restored to any time ${spans.join(', and ')}.`;
}

export type Route = Omit<RecoveryPlan, 'secret' | 'isCopy'>;

/** The way to a time, or with none to the end of the archive. There is none for a time outside the windows. */
export function routeTo(stretches: Stretch[], time: string | undefined): Route | undefined {
  const target = time === undefined ? Infinity : Date.parse(time);
  const stretch = stretches.findLast(({ from, until }) => time === undefined || (from <= target && target <= until));
  const backup = stretch?.backups.findLast(({ stoppedAt }) => stoppedAt <= target);
  if (!stretch || !backup) return undefined;
  return {
    backup: backup.label,
    postgresVersion: backup.postgresVersion,
    systemIdentifier: backup.system,
    timeline: stretch.incarnation.lastTimeline,
    // Postgres knows no abbreviations of zones while it reads its configuration.
    ...(time !== undefined && { time: time.replace('Z', '+00:00') }),
    lastSegment: segmentName(stretch.lastSegment),
    isComplete: stretch.isLast,
  };
}
