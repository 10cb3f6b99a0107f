// A pod can read only the Secrets and ConfigMaps of its own namespace, so the instance gets copies of those that the team
// and the class name. A copy stays when its original goes: a namespace's Secrets are deleted before the last backup is made.
import { createHmac } from 'node:crypto';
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

function bytesOf({ kind }: Wanted, { data = {}, binaryData = {} }: Contents): number {
  const sizes = [
    ...Object.values(data).map((value) => Buffer.byteLength(value, kind === 'Secret' ? 'base64' : 'utf8')),
    ...Object.values(binaryData).map((value) => Buffer.byteLength(value, 'base64')),
  ];
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** A project's superuser can read the key of its backups, so no two teams may have the same one. */
function withTeamsKey(
  { project }: ProjectContext,
  spec: InstanceSpec,
  { kind, name }: Wanted,
  contents: Contents,
): Contents {
  const ref = spec.backup?.encryptionKeySecretRef;
  const key = kind === 'Secret' && ref?.name === name ? contents.data?.[ref.key] : undefined;
  if (!ref || key === undefined) return contents;
  const own = createHmac('sha256', namespaceOf(project)).update(key, 'base64').digest('hex');
  return { data: { ...contents.data, [ref.key]: btoa(own) } };
}

/**
 * Makes the copies that `spec` names, keeps those that `running` names, and removes all others. Returns what is wrong, if
 * anything. If that is `stalled`, nothing was written.
 */
export async function applyCopies(
  context: ProjectContext,
  spec: InstanceSpec,
  running: InstanceSpec,
): Promise<Outcome | undefined> {
  const { run } = context;
  const { namespace, labels } = namesOf(running);
  const [kept, named] = [wantedBy(context, [running, spec]), referencesIn(spec)];
  const isAmong = (all: Omit<Reference, 'key'>[], kind: string, name: string): boolean =>
    all.some((one) => one.kind === kind && one.name === name);
  const [copies, problems]: [[Wanted, Contents][], Outcome[]] = [[], []];
  let bytes = 0;
  for (const each of kept.filter(({ kind, name }) => isAmong(named, kind, name))) {
    const contents = await readOriginal(context, each);
    if (isOutcome(contents)) {
      problems.push(contents);
      continue;
    }
    copies.push([each, withTeamsKey(context, spec, each, contents)]);
    bytes += bytesOf(each, contents);
    if (bytes > mostBytes)
      return stalled(
        'LimitExceeded',
        `The Secrets and ConfigMaps that the project names hold over ${mostBytes / 2 ** 20} MiB.`,
      );
  }
  for (const [{ kind, name }, contents] of copies) {
    const copy = { metadata: { namespace, name, labels }, ...contents };
    await run.apply(kinds[kind] as Kind<KubeObject, Copy>, copy, { retain: true, adopt: isOfAProject });
  }
  for (const kind of ['Secret', 'ConfigMap'] as const) {
    const isUnused = ({ metadata }: KubeObject): boolean =>
      metadata.namespace === namespace && !metadata.ownerReferences && !isAmong(kept, kind, metadata.name);
    for (const { metadata } of run.children<KubeObject>(kinds[kind]).filter(isUnused))
      await run.remove(kinds[kind], metadata);
  }
  return problems.length > 0 ? mergeOutcomes(...problems) : undefined;
}
