import { hash } from 'node:crypto';
import type { HistoryEntry, SignalProcessing } from '../api/signal-processing.ts';

/** Kubernaut's envelope, with an id and the object's uid added. */
export interface AuditEvent {
  event_id: string;
  /** Orders one signal's events. */
  sequence: number;
  version: '1.0';
  event_type: string;
  event_timestamp: string;
  event_category: 'signalprocessing';
  event_action: string;
  event_outcome: 'success' | 'failure';
  actor_type: 'service';
  actor_id: 'signalprocessing-controller';
  resource_type: 'SignalProcessing';
  resource_id: string;
  resource_uid: string;
  correlation_id: string;
  namespace: string | undefined;
  cluster_id: string | undefined;
  duration_ms: number | undefined;
  event_data: Record<string, unknown>;
}

const actions = {
  'enrichment.completed': 'enrichment',
  'classification.decision': 'classification',
  'business.classified': 'classification',
  'phase.transition': 'phase_transition',
  'signal.processed': 'processed',
  'error.occurred': 'error',
};

type Fact = [type: keyof typeof actions, data: Record<string, unknown>];

/** What one entry of the history stands for. It reads only fields that were final when the entry was written. */
function factsOf(
  { spec, status = {} }: SignalProcessing,
  entry: HistoryEntry,
  from: HistoryEntry | undefined,
  duration_ms: number | undefined,
): Fact[] {
  if (entry.error !== undefined) return [['error.occurred', { error: entry.error }]];
  const {
    kubernetesContext: context = {},
    signalClassification: classes = {},
    businessClassification: business = {},
  } = status;
  const { severity, signalMode: signal_mode, sourceSignalName: source_signal_name, policyHash: policy_hash } = classes;
  const transition: Fact = ['phase.transition', { from_phase: from?.phase ?? '', to_phase: entry.phase }];
  const surroundings = {
    owner_chain_length: context.ownerChain?.length ?? 0,
    degraded_mode: context.degradedMode ?? false,
  };
  const standing = { criticality: business.criticality, sla_requirement: business.slaRequirement };
  const decision = {
    ...{ severity, signal_mode, source_signal_name },
    environment: status.environmentClassification?.environment,
    environment_source: status.environmentClassification?.source,
    priority: status.priorityAssignment?.priority,
    priority_source: status.priorityAssignment?.source,
  };
  const family = [context.workload, ...(context.ownerChain ?? [])].map((member) => member?.kind);

  switch (entry.phase) {
    case 'Classifying': {
      const found = {
        has_namespace: context.namespace !== undefined,
        has_pod: family.includes('Pod'),
        has_deployment: family.includes('Deployment'),
      };
      return [['enrichment.completed', { duration_ms, ...found, ...surroundings }], transition];
    }
    case 'Categorizing': {
      const mapping = {
        external_severity: spec.signal.severity,
        normalized_severity: severity,
        determination_source: 'rego-policy',
      };
      return [['classification.decision', { duration_ms, ...decision, ...mapping, policy_hash }], transition];
    }
    case 'Completed':
      return [
        ['business.classified', { severity, business_unit: business.businessUnit, ...standing }],
        transition,
        [
          'signal.processed',
          { ...decision, ...standing, ...surroundings, has_owner_chain: surroundings.owner_chain_length > 0 },
        ],
      ];
    case 'Failed':
      return [['phase.transition', { ...transition[1], policy_hash }]];
    default:
      return [transition];
  }
}

function uuidOf(text: string): string {
  return hash('sha256', text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/**
 * The events of a signal's history, from one entry on. They follow from the object alone, ids included, so any replica
 * derives the same ones at any time, and the store can tell a repeat.
 */
export function auditEventsOf(signal: SignalProcessing, firstEntry = 0): AuditEvent[] {
  const { metadata, spec, status: { history = [] } = {} } = signal;
  const facts = history.flatMap((entry, index) => {
    const from = history.findLast(({ error }, earlier) => earlier < index && error === undefined);
    const duration_ms = from && Math.max(Date.parse(entry.time) - Date.parse(from.time), 0);
    return factsOf(signal, entry, from, duration_ms).map(([type, data]) => ({ entry, index, type, data, duration_ms }));
  });
  return facts.flatMap(({ entry, index, type, data, duration_ms }, sequence): AuditEvent | [] => {
    if (index < firstEntry) return [];
    const event_type = `signalprocessing.${type}`;
    return {
      event_id: uuidOf(`${metadata.uid} ${index} ${type}`),
      sequence,
      version: '1.0',
      event_type,
      event_timestamp: entry.time,
      event_category: 'signalprocessing',
      event_action: actions[type],
      event_outcome: entry.error !== undefined || entry.phase === 'Failed' ? 'failure' : 'success',
      actor_type: 'service',
      actor_id: 'signalprocessing-controller',
      resource_type: 'SignalProcessing',
      resource_id: metadata.name,
      resource_uid: metadata.uid,
      correlation_id: spec.remediationRequestRef.name,
      namespace: metadata.namespace,
      cluster_id: spec.signal.clusterID,
      duration_ms,
      event_data: { event_type, phase: entry.phase, signal: spec.signal.name, ...data },
    };
  });
}
