import type { InstanceSpec } from '../../src/api/supabase-instance.ts';
import { planKeys, type KeyFacts } from '../../src/keys/plan-keys.ts';
import { settingsSchema } from '../../src/settings.ts';
import { imageSets, newestImageSet } from '../../src/stack/image-sets.ts';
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
  const images = imageSets.get(newestImageSet);
  if (!images) throw new Error('The newest image set is not known.');
  const record = { chartVersion: newestImageSet, rotations: {} };
  return projectOf(spec, layout, { keys: plan.keys, record, images }, { Secret: new Map(), ConfigMap: new Map() });
}
