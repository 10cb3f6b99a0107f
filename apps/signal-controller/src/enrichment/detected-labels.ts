import { matchesSelector, type LabelSelector } from '@trimtab/reconcile-kit';
import type { DetectedLabels } from '../api/context.ts';
import type { ObjectSummary, Marks } from './cluster-view.ts';
import type { Lineage } from './owner-chain.ts';

/** What a namespace holds. Each is `undefined` if it could not be listed. */
export interface Neighbours {
  budgets: { spec?: { selector?: LabelSelector } }[] | undefined;
  autoscalers: { spec?: { scaleTargetRef: { kind: string; name: string } } }[] | undefined;
  networkPolicies: unknown[] | undefined;
  quotas: unknown[] | undefined;
}

export interface Observations {
  target: { kind: string; name: string };
  namespace: ObjectSummary | undefined;
  /** `undefined` if the target is missing. */
  lineage: Lineage | undefined;
  neighbours: Neighbours;
}

const gitOpsMarks = {
  argocd: ['tracking-id', 'instance', 'managed', 'managed-by'].map((name) => `argocd.argoproj.io/${name}`),
  flux: [
    ...['sync-gc-mark', 'sync-status', 'sync-checksum'].map((name) => `fluxcd.io/${name}`),
    ...['kustomize', 'helm'].map((controller) => `${controller}.toolkit.fluxcd.io/name`),
  ],
};

/** Tools have moved their marks between labels and annotations, so both count. */
const markOn = ({ labels, annotations }: Marks, name: string): string | undefined =>
  labels?.[name] ?? annotations?.[name];

function gitOpsToolOf(marks: Marks): string | undefined {
  return Object.entries(gitOpsMarks).find(([, names]) => names.some((name) => markOn(marks, name) !== undefined))?.[0];
}

function meshOf(marks: Marks): string | undefined {
  if (markOn(marks, 'sidecar.istio.io/status') || markOn(marks, 'sidecar.istio.io/inject') === 'true') return 'istio';
  return markOn(marks, 'linkerd.io/proxy-version') || markOn(marks, 'linkerd.io/inject') === 'enabled'
    ? 'linkerd'
    : undefined;
}

function isHelmManaged({ labels }: Marks): boolean {
  return labels?.['app.kubernetes.io/managed-by']?.toLowerCase() === 'helm' || labels?.['helm.sh/chart'] !== undefined;
}

function hasBudget({ lineage, neighbours: { budgets } }: Observations): boolean | undefined {
  if (budgets?.length === 0) return false;
  if (!budgets || !lineage) return undefined;
  const pods = lineage.objects[0]?.pods;
  return (
    pods !== undefined && budgets.some(({ spec }) => spec?.selector && matchesSelector(spec.selector, pods.labels))
  );
}

/** What was seen is true. What was not seen is false only if all that could show it was read, and else unknown. */
export function detectLabels(observations: Observations): DetectedLabels {
  const { target, namespace, lineage, neighbours } = observations;
  const unseen = lineage?.complete ? false : undefined;
  const marks = lineage?.objects.flatMap((object) => [object, object.pods ?? {}]) ?? [];
  const family = [lineage?.objects[0] ?? target, ...(lineage?.chain ?? [])];
  const gitOpsTool = [...marks, namespace ?? {}].map(gitOpsToolOf).find(Boolean);
  const scaled = neighbours.autoscalers?.map(({ spec }) => spec?.scaleTargetRef);
  const isScaled = scaled?.some((ref) => family.some(({ kind, name }) => kind === ref?.kind && name === ref.name));

  const detections = {
    gitOpsManaged: gitOpsTool !== undefined || unseen,
    helmManaged: marks.some(isHelmManaged) || unseen,
    pdbProtected: hasBudget(observations),
    hpaEnabled: scaled && scaled.length > 0 && (isScaled || unseen),
    stateful: family.some(({ kind }) => kind === 'StatefulSet') || unseen,
    networkIsolated: neighbours.networkPolicies && neighbours.networkPolicies.length > 0,
    serviceMesh: marks.map(meshOf).find(Boolean) ?? (lineage?.complete ? '' : undefined),
    resourceQuotaConstrained: neighbours.quotas && neighbours.quotas.length > 0,
  };
  const failed = Object.entries(detections).flatMap(([name, value]) => (value === undefined ? [name] : []));
  return { ...detections, gitOpsTool, failedDetections: failed.length > 0 ? failed : undefined };
}
