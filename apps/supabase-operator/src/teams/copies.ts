// A pod can read only the Secrets and ConfigMaps of its own namespace, so the instance gets copies of those that the team
// and the class name. A copy stays when its original goes: a namespace's Secrets are deleted before the last backup is made.
import {
  isOutcome,
  keyOf,
  kinds,
  marks,
  mergeOutcomes,
  stalled,
  wait,
  type Kind,
  type KubeObject,
  type ManifestMetadata,
  type ObjectRef,
  type Outcome,
} from '@trimtab/reconcile-kit';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import { SupabaseProject } from '../api/supabase-project.ts';
import type { Reference } from '../operator/references.ts';
import { copyPrefix } from '../operator/teams-terms.ts';
import { namesOf } from '../stack/layout.ts';
import { namespaceOf, type ProjectContext } from './context.ts';
import { referencesIn } from './references.ts';

type Contents = Partial<Record<'data' | 'binaryData', Record<string, string>>>;
type Copy = Contents & { metadata: ManifestMetadata };

interface Wanted {
  kind: Reference['kind'];
  name: string;
  original: ObjectRef;
  /** `undefined` stands for all. */
  keys: (string | undefined)[];
}

/** The operator caches each copy. */
const mostBytes = 8 * 2 ** 20;

/** What an earlier project of this instance has left. */
export const isOfAProject = ({ metadata }: KubeObject): boolean =>
  metadata.labels?.[marks.ownerKind] === SupabaseProject.kind;

function wantedBy({ project, operator }: ProjectContext, specs: InstanceSpec[]): Wanted[] {
  const homes = [
    ['team', namespaceOf(project)],
    ['class', operator.namespace],
  ] as const;
  const copies = Map.groupBy(referencesIn(specs), ({ kind, name }) => `${kind}/${name}`);
  return [...copies.values()].flatMap((references) =>
    homes.flatMap(([origin, namespace]) => {
      const [{ kind, name }] = references as [Reference];
      const prefix = copyPrefix(specs[0]?.projectName ?? '', origin);
      const keys = references.map(({ key }) => key);
      return name.startsWith(prefix)
        ? { kind, name, keys, original: { namespace, name: name.slice(prefix.length) } }
        : [];
    }),
  );
}

async function readOriginal(
  { run, operator }: ProjectContext,
  { kind, original, keys }: Wanted,
): Promise<Contents | Outcome> {
  const found = await operator.references.readEncoded(run, kind, original);
  const title = `The ${kind} ${keyOf(original)}`;
  if (!found) return wait('ReferenceNotFound', `${title} does not exist.`);
  const missing = keys.find((key) => key !== undefined && !Object.hasOwn({ ...found.data, ...found.binaryData }, key));
  if (missing !== undefined) return wait('ReferenceNotFound', `${title} has no key ${missing}.`);
  const named = (all: Record<string, string> = {}): Record<string, string> | undefined => {
    const entries = Object.entries(all).filter(([key]) => keys.includes(undefined) || keys.includes(key));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return { data: named(found.data), binaryData: named(found.binaryData) };
}

/** Makes the copies that these specs of one instance name, and removes all others. Returns what is wrong, if anything. */
export async function applyCopies(
  context: ProjectContext,
  specs: [InstanceSpec, ...InstanceSpec[]],
): Promise<Outcome | undefined> {
  const { run } = context;
  const { namespace, labels } = namesOf(specs[0]);
  const wanted = wantedBy(context, specs);
  const problems: Outcome[] = [];
  let bytes = 0;
  for (const each of wanted) {
    const contents = await readOriginal(context, each);
    bytes += JSON.stringify(contents).length;
    if (bytes > mostBytes)
      return stalled(
        'LimitExceeded',
        `The Secrets and ConfigMaps that the project names hold over ${mostBytes / 2 ** 20} MiB.`,
      );
    const kind = kinds[each.kind] as Kind<KubeObject, Copy>;
    const metadata = { namespace, name: each.name, labels };
    if (isOutcome(contents)) problems.push(contents);
    else await run.apply(kind, { metadata, ...contents }, { retain: true, adopt: isOfAProject });
  }
  for (const kind of ['Secret', 'ConfigMap'] as const) {
    const isUnused = ({ metadata }: KubeObject): boolean =>
      metadata.namespace === namespace &&
      !metadata.ownerReferences &&
      !wanted.some((one) => one.kind === kind && one.name === metadata.name);
    for (const { metadata } of run.children<KubeObject>(kinds[kind]).filter(isUnused))
      await run.remove(kinds[kind], metadata);
  }
  return problems.length > 0 ? mergeOutcomes(...problems) : undefined;
}
