import { NotSyncedError } from '../cache/informer.ts';
import { messageOf } from '../client/errors.ts';
import { isResourceDefinition } from '../resources/define-resource.ts';
import { isRecord } from '../resources/json.ts';
import type { Kind } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import { DeadlineError } from '../time/waiting.ts';
import type { ControllerOptions, Run } from './contract.ts';
import { OutcomeError, stalled, suspended, wait, type Outcome } from './outcomes.ts';
import type { Subject } from './subject.ts';

function hasSuspendFlag(object: KubeObject & { spec?: unknown }): boolean {
  return isRecord(object.spec) && object.spec.suspend === true;
}

/** A CRD cannot hold every rule of a schema, and an object may be older than the CRD. */
function parseSpec<T extends KubeObject>(kind: Kind, object: T & { spec?: unknown }): { object: T; problem?: string } {
  if (!isResourceDefinition(kind)) return { object };
  const { success, data, error } = kind.spec.safeParse(object.spec);
  if (success) return { object: { ...object, spec: data } };
  const problems = error.issues.map(({ path, message }) => `${['spec', ...path.map(String)].join('.')}: ${message}`);
  return { object, problem: problems.join('; ') };
}

/** Takes an object through deletion, suspension, validation and its finalizer. `released`: no status is left to keep. */
export async function advance<T extends KubeObject>(
  { kind, finalizer, obsoleteFinalizers = [], reconcile, isSuspended = hasSuspendFlag }: ControllerOptions<T>,
  subject: Subject<T>,
  run: Run<T>,
): Promise<Outcome | 'released'> {
  for (const name of obsoleteFinalizers)
    if (subject.hasFinalizer(name)) await subject.removeFinalizer(run.client, name);
  const { object, problem } = parseSpec<T>(kind, subject.current);
  if (object.metadata.deletionTimestamp) {
    if (!finalizer || !subject.hasFinalizer(finalizer.name)) return 'released';
    const outcome = await finalizer.cleanUp(object, run);
    if (outcome.type !== 'done') return outcome;
    await subject.removeFinalizer(run.client, finalizer.name);
    return 'released';
  }
  if (isSuspended(object)) return suspended;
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
