import {
  done,
  messageOf,
  retry,
  stalled,
  wait,
  withCondition,
  withOutcome,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { cut } from '../api/limits.ts';
import { isFinished, type SignalProcessing, type SignalStatus } from '../api/signal-processing.ts';
import type { ProcessingMetrics } from './metrics.ts';
import { failure, steps, summaryOf, warning, workOf, type OpenPhase, type Progress, type Tools } from './steps.ts';

/** About a quarter of an hour of retries. It also bounds the history. */
const mostErrors = 20;

function outcomeOf(status: SignalStatus): Outcome {
  if (status.phase === 'Completed') return done({ reason: 'Ready', message: summaryOf(status) });
  if (status.phase === 'Failed') return stalled('NotReady', status.failureInfo?.error ?? 'Processing failed');
  return wait('NotReady', status.phase ?? 'Pending');
}

function noteError(status: SignalStatus, error: string, time: string): void {
  const consecutiveFailures = (status.failureInfo?.consecutiveFailures ?? 0) + 1;
  status.failureInfo = { error, consecutiveFailures, lastFailureTime: time };
  status.history = [...(status.history ?? []), { time, phase: status.phase ?? 'Pending', error }];
}

/**
 * The write is refused unless the stored status is still the one that this step started from, phase and all. So of
 * two runs that take the same step, one is on record, and only that one goes on or tells anyone.
 */
async function commit(
  { next, fields, findings = [], events = [], error }: Progress,
  { metadata }: SignalProcessing,
  run: Run<SignalProcessing>,
): Promise<void> {
  const now = run.now();
  const status = { ...run.status };
  if (error === undefined) status.failureInfo = undefined;
  else noteError(status, error, now.toISOString());
  Object.assign(status, fields, { phase: next });
  status.history = [...(status.history ?? []), { time: now.toISOString(), phase: next }];
  for (const finding of findings)
    status.conditions = withCondition(status.conditions ?? [], finding, metadata.generation, now);
  status.conditions = withOutcome(status.conditions ?? [], outcomeOf(status), metadata.generation, now);
  if (isFinished({ status })) status.observedGeneration = metadata.generation;
  await run.checkpoint(`Enter${next}`, status);
  for (const event of events) run.event(event);
}

/** Does the work of a phase. After an error that may pass, the signal stays in it, and the outcome is a retry. */
async function attempt(
  phase: OpenPhase,
  signal: SignalProcessing,
  run: Run<SignalProcessing>,
  tools: Tools,
): Promise<Progress | Outcome> {
  const { timesOutAt } = signal.spec;
  if (timesOutAt !== undefined && Date.parse(timesOutAt) <= run.now().getTime()) {
    return failure(phase, 'TimedOut', `It was still ${phase} at spec.timesOutAt, ${timesOutAt}`, 'ProcessingTimedOut');
  }
  try {
    return await steps[phase]({ ...signal, status: run.status }, tools, run);
  } catch (thrown) {
    if (run.signal.aborted || phase === 'Pending') throw thrown;
    const [reason, error] = [`${workOf[phase]}Failed`, cut(messageOf(thrown), 1000)];
    const earlierErrors = run.status.history?.filter((entry) => entry.error !== undefined).length ?? 0;
    if (earlierErrors + 1 >= mostErrors)
      return failure(phase, reason, `Gave up after ${mostErrors} errors: ${error}`, reason);
    noteError(run.status, error, run.now().toISOString());
    run.condition({ type: `${workOf[phase]}Complete`, status: false, reason, message: error });
    if (earlierErrors === 0) run.event(warning(reason, error));
    return retry('NotReady', error);
  }
}

/** Takes a signal through all its phases, with one status write for each. */
export async function reconcile(
  signal: SignalProcessing,
  run: Run<SignalProcessing>,
  tools: Tools,
  metrics: ProcessingMetrics,
): Promise<Outcome> {
  if (isFinished(signal)) return outcomeOf(run.status);
  // Each step starts from what the API server has just confirmed: by this read, or by taking the write before it.
  if (run.status.phase) await run.checkpoint('Resume');
  else await commit({ next: 'Pending', fields: { startTime: run.now().toISOString() } }, signal, run);

  while (!isFinished(run)) {
    const phase = run.status.phase as OpenPhase;
    const ended = metrics.begin(phase);
    const progress = await attempt(phase, signal, run, tools);
    if (!('next' in progress)) {
      ended('failure');
      return progress;
    }
    await commit(progress, signal, run);
    ended(progress.next === 'Failed' ? 'failure' : 'success');
  }
  metrics.finish(run.status, run.now());
  return outcomeOf(run.status);
}
