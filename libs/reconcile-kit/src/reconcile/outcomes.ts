interface Explained {
  /** One CamelCase word. It becomes the reason of the `Ready` condition. */
  reason: string;
  /** What happened, and what the user can do. It is shown in status, so it never holds a secret. */
  message: string;
}

export type Outcome = Explained &
  (
    | { type: 'done'; recheckAfterMs?: number | undefined }
    | { type: 'wait'; recheckAfterMs: number }
    | { type: 'deferred'; recheckAfterMs: number }
    | { type: 'retry'; cause?: unknown }
    | { type: 'stalled'; recheckAfterMs?: number | undefined }
    | { type: 'suspended' }
  );

export const longestWaitMs = 30_000;

/** The object was seen working. It runs again on a change, or after `recheckAfterMs`. */
export function done(options: Partial<Explained> & { recheckAfterMs?: number } = {}): Outcome {
  const { reason = 'Succeeded', message = '', recheckAfterMs } = options;
  return { type: 'done', reason, message, recheckAfterMs };
}

/** Something else must happen first, which is no error. A watch wakes the object, or else at most 30 s pass. */
export function wait(reason: string, message: string, options: { recheckAfterMs?: number } = {}): Outcome {
  const recheckAfterMs = Math.min(options.recheckAfterMs ?? longestWaitMs, longestWaitMs);
  return { type: 'wait', reason, message, recheckAfterMs };
}

/** As `wait`, but with no status write and no warning: for a step so brief that reporting it would double the writes. */
export function deferred(options: { recheckAfterMs?: number } = {}): Outcome {
  const recheckAfterMs = Math.min(options.recheckAfterMs ?? longestWaitMs, longestWaitMs);
  return { type: 'deferred', reason: 'Progressing', message: '', recheckAfterMs };
}

/** It failed, and trying again may help. The delay doubles up to 60 s. A throw means the same. */
export function retry(reason: string, message: string): Outcome {
  return { type: 'retry', reason, message };
}

/**
 * Only a person can fix it. There is no retry until the object, or something that it watches, changes.
 * Give `recheckAfterMs` if the fix may be made where nothing is watched, or other work must go on meanwhile.
 */
export function stalled(reason: string, message: string, options: { recheckAfterMs?: number } = {}): Outcome {
  return { type: 'stalled', reason, message, ...options };
}

export const suspended: Outcome = { type: 'suspended', reason: 'Suspended', message: 'Reconciling is suspended' };

/**
 * Ends a run with an outcome from deep inside it.
 *
 * @deprecated Return the outcome from the step, and test for it with `isOutcome`.
 */
export class OutcomeError extends Error {
  override readonly name: string = 'OutcomeError';
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    super(outcome.message);
    this.outcome = outcome;
  }
}
