import { SignalProcessing } from './kinds.ts';
import type { Resource } from './readiness.ts';

/** A signal is ready once it is classified, however bad the news that it brings. */
export function isUrgentSignal(object: Resource): object is SignalProcessing {
  const priority =
    object.kind === SignalProcessing.kind && (object as SignalProcessing).status?.priorityAssignment?.priority;
  return priority === 'P0' || priority === 'P1';
}
