import { defineResource, type ObjectOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { kubernetesContext, textMap } from './context.ts';

export const phases = ['Pending', 'Enriching', 'Classifying', 'Categorizing', 'Completed', 'Failed'] as const;
export const environments = ['Production', 'Staging', 'Development', 'Test', 'Unknown'] as const;
export const severities = ['critical', 'high', 'warning', 'info', 'unknown'] as const;
export const priorities = ['P0', 'P1', 'P2', 'P3'] as const;

const time = z.string().meta({ format: 'date-time' });
const name = z.string().max(253);

const signal = z.object({
  fingerprint: z
    .string()
    .regex(/^[a-f0-9]{64}$/)
    .describe('SHA-256 of `namespace:kind:name`, with `clusterID:` in front if that is set.'),
  name,
  type: z.string(),
  source: z.string().max(63).optional(),
  severity: z.string().describe('As the sender wrote it.'),
  targetType: z.enum(['kubernetes', 'aws', 'azure', 'gcp', 'datadog']),
  targetResource: z.object({
    apiVersion: name.optional().describe('Needed only where two API groups have a kind of this name.'),
    kind: name,
    name,
    namespace: name.optional(),
  }),
  receivedTime: time,
  firingTime: time.optional(),
  labels: textMap.optional(),
  annotations: textMap.optional(),
  providerData: z.string().optional(),
  clusterID: name.optional(),
});

const spec = z
  .object({
    remediationRequestRef: z.object({
      name: name.min(1).describe('The correlation id of the audit events.'),
      ...z.object({ apiVersion: z.string(), kind: z.string(), namespace: z.string(), uid: z.string() }).partial().shape,
    }),
    signal,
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
  .meta({ 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'spec is immutable' }] });

const historyEntry = z.object({
  time,
  phase: z.enum(phases),
  error: z.string().optional().describe('Set for an error in this phase. Otherwise the phase was entered.'),
});

const status = z.object({
  phase: z.enum(phases),
  startTime: time,
  completionTime: time.describe('Set on success only.'),
  kubernetesContext,
  environmentClassification: z.object({ environment: z.enum(environments), source: z.string(), classifiedAt: time }),
  priorityAssignment: z.object({
    priority: z.enum(priorities),
    source: z.string(),
    policyName: z.string().optional(),
    assignedAt: time,
  }),
  businessClassification: z
    .object({
      businessUnit: z.string(),
      serviceOwner: z.string(),
      criticality: z.enum(['Critical', 'High', 'Medium', 'Low']),
      slaRequirement: z.enum(['Platinum', 'Gold', 'Silver', 'Bronze']),
    })
    .partial(),
  signalClassification: z
    .object({
      severity: z.enum(severities),
      policyHash: z.string().describe('SHA-256 of the policy that made every decision about this signal.'),
      clusterClassification: z.string(),
      signalMode: z.enum(['reactive', 'proactive']),
      signalName: z.string(),
      sourceSignalName: z.string(),
    })
    .partial(),
  failureInfo: z.object({ error: z.string(), consecutiveFailures: z.int(), lastFailureTime: time }).partial(),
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
