import { dispatcherFor } from '@trimtab/controller-host';
import { fluxKinds, isFluxKind } from '@trimtab/flux-sources';
import { messageOf } from '@trimtab/reconcile-kit';
import { request } from 'undici';
import type { Pass } from '../context.ts';
import { sourceRefOf } from '../sources/read-source.ts';
import { Alert, messagePrefix } from './wanted.ts';

const timeoutMs = 10_000;
const maxNames = 20;

/** Tells of drift in an Event and, if the config has an Alert, to Flux. Losing a notification fails no pass. */
export async function notifyOfDrift(
  pass: Pass,
  reason: 'DriftRepaired' | 'DriftDetected',
  names: readonly string[],
): Promise<void> {
  const { config, run, settings, manager } = pass;
  if (names.length === 0 || !config.spec.diffDiscovery) return;
  const listed = names.toSorted().slice(0, maxNames).join(', ') + (names.length > maxNames ? ', …' : '');
  const message = `${reason === 'DriftRepaired' ? 'changed in the store, and put right' : 'different in the store, and left so'}: ${listed}`;
  run.log.warn({ reason, names: listed }, 'found drift');
  run.event({ type: 'Warning', reason, message });

  const { kind } = config.spec.sourceRef;
  if (!isFluxKind(kind) || !run.status.attachments?.some((ref) => ref.kind === Alert.kind)) return;
  const event = {
    involvedObject: { apiVersion: fluxKinds[kind].apiVersion, kind, ...sourceRefOf(config) },
    severity: reason === 'DriftRepaired' ? 'info' : 'error',
    timestamp: run.now().toISOString(),
    reason,
    message: messagePrefix(config) + message,
    reportingController: manager.name,
  };
  try {
    const { statusCode, body } = await request(settings.FLUX_EVENTS_URL, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(event),
      dispatcher: await dispatcherFor(settings.FLUX_EVENTS_URL, settings),
      signal: AbortSignal.any([run.signal, AbortSignal.timeout(timeoutMs)]),
    });
    await body.dump();
    // Flux answers 429 to a repeat of a recent event.
    if (statusCode >= 300 && statusCode !== 429) throw new Error(`it answered ${statusCode}`);
  } catch (error) {
    const cause = `cannot notify Flux at FLUX_EVENTS_URL (${settings.FLUX_EVENTS_URL}): ${messageOf(error)}`;
    run.event({ type: 'Warning', reason: 'NotificationFailed', message: cause });
  }
}
