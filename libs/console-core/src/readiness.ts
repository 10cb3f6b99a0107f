import type { KubeObject } from '@trimtab/reconcile-kit/objects';

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  observedGeneration?: number;
}

/** An object of any of Trimtab's kinds. */
export interface Resource extends KubeObject {
  spec?: object;
  status?: { phase?: string; observedGeneration?: number; conditions?: Condition[] };
}

export type State = 'Failing' | 'Progressing' | 'Deleting' | 'Suspended' | 'Ready';

export interface Readiness {
  state: State;
  /** The cause in one word. Unset while the controller has not seen the spec. */
  reason?: string | undefined;
  message: string;
}

export function conditionOf({ status }: Resource, type: string): Condition | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** Reads the conditions of kstatus, as the kit writes them. */
export function readinessOf(object: Resource): Readiness {
  const { metadata, status } = object;
  const [ready, reconciling] = [conditionOf(object, 'Ready'), conditionOf(object, 'Reconciling')];
  const { reason, message = '' } = ready ?? {};
  if (metadata.deletionTimestamp)
    return ready?.status === 'False' ? { state: 'Deleting', reason, message } : { state: 'Deleting', message: '' };
  if (!ready) return { state: 'Progressing', message: 'Its controller has not seen it yet.' };
  if ((ready.observedGeneration ?? status?.observedGeneration) !== metadata.generation)
    return { state: 'Progressing', message: 'Its controller has not seen the latest change yet.' };
  if (ready.status === 'True') return { state: 'Ready', reason, message };
  // A project only waits for its instance, so its phase is what tells of that one's failure.
  const isFailing =
    conditionOf(object, 'Stalled') !== undefined ||
    reconciling?.reason === 'ProgressingWithRetry' ||
    status?.phase === 'Failed';
  if (isFailing) return { state: 'Failing', reason, message };
  return { state: reconciling ? 'Progressing' : 'Suspended', reason, message };
}

/** What is paused or suspended is as its owner wants it. */
export function needsAttention(object: Resource): boolean {
  const { state } = readinessOf(object);
  return state !== 'Ready' && state !== 'Suspended';
}
