import { stalled, wait, type Outcome } from '@trimtab/reconcile-kit';
import type { SupabaseArchive } from '../api/supabase-archive.ts';
import type { Catalog } from './catalog.ts';
import { closed, describeWindows, routeTo, stretchesOf, windowsOf, type Route, type Stretch } from './windows.ts';

/** The longest that a commit waits to be archived. */
const archivingMs = 60_000;
/** By which the clock of whoever asks may be ahead. */
const skewMs = 5000;

export interface Request {
  time: string | undefined;
  /** When it was made. With no `time`, all that was committed by then is wanted. */
  askedAt: string;
}

export interface Source {
  catalog: Catalog;
  /** Absent for one that only a bucket or a volume knows of. */
  archive: SupabaseArchive | undefined;
  /** Its primary has archived all that it had committed at this time. */
  securedAt: number | undefined;
}

/** Checks that the pattern of the field cannot make. Date.parse would take 30 February for a day in March. */
export function refuseTime(time: string | undefined): Outcome | undefined {
  const date = time?.slice(0, 10) ?? '';
  if (time === undefined || (Date.parse(time) && new Date(date).toISOString().startsWith(date))) return undefined;
  return stalled('InvalidTime', `There is no such time as ${time}.`);
}

/** With no primary to ask, an archive that was last seen working is taken to be whole. */
function knownStretches({ catalog, archive, securedAt }: Source, now: number): Stretch[] {
  const stretches = stretchesOf(catalog);
  if (securedAt !== undefined) return closed(stretches, securedAt);
  if (!archive) return closed(stretches);
  const until = archive.status?.windows?.at(-1)?.until;
  return closed(stretches, until === undefined ? now : Date.parse(until));
}

/** The way to the time that is asked for, or what that waits for, or its refusal. */
export function planRecovery({ time, askedAt }: Request, source: Source, now: number): Route | Outcome {
  const stretches = knownStretches(source, now);
  const [target, last] = [Date.parse(time ?? askedAt), stretches.at(-1)];
  const isGrowing = source.archive?.status?.closedAt === undefined && source.archive?.spec.mode !== 'Paused';
  const settledAt = source.securedAt === undefined ? target + archivingMs : target;
  const isArchived = last && target <= (source.securedAt ?? last.lastArchivedAt);
  if (last && isGrowing && !isArchived && target < now + skewMs && (source.securedAt ?? now) < settledAt)
    return wait('AwaitingWal', 'The WAL of that time may not be in the archive yet.', { recheckAfterMs: 3000 });
  const route = routeTo(stretches, time);
  if (route) return route;
  const windows = describeWindows(windowsOf(stretches));
  return stalled(
    'TimeOutsideWindow',
    time === undefined ? windows : `${time} is outside the archive's window. ${windows}`,
  );
}
