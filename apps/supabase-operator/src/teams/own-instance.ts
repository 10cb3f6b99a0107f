// Finds, makes and changes the SupabaseInstance that runs a project.
import {
  hasCode,
  isOutcome,
  keyOf,
  reconcileNowAnnotation,
  sameJson,
  stalled,
  wait,
  type Outcome,
} from '@trimtab/reconcile-kit';
import { belongsTo, classLabel, labelsOfProject } from '../api/project-labels.ts';
import type { ClassSpec } from '../api/supabase-class.ts';
import { SupabaseInstance, type InstanceSpec } from '../api/supabase-instance.ts';
import { updateRequestAnnotation } from '../updates/hold-back.ts';
import { classNameOf, refuseAnother } from './admit.ts';
import { namespaceOf, type ProjectContext } from './context.ts';
import { instanceNameFor } from './names.ts';

/** On an instance that has a class's settings and a team's key, which would both be lost if another project took it. */
const madeForAnnotation = 'supacontrol.io/made-for';

export function instanceName({ project, run, operator }: ProjectContext): string {
  const { metadata } = project;
  return run.status.instanceName ?? operator.instanceOfProject(metadata)?.metadata.name ?? instanceNameFor(metadata);
}

/** Returns nothing for a project that is yet to get one. */
export async function findInstance(context: ProjectContext): Promise<SupabaseInstance | Outcome | undefined> {
  const { project, run, operator } = context;
  const [name, hadOne] = [instanceName(context), run.status.instanceName !== undefined];
  const live =
    run.read(operator.instances, { name }) ?? (hadOne ? await run.client.find(SupabaseInstance, { name }) : undefined);
  // A new instance in its place would look healthy, and have no data.
  if (!live && hadOne) {
    const remedy = 'To get its data back, create the project again with database.restoreFrom';
    return stalled('InstanceGone', `An administrator has deleted the instance ${name}. ${remedy}.`);
  }
  if (live && !belongsTo(live, project.metadata))
    return stalled(
      'InstanceNotOurs',
      `An administrator has given the instance ${name} to someone else, or has kept it.`,
    );
  const madeFor = live?.metadata.annotations?.[madeForAnnotation] ?? keyOf(project.metadata);
  if (madeFor !== keyOf(project.metadata))
    return stalled('InstanceNotOurs', `The instance ${name} was made for another project, and cannot be handed over.`);
  if (live?.metadata.deletionTimestamp && !hadOne)
    return wait('InstanceTerminating', 'An earlier project of this name is still being deleted.');
  return live;
}

async function write(context: ProjectContext, spec: InstanceSpec): Promise<SupabaseInstance | Outcome> {
  const { project, run } = context;
  const { metadata } = project;
  const requests = [reconcileNowAnnotation, updateRequestAnnotation];
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([name]) => requests.includes(name));
  const isOwn = instanceName(context) === instanceNameFor(metadata);
  if (isOwn) annotations.push([madeForAnnotation, keyOf(metadata)]);
  const manifest = {
    metadata: {
      name: instanceName(context),
      // An administrator takes an instance back by removing these, which a run that is behind must not undo.
      labels: { ...(isOwn && labelsOfProject(metadata)), [classLabel]: classNameOf(project) },
      annotations: Object.fromEntries(annotations),
    },
    spec,
  };
  try {
    return await run.apply(SupabaseInstance, manifest, { retain: true, adopt: (live) => belongsTo(live, metadata) });
  } catch (error) {
    // Only the merged spec shows some mistakes, such as a volume that would shrink.
    if (!hasCode(error, 422)) throw error;
    return stalled('InvalidSpec', error.message.replace(/^.*? is invalid: /, ''));
  }
}

export async function applyInstance(
  context: ProjectContext,
  offer: ClassSpec,
  spec: InstanceSpec,
  live: SupabaseInstance | undefined,
): Promise<SupabaseInstance | Outcome> {
  const { project, run, teams } = context;
  if (live?.metadata.deletionTimestamp) return live;
  if (live?.metadata.labels?.[classLabel] === classNameOf(project)) return write(context, spec);
  return teams.admissions.run(namespaceOf(project), async () => {
    // The cache may not show yet what the last run has made, which must not be counted against itself.
    const current = await run.client.find(SupabaseInstance, { name: instanceName(context) });
    const isCounted = current?.metadata.labels?.[classLabel] === classNameOf(project);
    const refusal = isCounted ? undefined : await refuseAnother(context, offer);
    if (isOutcome(refusal)) return refusal;
    // A stale copy of a project that is gone must not bring an instance back.
    await run.checkpoint('CreateInstance');
    return write(context, spec);
  });
}

/** While a spec is refused, a team can still stop and start its project, and replace a key that has leaked. */
export async function passOnUrgent({ project, run }: ProjectContext, live: SupabaseInstance): Promise<void> {
  const { paused = false, keys } = project.spec;
  const rotate = { ...live.spec.keys?.rotate, ...keys?.rotate };
  const spec = {
    ...(paused !== (live.spec.paused ?? false) && { paused }),
    ...(!sameJson(rotate, live.spec.keys?.rotate ?? {}) && { keys: { rotate } }),
  };
  if (Object.keys(spec).length > 0)
    await run.client.patch(SupabaseInstance, live.metadata, { metadata: { uid: live.metadata.uid }, spec });
}
