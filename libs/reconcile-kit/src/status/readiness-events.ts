import type { KubeObject } from '../resources/objects.ts';
import { findCondition, isFailing, type CommonStatus } from './conditions.ts';
import type { KubeEvent } from './event-recorder.ts';

type Reporting = KubeObject & { status?: CommonStatus };

/** The Event that a status write earns: one for each new failure, one for the recovery, and none for routine. */
export function readinessEvent(after: Reporting, before: Reporting): KubeEvent | undefined {
  const { reason = '', message = '', status } = findCondition(after, 'Ready') ?? {};
  const earlier = isFailing(before) ? findCondition(before, 'Ready') : undefined;
  if (isFailing(after)) {
    return earlier?.reason === reason && earlier.message === message ? undefined : { type: 'Warning', reason, message };
  }
  return earlier && status === 'True' ? { type: 'Normal', reason, message: message || 'Recovered' } : undefined;
}
