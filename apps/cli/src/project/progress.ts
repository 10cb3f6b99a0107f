import { setTimeout as sleep } from 'node:timers/promises';
import {
  conditionOf,
  isOutage,
  kindOf,
  nextStepFor,
  readinessOf,
  stepsOf,
  type Project,
  type Resource,
} from '@trimtab/console-core';
import { ConnectionError, DeadlineError, KubeError, type KubeClient } from '@trimtab/reconcile-kit';
import { announce, printable, UserError } from '../terminal.ts';

interface Waiting<T> {
  client: KubeClient;
  object: T;
  timeoutMs: number;
  /** Gets the object as it is now, or nothing once it is gone. */
  isOver: (current: T | undefined) => boolean;
  /** The lines to show of it. Each is shown once. Default: why it is not ready. */
  linesOf?: (current: T) => string[];
}

const pollMs = 500;

function waitingLine(object: Resource): string[] {
  const { state, reason, message } = readinessOf(object);
  return state === 'Ready' || !reason || !message ? [] : [`… ${message}`];
}

export function stepLines(project: Project): string[] {
  const steps = stepsOf(project);
  const current = steps.find(({ isDone }) => !isDone);
  const done = steps.slice(0, current && steps.indexOf(current)).map(({ title }) => `✓ ${title}`);
  return current?.message ? [...done, `… ${current.title}: ${current.message}`] : done;
}

/** Ends the wait for an object that is gone, or that has failed for good. Retries go on, since they often succeed. */
export function orFailure<T extends Resource>(current: T | undefined): T {
  if (!current) throw new UserError('It was deleted meanwhile.');
  const { state, message } = readinessOf(current);
  if (state === 'Failing' && conditionOf(current, 'Stalled'))
    throw new UserError(`${printable(message)}\nNext step: ${nextStepFor(current)}`);
  return current;
}

export const isReady = (current: Resource | undefined): boolean => readinessOf(orFailure(current)).state === 'Ready';

/** Shows progress on standard error, and returns the object as it was last seen. */
export async function waitUntil<T extends Resource>(waiting: Waiting<T>): Promise<T> {
  const { client, object, timeoutMs, isOver, linesOf = waitingLine } = waiting;
  const [shown, givesUpAt] = [new Set<string>(), Date.now() + timeoutMs];
  const show = (line: string): void => {
    if (!shown.has(line)) announce(printable(line));
    shown.add(line);
  };
  let last = object;
  while (Date.now() < givesUpAt) {
    try {
      const found = (await client.find(kindOf(object), object.metadata)) as T | undefined;
      const current = found?.metadata.uid === object.metadata.uid ? found : undefined;
      last = current ?? last;
      if (current) linesOf(current).forEach(show);
      if (isOver(current)) return last;
    } catch (error) {
      // The work goes on in the cluster, so a link that drops for a moment is no reason to give up.
      const isAway = error instanceof ConnectionError || error instanceof DeadlineError;
      if (!isAway && !(error instanceof KubeError && isOutage(error.code))) throw error;
      show('… The cluster does not answer. Trying again.');
    }
    await sleep(pollMs);
  }
  throw new UserError('That was not done within --timeout. It goes on in the cluster.');
}
