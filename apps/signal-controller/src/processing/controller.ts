import type { AppContext } from '@trimtab/controller-host';
import { SignalProcessing } from '../api/signal-processing.ts';
import type { AuditStore } from '../audit/audit-store.ts';
import { auditFinalizer, AuditTrail } from '../audit/audit-trail.ts';
import { Enricher } from '../enrichment/enricher.ts';
import { LivePolicy } from '../policy/live-policy.ts';
import type { Settings } from '../settings.ts';
import { ProcessingMetrics } from './metrics.ts';
import { reconcile } from './reconcile.ts';
import { readPredictions } from './signal-modes.ts';

export const concurrency = 32;

export function controlSignals({ manager, settings }: AppContext<Settings>, store: AuditStore | undefined): void {
  const signals = manager.informer(SignalProcessing);
  const metrics = new ProcessingMetrics(manager.meter);
  const tools = {
    enricher: new Enricher(manager, signals),
    policies: new LivePolicy(manager, settings),
    predictions: readPredictions(settings.SIGNAL_MAPPINGS_FILE),
  };
  const trail: AuditTrail | undefined =
    store && new AuditTrail(manager, store, ({ metadata }) => controller.wake(metadata));

  const controller = manager.control({
    kind: SignalProcessing,
    namedInMetrics: false,
    concurrency,
    // A run may wait behind a runaway of every other run. Giving up sooner would only queue its question again.
    timeoutMs: 120_000 + concurrency * settings.POLICY_TIMEOUT_MS,
    reconcile(signal, run) {
      // What a dead replica had not stored is still in the object. The cache knows if this run has just released it.
      trail?.record(signals.get(signal.metadata) ?? signal);
      return reconcile(signal, run, tools, metrics);
    },
    onStatusWritten: (signal) => trail?.record(signal),
    // Once the database is taken out of the settings, nothing would release what still waits for it.
    ...(trail ? { finalizer: trail.finalizer } : { obsoleteFinalizers: [auditFinalizer] }),
  });
}
