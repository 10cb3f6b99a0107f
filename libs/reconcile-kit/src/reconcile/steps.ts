import { isRecord } from '../resources/json.ts';
import { done, longestWaitMs, type Outcome } from './outcomes.ts';

/** Gravest first. */
const gravity: readonly Outcome['type'][] = ['stalled', 'retry', 'wait', 'deferred', 'suspended', 'done'];

/**
 * Tells the two results of a step apart. A step returns its value, or the outcome that says why there is none:
 *
 *     const token = await secrets.key(run, namespace, spec.tokenRef);
 *     if (isOutcome(token)) return token;
 *
 * It goes by shape, so return a map whose keys a user chose inside an object of your own.
 */
export function isOutcome(result: unknown): result is Outcome {
  return (
    isRecord(result) &&
    gravity.some((type) => type === result.type) &&
    typeof result.reason === 'string' &&
    typeof result.message === 'string'
  );
}

function recheckOf(outcome: Outcome): number {
  // A back-off belongs to the outcome `retry`, so a failed part of a stalled object is tried at a steady pace.
  if (outcome.type === 'retry') return longestWaitMs;
  return outcome.type === 'suspended' ? Infinity : (outcome.recheckAfterMs ?? Infinity);
}

/**
 * The outcome of a run whose parts go on independently. The gravest wins: `stalled`, then `retry`, `wait`, `deferred`,
 * `suspended` and `done`. Among equally grave parts the first gives the reason, and all give their messages. The object
 * runs again as soon as any part asks, except that `retry` keeps its back-off and `suspended` rests.
 * A part that is `undefined` has nothing to report.
 */
export function mergeOutcomes(...parts: (Outcome | undefined)[]): Outcome {
  const outcomes = parts.filter((part) => part !== undefined);
  const [gravest = done()] = outcomes.toSorted((one, other) => gravity.indexOf(one.type) - gravity.indexOf(other.type));
  const messages = outcomes
    .filter(({ type, message }) => type === gravest.type && message)
    .map(({ message }) => message);
  const message = [...new Set(messages)].reduce(
    (text, next) => (text === '' ? next : `${text}${text.endsWith('.') ? '' : ';'} ${next}`),
    '',
  );
  const recheckAfterMs = Math.min(...outcomes.map(recheckOf));
  if (gravest.type === 'retry' || gravest.type === 'suspended' || recheckAfterMs === Infinity)
    return { ...gravest, message };
  return { ...gravest, message, recheckAfterMs };
}
