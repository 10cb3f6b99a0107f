import { celRules, defineResource, textMatching, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { kubernetesContext, textMap } from './context.ts';

const phases = ['Pending', 'Enriching', 'Classifying', 'Categorizing', 'Completed', 'Failed'] as const;
export const environments = ['Production', 'Staging', 'Development', 'Test', 'Unknown'] as const;
export const severities = ['critical', 'high', 'warning', 'info', 'unknown'] as const;
export const priorities = ['P0', 'P1', 'P2', 'P3'] as const;

const time = z.string().meta({ format: 'date-time' });
const name = z.string().max(253);

const signal = z.object({
  fingerprint: textMatching(/^[a-f0-9]{64}$/, 'must be a SHA-256 hash: 64 hexadecimal digits in lower case')
    .max(64)
    .describe('SHA-256 of `namespace:kind:name`, with `clusterID:` in front if that is set.'),
  name: name.describe("What happened, such as an alert's name."),
  type: z.string().describe('What sort of signal it is, such as `alert`.'),
  source: z.string().max(63).optional().describe('Who says so.'),
  severity: z.string().describe('As the sender wrote it.'),
  targetType: z
    .enum(['kubernetes', 'aws', 'azure', 'gcp', 'datadog'])
    .describe('Whatever it says, the target is looked for in Kubernetes.'),
  targetResource: z
    .object({
      apiVersion: name.optional().describe('Needed only where two API groups have a kind of this name.'),
      kind: name,
      name,
      namespace: name.optional(),
    })
    .describe('The object that the signal is about.'),
  receivedTime: time.describe('When the signal arrived.'),
  firingTime: time.optional().describe('When the trouble began.'),
  labels: textMap.optional(),
  annotations: textMap.optional(),
  providerData: z.string().optional().describe("The sender's own data, carried along."),
  clusterID: name.optional().describe('Carried along. The target is always looked for in this cluster.'),
});

const spec = z
  .object({
    remediationRequestRef: z
      .object({
        name: name.min(1).describe('The correlation id of the audit events.'),
        ...z.object({ apiVersion: z.string(), kind: z.string(), namespace: z.string(), uid: z.string() }).partial()
          .shape,
      })
      .describe('The request that the signal belongs to.'),
    signal: signal.describe('The alert or failure, as it came in.'),
    enrichmentConfig: z
      .object({
        enableClusterState: z.boolean(),
        enableMetrics: z.boolean(),
        enableHistorical: z.boolean(),
        timeout: z.string(),
      })
      .partial()
      .optional()
      .describe('Accepted, and without effect.'),
    timesOutAt: time.optional().describe('A signal that is not finished by then fails.'),
  })
  .meta(celRules(['self == oldSelf', 'spec is immutable']));

const historyEntry = z.object({
  time: time.describe('When it happened.'),
  phase: z.enum(phases).describe('The phase that it is about.'),
  error: z.string().optional().describe('Set for an error in this phase. Otherwise the phase was entered.'),
});

const status = z.object({
  phase: z.enum(phases).describe('How far processing has come.'),
  startTime: time.describe('When processing began.'),
  completionTime: time.describe('Set on success only.'),
  kubernetesContext: kubernetesContext.describe('What was found out about the target.'),
  environmentClassification: z
    .object({
      environment: z.enum(environments).describe('Where the target runs.'),
      source: z.string().describe('What the policy went by.'),
      classifiedAt: time.describe('When it decided.'),
    })
    .describe("The policy's decision on the environment."),
  priorityAssignment: z
    .object({
      priority: z.enum(priorities).describe('`P0` is the most urgent.'),
      source: z.string().describe('Always `rego-policy`.'),
      policyName: z.string().optional().describe('The name that the policy gave to its rule.'),
      assignedAt: time.describe('When it decided.'),
    })
    .describe("The policy's decision on urgency."),
  businessClassification: z
    .object({
      businessUnit: z.string().describe('From the label `kubernaut.ai/business-unit`, else `kubernaut.ai/team`.'),
      serviceOwner: z.string().describe('From the label `kubernaut.ai/service-owner`.'),
      criticality: z.enum(['Critical', 'High', 'Medium', 'Low']).describe('Follows from the environment.'),
      slaRequirement: z.enum(['Platinum', 'Gold', 'Silver', 'Bronze']).describe('Follows from the environment.'),
    })
    .partial()
    .describe('Whose the target is, and how much it matters.'),
  signalClassification: z
    .object({
      severity: z.enum(severities).describe("The sender's severity, as the policy maps it."),
      policyHash: z.string().describe('SHA-256 of the policy that made every decision about this signal.'),
      clusterClassification: z.string().describe("The policy's `cluster` decision, if it makes one."),
      signalMode: z.enum(['reactive', 'proactive']).describe('`proactive` for a prediction.'),
      signalName: z.string().describe("The signal's name or, for a prediction, what it predicts."),
      sourceSignalName: z.string().describe("A prediction's own name."),
    })
    .partial()
    .describe('What the signal means.'),
  failureInfo: z
    .object({
      error: z.string().describe('The last error.'),
      consecutiveFailures: z.int().describe('The twentieth fails the signal.'),
      lastFailureTime: time.describe('When the last error was.'),
    })
    .partial()
    .describe('Why processing is retried, or has failed.'),
  history: z.array(historyEntry).describe('Each transition and error. The audit events are derived from it.'),
});

export const SignalProcessing = defineResource({
  group: 'kubernaut.ai',
  version: 'v1alpha1',
  kind: 'SignalProcessing',
  plural: 'signalprocessings',
  shortNames: ['sp'],
  description: 'One alert or failure: what broke, where, and how much it matters.',
  spec,
  status,
  selectableFields: ['.spec.remediationRequestRef.name'],
  columns: [
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Severity', jsonPath: '.status.signalClassification.severity' },
    { name: 'Environment', jsonPath: '.status.environmentClassification.environment' },
    { name: 'Priority', jsonPath: '.status.priorityAssignment.priority' },
    { name: 'Signal', jsonPath: '.spec.signal.name' },
    { name: 'Target', jsonPath: '.spec.signal.targetResource.name' },
    { name: 'Ready', jsonPath: '.status.conditions[?(@.type=="Ready")].status', priority: 1 },
    { name: 'Reason', jsonPath: '.status.conditions[?(@.type=="Ready")].reason', priority: 1 },
  ],
});

export type SignalProcessing = ObjectOf<typeof SignalProcessing>;
export type Signal = z.infer<typeof signal>;
export type SignalStatus = NonNullable<SignalProcessing['status']>;
export type HistoryEntry = z.infer<typeof historyEntry>;
export type Phase = (typeof phases)[number];
export type Environment = (typeof environments)[number];

export function isFinished({ status }: Pick<SignalProcessing, 'status'>): boolean {
  return status?.phase === 'Completed' || status?.phase === 'Failed';
}
