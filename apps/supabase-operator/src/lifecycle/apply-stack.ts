import {
  kinds,
  type Kind,
  type KubeObject,
  type ManifestMetadata,
  type ObjectOf,
  type Run,
} from '@trimtab/reconcile-kit';
import { adoptedClaims } from '../api/instance-record.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { instanceLabel } from '../stack/layout.ts';
import type { Project } from '../stack/project.ts';
import { stackKinds, type Stack, type StackKind } from '../stack/render.ts';
import { hasLabelsOf, mayTakeData } from './claim-namespace.ts';

/** The stack's objects as the API server has them. */
export type LiveStack = { [K in StackKind]: ObjectOf<(typeof kinds)[K]>[] };

type Named = { metadata: ManifestMetadata };

/** A pod that starts must find its new files, and the names that they lead to. */
const waves: StackKind[][] = [
  ['Secret', 'ConfigMap', 'PersistentVolumeClaim', 'Service', 'NetworkPolicy'],
  ['StatefulSet', 'Job', 'Deployment', 'Ingress'],
];

/** Applies the stack, and removes what is no longer in it. Within a wave, one object's failure stops no other. */
export async function applyStack(
  instance: SupabaseInstance,
  project: Project,
  stack: Stack,
  run: Run<SupabaseInstance>,
): Promise<LiveStack> {
  const isOurData = (claim: KubeObject): boolean =>
    mayTakeData(instance, project.names)(claim) ||
    (adoptedClaims(project.adopted).includes(claim.metadata.name) && !claim.metadata.labels?.[instanceLabel]);
  const isFromSupaControl = (object: KubeObject): boolean => hasLabelsOf(project.names, object);
  const apply = (name: StackKind, manifest: Named): Promise<KubeObject> => {
    const kind = kinds[name] as Kind<KubeObject, Named>;
    if (name === 'PersistentVolumeClaim') return run.applyOnce(kind, manifest, { retain: true, adopt: isOurData });
    return run[name === 'Job' ? 'applyOnce' : 'apply'](kind, manifest, { adopt: isFromSupaControl });
  };

  const live: Partial<Record<StackKind, KubeObject[]>> = {};
  for (const wave of waves) {
    const results = await Promise.allSettled(
      wave.flatMap((kind) => stack[kind].map((manifest) => apply(kind, manifest))),
    );
    const applied = results.map((result) => {
      if (result.status === 'rejected') throw result.reason;
      return result.value;
    });
    for (const kind of wave) live[kind] = applied.filter((object) => object.kind === kind);
  }
  await run.prune(...stackKinds.map((kind) => kinds[kind]));
  return live as LiveStack;
}
