import type { InstanceSpec } from '../../src/api/supabase-instance.ts';
import { firstState, databaseSpecOf } from '../../src/database/database-spec.ts';
import { memberOf, statefulSetOf } from '../../src/database/desired-members.ts';
import { planKeys, type KeyFacts } from '../../src/keys/plan-keys.ts';
import { settingsSchema } from '../../src/settings.ts';
import { imageSet, newestImageSet } from '../../src/stack/image-sets.ts';
import { layOut } from '../../src/stack/layout.ts';
import { projectOf, type Project } from '../../src/stack/project.ts';

/** What the operator would render a new instance from, with no cluster. */
export async function newProject(
  given: Partial<InstanceSpec> = {},
  env: Record<string, string> = {},
  supplied: KeyFacts['supplied'] = {},
): Promise<Project> {
  const spec = { projectName: 'shop', ...given };
  const layout = layOut(spec, settingsSchema.parse(env));
  const fresh = {
    stored: {},
    hasData: false,
    rotationsAsked: {},
    rotationsDone: {},
    asymmetric: true,
    now: new Date(),
  };
  const plan = await planKeys({ ...layout, ...fresh, supplied });
  if (plan.type !== 'keys') throw new Error(JSON.stringify(plan));
  const state = firstState({ chartVersion: newestImageSet, image: imageSet(newestImageSet).database });
  return projectOf(
    spec,
    layout,
    { keys: plan.keys, record: { rotations: {} }, state },
    { Secret: new Map(), ConfigMap: new Map() },
  );
}

/** The StatefulSet of the project's first member, as its SupabaseDatabase would make it. */
export function firstMemberOf(project: Project) {
  const instance = {
    metadata: { name: project.names.project, uid: 'none' },
    spec: { projectName: project.names.project },
  };
  const context = { instance, operator: { settings: settingsSchema.parse({}) } };
  const spec = databaseSpecOf(context as never, project, { seed: project.state });
  return statefulSetOf(spec, memberOf(spec, { phase: { name: 'Running' }, state: project.state, mode: 'serving' }, 0))
    .manifest;
}
