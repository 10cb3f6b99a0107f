import { NotSyncedError } from '../cache/informer.ts';
import { messageOf } from '../client/errors.ts';
import { isRecord } from '../resources/json.ts';
import type { KubeObject } from '../resources/objects.ts';
import { parseSpec, type ParsedSpec } from '../resources/parse-spec.ts';
import { DeadlineError } from '../time/waiting.ts';
import type { ControllerOptions, Run } from './contract.ts';
import { OutcomeError, stalled, suspended, wait, type Outcome } from './outcomes.ts';
import type { Subject } from './subject.ts';

function hasSuspendFlag(object: KubeObject & { spec?: unknown }): boolean {
  return isRecord(object.spec) && object.spec.suspend === true;
}

/** A clean-up deletes things, so it must not act on a spec that a reconcile would refuse to act on. */
async function finalize<T extends KubeObject>(
  finalizer: NonNullable<ControllerOptions<T>['finalizer']>,
  { object, problem }: ParsedSpec<T>,
  subject: Subject<T>,
  run: Run<T>,
): Promise<Outcome> {
  if (problem === undefined) return finalizer.cleanUp(object, run);
  const remedy = `The deletion waits until this is corrected. Removing the finalizer ${finalizer.name} skips the clean-up`;
  return (await finalizer.cleanUpInvalid?.(subject.current, run)) ?? stalled('InvalidSpec', `${problem}. ${remedy}`);
}

/** Takes an object through deletion, suspension, validation and its finalizer. `released`: no status is left to keep. */
export async function advance<T extends KubeObject>(
  { kind, finalizer, obsoleteFinalizers = [], reconcile, isSuspended = hasSuspendFlag }: ControllerOptions<T>,
  subject: Subject<T>,
  run: Run<T>,
): Promise<Outcome | 'released'> {
  for (const name of obsoleteFinalizers)
    if (subject.hasFinalizer(name)) await subject.removeFinalizer(run.client, name);
  const parsed = parseSpec<T>(kind, subject.current);
  if (subject.current.metadata.deletionTimestamp) {
    if (!finalizer || !subject.hasFinalizer(finalizer.name)) return 'released';
    const outcome = await finalize(finalizer, parsed, subject, run);
    if (outcome.type !== 'done') return outcome;
    await subject.removeFinalizer(run.client, finalizer.name);
    return 'released';
  }
  const { object, problem } = parsed;
  if (isSuspended(object ?? subject.current)) return suspended;
  if (problem !== undefined) return stalled('InvalidSpec', problem);
  if (finalizer) {
    const isNeeded = finalizer.isNeeded?.(object) ?? true;
    if (isNeeded && !subject.hasFinalizer(finalizer.name)) await subject.addFinalizer(run.client, finalizer.name);
    if (!isNeeded && subject.hasFinalizer(finalizer.name)) await subject.removeFinalizer(run.client, finalizer.name);
  }
  return reconcile(object, run);
}

export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof OutcomeError) return error.outcome;
  if (error instanceof NotSyncedError) return wait('DependencyNotReady', error.message);
  const reason = error instanceof DeadlineError ? 'TimedOut' : 'Failed';
  return { type: 'retry', reason, message: messageOf(error), cause: error };
}
