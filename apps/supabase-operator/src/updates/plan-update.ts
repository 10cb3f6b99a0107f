import { sameJson, type ManifestMetadata } from '@trimtab/reconcile-kit';
import { componentLabel } from '../stack/layout.ts';
import type { Stack } from '../stack/objects.ts';

const workloadKinds = ['StatefulSet', 'Job', 'Deployment'] as const;

/** A pod, the files that it mounts and the Service that knows its ports fit together, so they wait together. */
export const heldKinds = [...workloadKinds, 'Secret', 'ConfigMap', 'Service'] as const;

export interface HeldManifest {
  metadata: ManifestMetadata;
  data?: Record<string, string> | undefined;
  spec?: object | undefined;
}

/** Manifests of the held kinds, by `Kind/name`. */
export type Manifests = Partial<Record<string, HeldManifest>>;

export function manifestsOf(stack: Stack): Manifests {
  return Object.fromEntries(
    heldKinds.flatMap((kind) => stack[kind].map((manifest) => [`${kind}/${manifest.metadata.name}`, manifest])),
  );
}

export function withManifests(stack: Stack, manifests: Manifests): Stack {
  const ofKind = (kind: string): unknown[] =>
    Object.entries(manifests).flatMap(([id, manifest]) => (id.startsWith(`${kind}/`) ? [manifest] : []));
  return { ...stack, ...Object.fromEntries(heldKinds.map((kind) => [kind, ofKind(kind)])) };
}

const isWorkload = (id: string): boolean => workloadKinds.some((kind) => id.startsWith(`${kind}/`));
const componentOf = (manifest: HeldManifest | undefined): string => manifest?.metadata.labels?.[componentLabel] ?? '';
const idsOf = (...all: Manifests[]): string[] => [...new Set(all.flatMap((manifests) => Object.keys(manifests)))];

function differing(one: Manifests, other: Manifests): string[] {
  return idsOf(one, other).filter((id) => !sameJson(one[id], other[id]));
}

function componentsOf(ids: string[], ...all: Manifests[]): Set<string> {
  return new Set(ids.flatMap((id) => all.flatMap((manifests) => (manifests[id] ? componentOf(manifests[id]) : []))));
}

export function changesWorkloads(before: Manifests, after: Manifests): boolean {
  return differing(before, after).some(isWorkload);
}

export interface UpdateFacts {
  /** What was applied last, perhaps by another version of the operator. */
  applied: Manifests;
  /** What this version would apply. */
  rendered: Manifests;
  /** This version's rendering of the inputs of then and of now. What differs between them is not the operator's doing. */
  before: Manifests;
  after: Manifests;
  /** The spec has changed a workload, which brings the whole update. */
  isDue: boolean;
}

/** Decides what to apply. A component keeps what it has until its workloads have to change anyway. */
export function planUpdate({ applied, rendered, before, after, isDue }: UpdateFacts): Manifests {
  const changed = differing(before, after);
  const touched = componentsOf(changed.filter(isWorkload), before, after);
  const running = componentsOf(idsOf(applied).filter(isWorkload), applied);

  const isUpdated = (component: string): boolean => isDue || touched.has(component) || !running.has(component);

  function choose(id: string): HeldManifest | undefined {
    const [old, fresh] = [applied[id], rendered[id]];
    const component = componentOf(old ?? fresh);
    if (isUpdated(component)) return fresh;
    // Files or a Service that old pods do not know cannot disturb them.
    if (!old && !isWorkload(id)) return fresh;
    return changed.includes(id) ? fresh : old;
  }

  const chosen = idsOf(rendered, applied).map((id) => [id, choose(id)] as const);
  return Object.fromEntries(chosen.filter(([, manifest]) => manifest));
}

/** The names of the workloads for which, or for whose files or Services, something newer waits. */
export function waitingWorkloads(planned: Manifests, rendered: Manifests): string[] {
  const behind = componentsOf(differing(planned, rendered), planned, rendered);
  return idsOf(planned)
    .filter((id) => isWorkload(id) && behind.has(componentOf(planned[id])))
    .map((id) => id.slice(id.indexOf('/') + 1))
    .sort();
}
