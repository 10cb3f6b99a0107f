import { z } from 'zod';
import type { Outcome } from '../reconcile/outcomes.ts';
import { timestamp } from '../time/timestamp.ts';

const conditionSchema = z.object({
  type: z.string().describe('What the condition is about.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether it holds.'),
  reason: z.string().optional().describe('The cause in one word, for scripts.'),
  message: z.string().optional().describe('What happened, and what to do about it.'),
  lastTransitionTime: z.string().optional().describe('When `status` last changed.'),
  observedGeneration: z.int().optional().describe('The generation that it was found for.'),
});

export const commonStatusShape = {
  conditions: z.array(conditionSchema).optional().describe('`Ready`, and `Reconciling` or `Stalled` while they hold.'),
  observedGeneration: z.int().optional().describe('The generation that this status describes.'),
  lastHandledReconcileAt: z
    .string()
    .optional()
    .describe('The last value of the annotation `reconcile.fluxcd.io/requestedAt` that was acted on.'),
};

export type Condition = z.infer<typeof conditionSchema>;
export type CommonStatus = z.infer<z.ZodObject<typeof commonStatusShape>>;

export interface Finding {
  type: string;
  status: boolean | 'Unknown';
  reason: string;
  message?: string | undefined;
}

const longestMessage = 2000;

export function findCondition(object: { status?: CommonStatus }, type: string): Condition | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type);
}

/** `Ready` is true, and about the current spec. */
export function isReady(object: { metadata: { generation?: number }; status?: CommonStatus }): boolean {
  const ready = findCondition(object, 'Ready');
  return ready?.status === 'True' && ready.observedGeneration === object.metadata.generation;
}

/** The time of transition moves only when `status` does. */
export function withCondition(
  conditions: readonly Condition[],
  finding: Finding,
  generation?: number,
  now: Date = new Date(),
): Condition[] {
  const { type, reason, message = '' } = finding;
  const status = finding.status === 'Unknown' ? 'Unknown' : finding.status ? 'True' : 'False';
  const before = conditions.find((condition) => condition.type === type);
  const unmovedSince = before?.status === status ? before.lastTransitionTime : undefined;
  const after: Condition = {
    type,
    status,
    reason,
    message: (message.length > longestMessage ? `${message.slice(0, longestMessage)}…` : message).toWellFormed(),
    lastTransitionTime: unmovedSince ?? timestamp(now),
    observedGeneration: generation,
  };
  return before ? conditions.map((condition) => (condition === before ? after : condition)) : [...conditions, after];
}

function abnormalityOf({ type, reason, message }: Outcome): Finding | undefined {
  if (type === 'stalled') return { type: 'Stalled', status: true, reason, message };
  if (type === 'wait') return { type: 'Reconciling', status: true, reason: 'Progressing', message };
  if (type === 'retry') return { type: 'Reconciling', status: true, reason: 'ProgressingWithRetry', message };
  return undefined;
}

/** Sets kstatus' `Ready`, `Reconciling` and `Stalled` from an outcome. */
export function withOutcome(
  conditions: readonly Condition[],
  outcome: Outcome,
  generation?: number,
  now: Date = new Date(),
): Condition[] {
  const isDone = outcome.type === 'done';
  const abnormality = abnormalityOf(outcome);
  const ready = { type: 'Ready', status: isDone, reason: outcome.reason, message: outcome.message };
  const kept = withCondition(conditions, ready, generation, now).filter(({ type, observedGeneration }) => {
    if (type === 'Reconciling' || type === 'Stalled') return type === abnormality?.type;
    // After a complete run, what was found only for an earlier spec no longer holds.
    return !isDone || observedGeneration === generation;
  });
  return abnormality ? withCondition(kept, abnormality, generation, now) : kept;
}

/** The last run failed: the object is stalled, or is retried after an error. Waiting is not failing. */
export function isFailing(object: { status?: CommonStatus }): boolean {
  const retrying = findCondition(object, 'Reconciling')?.reason === 'ProgressingWithRetry';
  return retrying || findCondition(object, 'Stalled') !== undefined;
}
