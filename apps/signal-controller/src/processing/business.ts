import type { Environment, SignalStatus } from '../api/signal-processing.ts';

type Business = NonNullable<SignalStatus['businessClassification']>;

const byEnvironment: Record<Environment, Business> = {
  Production: { criticality: 'High', slaRequirement: 'Gold' },
  Staging: { criticality: 'Medium', slaRequirement: 'Silver' },
  Unknown: { criticality: 'Medium', slaRequirement: 'Silver' },
  Development: { criticality: 'Low', slaRequirement: 'Bronze' },
  Test: { criticality: 'Low', slaRequirement: 'Bronze' },
};

export function businessOf({ kubernetesContext: context, environmentClassification }: SignalStatus): Business {
  const labels = { ...context?.workload?.labels, ...context?.namespace?.labels };
  return {
    businessUnit: labels['kubernaut.ai/business-unit'] ?? labels['kubernaut.ai/team'],
    serviceOwner: labels['kubernaut.ai/service-owner'],
    ...byEnvironment[environmentClassification?.environment ?? 'Unknown'],
  };
}
