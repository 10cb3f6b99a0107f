import type { ArchiveSpec } from '../api/supabase-archive.ts';
import type { Catalog } from './catalog.ts';
import type { Stretch } from './windows.ts';

const hourMs = 3600_000;

/** The base backup that a primary of this database system should take now, if any. */
export function dueBaseBackup(
  { catalog, stretches, system }: { catalog: Catalog; stretches: Stretch[]; system: string },
  { intervalHours, fullEveryDays }: ArchiveSpec['policy'],
  now: number,
): 'full' | 'incr' | undefined {
  const open = stretches.find(({ until, incarnation }) => until === Infinity && incarnation.system === system);
  // A restored database needs one of its own, since those of the history that it left may expire first.
  const newest = open?.backups.findLast(({ timeline }) => timeline >= open.incarnation.firstTimeline);
  const full = catalog.backups.findLast((backup) => backup.system === system && backup.type === 'full');
  if (!full || now - full.stoppedAt >= fullEveryDays * 24 * hourMs) return 'full';
  return !newest || now - newest.stoppedAt >= intervalHours * hourMs ? 'incr' : undefined;
}
