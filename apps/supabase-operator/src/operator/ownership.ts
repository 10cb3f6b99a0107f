import { matchesSelector, type KubeObject } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { Names } from '../stack/layout.ts';

/** SupaControl gives what it makes for a project the same labels as we do. */
export function hasLabelsOf({ labels }: Names, { metadata }: KubeObject): boolean {
  return matchesSelector({ matchLabels: labels }, metadata.labels);
}

/** Which of the data-holding objects in an instance's namespace it may take as its own. */
export function mayTakeData(instance: SupabaseInstance, names: Names): (existing: KubeObject) => boolean {
  return (existing) => instance.spec.adopt?.namespace === undefined || hasLabelsOf(names, existing);
}
