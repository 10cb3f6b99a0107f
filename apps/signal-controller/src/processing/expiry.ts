import { dateOf, isConflict, messageOf, pause, type Manager } from '@trimtab/reconcile-kit';
import pLimit from 'p-limit';
import { isFinished, SignalProcessing } from '../api/signal-processing.ts';
import { awaitsAudit } from '../audit/audit-trail.ts';

/** When a signal's alert or failure was last reported again. While that goes on, the signal is what prevents a second. */
export const lastReportedAnnotation = 'kubernaut.ai/last-reported';

/** The time from which a signal's time to live counts. */
export function lastActiveAt({ metadata, status }: SignalProcessing): number {
  const times = [
    metadata.creationTimestamp,
    status?.completionTime,
    status?.history?.at(-1)?.time,
    metadata.annotations?.[lastReportedAnnotation],
  ];
  return Math.max(...times.map((time) => Date.parse(time ?? '') || 0));
}

export function removeExpiredSignals(manager: Manager, ttlMs: number): void {
  const signals = manager.informer(SignalProcessing);
  const hasExpired = (signal: SignalProcessing): boolean =>
    isFinished(signal) &&
    !awaitsAudit(signal) &&
    !signal.metadata.deletionTimestamp &&
    dateOf(manager.clock).getTime() - lastActiveAt(signal) >= ttlMs;

  manager.whileLeading('remove expired signals', async (leading) => {
    const client = manager.client.with({ signal: leading });
    // The version spares one that was reported again a moment ago.
    const remove = ({ metadata }: SignalProcessing): Promise<unknown> =>
      client
        .delete(SignalProcessing, metadata, { uid: metadata.uid, resourceVersion: metadata.resourceVersion })
        .catch((error: unknown) => {
          if (!isConflict(error) && !leading.aborted)
            manager.log.warn({ cause: messageOf(error) }, 'could not remove a signal');
        });
    while (!leading.aborted) {
      await pLimit(8).map(signals.list().filter(hasExpired), remove);
      await pause(Math.min(ttlMs / 4, 60_000), leading, manager.clock);
    }
  });
}
