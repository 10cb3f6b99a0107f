import type { KubernetesContext } from '../api/context.ts';
import type { Signal } from '../api/signal-processing.ts';

type SignalFacts = Partial<Pick<Signal, 'name' | 'severity' | 'type' | 'source' | 'labels'>>;

/** What every rule sees as `input`. */
export interface PolicyInput extends Pick<
  KubernetesContext,
  'namespace' | 'workload' | 'ownerChain' | 'detectedLabels' | 'cluster'
> {
  signal: SignalFacts;
}

export function policyInput(
  { name, severity, type, source, labels = {} }: SignalFacts,
  context: KubernetesContext,
): PolicyInput {
  const { namespace, workload, ownerChain, detectedLabels, cluster } = context;
  const signal = { name, severity, type, source, labels: Object.keys(labels).length > 0 ? labels : undefined };
  return { signal, namespace, workload, ownerChain, detectedLabels, cluster };
}

export interface Sample {
  /** The label `kubernaut.ai/environment` of the namespace, or of a node. */
  environment: string | undefined;
  severity: string;
  input: PolicyInput;
}

function sample(kind: 'Pod' | 'Node', environment: string | undefined, severity: string, tier?: string): Sample {
  const labels = environment ? { 'kubernaut.ai/environment': environment, ...(tier && { tier }) } : undefined;
  const signal = { name: 'Sample', severity, type: 'alert', source: 'alertmanager' };
  const context =
    kind === 'Node'
      ? { workload: { kind, name: 'sample', labels } }
      : { namespace: { name: 'sample', labels }, workload: { kind, name: 'sample' } };
  return { environment, severity, input: policyInput(signal, context) };
}

const sampleEnvironments = ['production', 'staging', 'development', 'test', undefined];
const samplesOf = (kind: 'Pod' | 'Node', severities: string[], tier?: string): Sample[] =>
  sampleEnvironments.flatMap((environment) => severities.map((severity) => sample(kind, environment, severity, tier)));

/** What `check` shows when it is given no signal. */
export const usualSamples: Sample[] = samplesOf('Pod', ['critical', 'high', 'warning', 'info', '']);

/** Rules that overlap compile, and fail only on an input that meets both. So a new policy is tried on these. */
export const trialSamples: Sample[] = [
  ...usualSamples,
  ...samplesOf('Pod', ['CRITICAL', 'error', 'warn', 'medium', 'low', 'sev1', 'sev2', 'P0', 'P1', 'P2']),
  ...['critical', 'high'].flatMap((tier) => samplesOf('Pod', ['critical', 'warning'], tier)),
  ...samplesOf('Node', ['critical', 'warning']),
];
