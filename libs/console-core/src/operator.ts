import type { KubeObject, LabelSelector } from '@trimtab/reconcile-kit/objects';

/** Selects the Deployments of the chart. */
export const chartSelector: LabelSelector = { matchLabels: { 'app.kubernetes.io/part-of': 'trimtab' } };

/** Someone who may not list Deployments is given the chart's usual namespace. */
export function operatorNamespaceIn(deployments: readonly KubeObject[]): string {
  const operator = deployments.find(
    ({ metadata }) => metadata.labels?.['app.kubernetes.io/name'] === 'supabase-operator',
  );
  return operator?.metadata.namespace ?? 'trimtab-system';
}
