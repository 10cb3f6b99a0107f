import { findCondition, isFailing } from '@trimtab/reconcile-kit';
import type { SourceOf } from './contracts.ts';

/** When a failing object stopped being ready. With the object's uid, that names one episode of failure. */
export function failingSince(object: SourceOf<'readiness.changed'>): string | undefined {
  const ready = findCondition(object, 'Ready');
  return ready?.status === 'False' && isFailing(object) ? ready.lastTransitionTime : undefined;
}
