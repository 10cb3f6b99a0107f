import { kinds, type Kind, type KubeObject, type ManifestMetadata } from '@trimtab/reconcile-kit';
import { adoptedClaims } from '../api/instance-record.ts';
import type { Database } from '../database/reconcile-database.ts';
import type { InstanceContext } from '../operator/context.ts';
import { hasLabelsOf, mayTakeData } from '../operator/ownership.ts';
import { componentLabel, instanceLabel } from '../stack/layout.ts';
import { dataVolume } from '../stack/member-names.ts';
import { stackKinds, type StackKind, type PersistentVolumeClaim, type LiveStack } from '../stack/objects.ts';
import type { Project } from '../stack/project.ts';
import { holdBackUpdate } from '../updates/hold-back.ts';
import { growClaim } from '../volumes/grow-claims.ts';
import { discardIfMisrequested, withRequestNoted } from '../volumes/unbound-claims.ts';

type Named = { metadata: ManifestMetadata };

/** A pod that starts must find its new files, and the names that they lead to. */
const waves: StackKind[][] = [
  ['Secret', 'ConfigMap', 'PersistentVolumeClaim', 'Service', 'NetworkPolicy'],
  ['StatefulSet', 'Job', 'Deployment', 'Ingress'],
];

async function applyClaim(
  { instance, run }: InstanceContext,
  { names, adopted }: Project,
  manifest: Named,
): Promise<PersistentVolumeClaim> {
  const isAdopted = adoptedClaims(adopted).includes(manifest.metadata.name);
  const live = run.child(kinds.PersistentVolumeClaim, manifest.metadata);
  // Its end wakes the instance, and the next run makes the new one.
  if (live && !isAdopted && (await discardIfMisrequested(run.client, live, manifest))) return live;
  const isOurData = (claim: KubeObject): boolean =>
    mayTakeData(instance, names)(claim) || (isAdopted && !claim.metadata.labels?.[instanceLabel]);
  return run.applyOnce(kinds.PersistentVolumeClaim, withRequestNoted(manifest, live), {
    retain: true,
    adopt: isOurData,
  });
}

/** Applies the stack, and removes what is no longer in it. Within a wave, one object's failure stops no other. */
export async function applyStack(
  context: InstanceContext,
  project: Project,
  { state, members, filledClaim }: Database,
  options: { databaseOnly: boolean },
): Promise<LiveStack> {
  const { instance, run, operator } = context;
  const rendered = operator.render(project, options);
  // For its last backup the primary is restarted and all else is stopped, so there are no pods to spare.
  const stack = instance.metadata.deletionTimestamp
    ? rendered
    : await holdBackUpdate(context, project, rendered, options);
  if (filledClaim ?? members.get(state.primary)?.dataLost) {
    // Applying it would make an empty one if it has gone, which stands in the way of whoever puts the lost one back.
    const { claim } = dataVolume(project, state.primary);
    stack.PersistentVolumeClaim = stack.PersistentVolumeClaim.filter(({ metadata }) => metadata.name !== claim);
  }
  const isFromSupaControl = (object: KubeObject): boolean => hasLabelsOf(project.names, object);
  const apply = (name: StackKind, manifest: Named): Promise<KubeObject> => {
    const kind = kinds[name] as Kind<KubeObject, Named>;
    if (name === 'PersistentVolumeClaim') return applyClaim(context, project, manifest);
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
  if (filledClaim) live.PersistentVolumeClaim?.unshift(filledClaim);
  await run.prune(...stackKinds.map((kind) => kinds[kind]));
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
    const sized = component === 'database' || component === 'storage' || component === 'studio';
    return growClaim(run, operator, claim, (sized ? components[component].volume : undefined) ?? {});
  });
  return (await Promise.all(notices)).flat();
}
