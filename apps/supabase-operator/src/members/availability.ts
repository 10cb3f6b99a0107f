import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Figure } from '../operator/metrics.ts';
import { namesOf } from '../stack/layout.ts';
import { roleLabel } from '../stack/member-names.ts';
import { isPodReady } from './report.ts';

/**
 * Whether the Service `db` leads anywhere. It is read from the pods, so it also holds for a project that has not moved to
 * Patroni, and while runs are stuck. A database that is not meant to serve now has no such figure.
 */
export function availabilityFigures(
  { metadata, spec, status }: SupabaseInstance,
  { podsOf }: Pick<OperatorContext, 'podsOf'>,
): Figure[] {
  const { hasServed, phase = '' } = status?.database ?? {};
  const isResting = spec.paused || metadata.deletionTimestamp || ['Securing', 'Filling'].includes(phase);
  if (!hasServed || isResting || spec.database?.external) return [];
  const primaries = podsOf(namesOf(spec)).filter((pod) => pod.metadata.labels?.[roleLabel] === 'primary');
  return [['supabase_database_has_primary', Number(primaries.some(isPodReady))]];
}
