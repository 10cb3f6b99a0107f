import type { Finding, KubeEvent, Run } from '@trimtab/reconcile-kit';
import type { Phase, SignalProcessing, SignalStatus } from '../api/signal-processing.ts';
import type { Enricher } from '../enrichment/enricher.ts';
import { DecisionError } from '../policy/errors.ts';
import { policyInput } from '../policy/input.ts';
import type { LivePolicy } from '../policy/live-policy.ts';
import { businessOf } from './business.ts';
import { modeOf, type Predictions } from './signal-modes.ts';

export interface Tools {
  enricher: Enricher;
  policies: LivePolicy;
  predictions: Predictions;
}

/** What the work of one phase came to. It is written in one piece, with the move to `next`. */
export interface Progress {
  next: Phase;
  fields?: SignalStatus;
  findings?: Finding[];
  /** Recorded once the write has succeeded. */
  events?: KubeEvent[];
  /** Why `next` is `Failed`. */
  error?: string;
}

export type OpenPhase = Exclude<Phase, 'Completed' | 'Failed'>;
type Step = (
  signal: SignalProcessing,
  tools: Tools,
  run: Pick<Run<SignalProcessing>, 'signal' | 'now'>,
) => Progress | Promise<Progress>;

/** The condition that reports each phase's work starts with this word, and so do its reasons. */
export const workOf = {
  Enriching: 'Enrichment',
  Classifying: 'Classification',
  Categorizing: 'Categorization',
} as const;

const normal = (reason: string, message: string): KubeEvent => ({ type: 'Normal', reason, message });
export const warning = (reason: string, message: string): KubeEvent => ({ type: 'Warning', reason, message });
const succeeded = (work: string, message: string): Finding => ({
  type: `${work}Complete`,
  status: true,
  reason: `${work}Succeeded`,
  message,
});

export function failure(phase: OpenPhase, reason: string, error: string, eventReason: string): Progress {
  const overall = {
    type: 'ProcessingComplete',
    status: false,
    reason: reason === 'TimedOut' ? reason : 'ProcessingFailed',
    message: error,
  };
  const own = phase === 'Pending' ? [] : [{ type: `${workOf[phase]}Complete`, status: false, reason, message: error }];
  return { next: 'Failed', error, findings: [...own, overall], events: [warning(eventReason, error)] };
}

export function summaryOf({
  signalClassification,
  environmentClassification,
  priorityAssignment,
}: SignalStatus): string {
  return `${String(priorityAssignment?.priority)}: ${String(signalClassification?.severity)} in ${String(environmentClassification?.environment)}`;
}

const begin: Step = () => ({ next: 'Enriching', events: [normal('PhaseTransition', 'From Pending to Enriching')] });

const enrich: Step = async (signal, { enricher }, run) => {
  const {
    targetType,
    targetResource: { kind, name },
  } = signal.spec.signal;
  const context = await enricher.enrich(signal, run.signal);
  const ignored = signal.spec.enrichmentConfig ? ' spec.enrichmentConfig has no effect.' : '';
  const unseen = `${kind} ${name} is missing, or the controller may not read its kind, so less is known about it.`;
  const message = (context.degradedMode ? unseen : `Read ${kind} ${name}.`) + ignored;
  return {
    next: 'Classifying',
    fields: { kubernetesContext: context },
    findings: [{ ...succeeded('Enrichment', message), ...(context.degradedMode && { reason: 'DegradedMode' }) }],
    events: [
      ...(targetType === 'kubernetes'
        ? []
        : [warning('UnsupportedTargetType', `A ${targetType} target is looked for in Kubernetes only`)]),
      context.degradedMode ? warning('EnrichmentDegraded', message) : normal('SignalEnriched', message),
    ],
  };
};

/** One evaluation of one policy gives every decision, so a reload can never mix two versions. */
const classify: Step = async ({ spec: { signal }, status }, { policies, predictions }, run) => {
  const policy = policies.current;
  const context = status?.kubernetesContext ?? {};
  let decision;
  try {
    decision = await policy.decide(policyInput(signal, context));
  } catch (error) {
    if (!(error instanceof DecisionError)) throw error;
    const reason =
      error.rule === 'environment' || error.rule === 'priority' ? 'ClassificationFailed' : 'RegoEvaluationError';
    const fields = { signalClassification: { policyHash: policy.hash } };
    return { ...failure('Classifying', reason, error.message, 'PolicyEvaluationFailed'), fields };
  }
  const { environment, environmentSource, severity, priority, policyName, customLabels, cluster, warnings } = decision;
  const now = run.now().toISOString();
  const fields = {
    kubernetesContext: { ...context, customLabels },
    environmentClassification: { environment, source: environmentSource, classifiedAt: now },
    priorityAssignment: { priority, source: 'rego-policy', policyName, assignedAt: now },
    signalClassification: {
      severity,
      policyHash: policy.hash,
      clusterClassification: cluster,
      ...modeOf(signal.name, predictions),
    },
  };
  return {
    next: 'Categorizing',
    fields,
    findings: [succeeded('Classification', [summaryOf(fields), ...warnings].join('. '))],
    events: [
      normal('PhaseTransition', 'From Classifying to Categorizing'),
      ...warnings.map((message) => warning('PolicyEvaluationFailed', message)),
    ],
  };
};

const categorize: Step = ({ status = {} }, _tools, run) => ({
  next: 'Completed',
  fields: { businessClassification: businessOf(status), completionTime: run.now().toISOString() },
  findings: [succeeded('Categorization', ''), succeeded('Processing', summaryOf(status))],
  events: [normal('SignalProcessed', summaryOf(status))],
});

export const steps: Record<OpenPhase, Step> = {
  Pending: begin,
  Enriching: enrich,
  Classifying: classify,
  Categorizing: categorize,
};
