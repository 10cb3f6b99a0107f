import { kinds, type Kind, type KubeObject, type ManifestMetadata } from '@trimtab/reconcile-kit';
import { adoptedClaims } from '../api/instance-record.ts';
import { replicasOf } from '../database/facts.ts';
import type { InstanceContext } from '../operator/context.ts';
import { hasLabelsOf, mayTakeData } from '../operator/ownership.ts';
import { componentLabel, instanceLabel } from '../stack/layout.ts';
import { dataVolume, memberLabel, volumeSize } from '../stack/member-names.ts';
import type { StackKind, LiveStack, Stack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import { applyClaim } from '../volumes/apply-claim.ts';
import { claimManifest } from '../volumes/claim-manifest.ts';
import { growClaim } from '../volumes/grow-claims.ts';

type Named = { metadata: ManifestMetadata };

/** A pod that starts must find its new files, and the names that they lead to. */
const waves: StackKind[][] = [
  ['Secret', 'ConfigMap', 'PersistentVolumeClaim', 'Service', 'NetworkPolicy'],
  ['StatefulSet', 'Job', 'Deployment', 'Ingress'],
];

/** The claims that a replica of version 0.1.0 is cloned onto. The primary's is never made again, as it would be empty. */
function replicaClaims({ names, state, components, adopted }: Project): Stack['PersistentVolumeClaim'] {
  const { database } = components;
  return replicasOf(state).map((member) => {
    const { claim: name } = dataVolume(names, member, { adopted: adopted?.volumes.database });
    const labels = { ...names.labels, [componentLabel]: 'database', [memberLabel]: String(member) };
    return claimManifest({ names }, labels, {
      name,
      size: volumeSize(database),
      storageClassName: database.volume?.storageClassName,
    });
  });
}

/** Within a wave, one object's failure stops no other. */
export async function applyStack(
  { instance, run }: InstanceContext,
  project: Project,
  given: Stack,
  { isReleased }: { isReleased: boolean },
): Promise<LiveStack> {
  const missing = (isReleased ? replicaClaims(project) : []).filter(
    ({ metadata }) => !run.child(kinds.PersistentVolumeClaim, metadata),
  );
  const stack = { ...given, PersistentVolumeClaim: [...given.PersistentVolumeClaim, ...missing] };
  const isFromSupaControl = (object: KubeObject): boolean => hasLabelsOf(project.names, object);
  const apply = (name: StackKind, manifest: Named): Promise<KubeObject> => {
    const kind = kinds[name] as Kind<KubeObject, Named>;
    if (name === 'PersistentVolumeClaim') {
      const isAdopted = adoptedClaims(project.adopted).includes(manifest.metadata.name);
      const mayTake = (claim: KubeObject): boolean =>
        mayTakeData(instance, project.names)(claim) || (isAdopted && !claim.metadata.labels?.[instanceLabel]);
      return applyClaim(run, manifest, { isAdopted, mayTake });
    }
    return run[name === 'Job' ? 'applyOnce' : 'apply'](kind, manifest, { adopt: isFromSupaControl, mayBeCopy: true });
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
  return live as LiveStack;
}

/** Returns what the spec asks of volumes in vain. */
export async function growClaims(
  { run, operator }: InstanceContext,
  { components }: Project,
  live: LiveStack,
): Promise<string[]> {
  const notices = live.PersistentVolumeClaim.map((claim) => {
    const component = claim.metadata.labels?.[componentLabel];
    const sized = component === 'storage' || component === 'studio';
    return growClaim(run, operator, claim, (sized ? components[component].volume : undefined) ?? {});
  });
  return (await Promise.all(notices)).flat();
}
