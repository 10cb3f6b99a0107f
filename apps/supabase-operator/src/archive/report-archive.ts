import { findCondition, isFailing, type Finding, type Outcome } from '@trimtab/reconcile-kit';
import type { SupabaseArchive } from '../api/supabase-archive.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { locationOf } from '../backups/stores.ts';
import type { InstanceContext } from '../operator/context.ts';
import type { Figure } from '../operator/metrics.ts';
import { currentArchive, isEnabled } from './archives.ts';

const type = 'Archiving';

function findingOf(instance: SupabaseInstance, archive: SupabaseArchive): Finding {
  if (!isEnabled(instance))
    return {
      type,
      status: false,
      reason: 'Disabled',
      message: 'backup.archive.enabled is false, so no WAL is archived.',
    };
  const { status, reason = 'Starting', message = '' } = findCondition(archive, 'Ready') ?? {};
  const isWaiting = archive.spec.mode === 'FilesOnly' || (status !== 'True' && !isFailing(archive));
  return { type, status: isWaiting ? 'Unknown' : status === 'True', reason, message };
}

/** Copies what its archive says to the instance. `obstacle` is what keeps it from having the archive that it asks for. */
export function reportArchive({ instance, run, operator }: InstanceContext, obstacle?: Outcome): void {
  const archive = currentArchive(instance, operator);
  const meanwhile = archive ? ` Meanwhile ${locationOf(archive.spec.store)} is written to as before.` : '';
  if (obstacle) run.condition({ type, status: false, reason: obstacle.reason, message: obstacle.message + meanwhile });
  else if (archive && run.status.database?.engine) run.condition(findingOf(instance, archive));
  run.status.database &&= { ...run.status.database, recoverableFrom: archive?.status?.windows?.[0]?.from };
}

export function archiveFigures(instance: SupabaseInstance): Figure[] {
  const condition = findCondition(instance, type);
  if (!condition || !isEnabled(instance)) return [];
  const from = instance.status?.database?.recoverableFrom;
  const figures: Figure[] = [['supabase_archive_failing', Number(condition.status === 'False')]];
  if (from !== undefined)
    figures.push(['supabase_archive_recoverable_from_timestamp_seconds', Date.parse(from) / 1000]);
  return figures;
}
