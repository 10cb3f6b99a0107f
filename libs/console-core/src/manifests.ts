import { isRecord, kinds, type Kind, type KubeObject, type ManifestMetadata } from '@trimtab/reconcile-kit/objects';
import { stringify } from 'yaml';
import { trimtabKinds } from './kinds.ts';
import type { Resource } from './readiness.ts';

/** An object as someone would write it. */
export interface Manifest<Spec = object> {
  apiVersion: string;
  kind: string;
  metadata: ManifestMetadata;
  spec: Spec;
}

/** A merge patch of a `T`. `null` removes a field. */
export type Patch<T> = T extends readonly unknown[] | string | number | boolean
  ? T
  : { [Field in keyof T]?: Patch<T[Field]> | null };

/** The kinds of Kubernetes itself that the console shows. */
export const builtInKinds: Kind[] = [kinds.Deployment, kinds.Event, kinds.Namespace, kinds.Pod];

export function kindOf({ kind }: { kind: string }): Kind<Resource> {
  const found = [...trimtabKinds, ...builtInKinds].find((each) => each.kind === kind);
  if (!found) throw new Error(`The console knows no kind ${kind}.`);
  return found;
}

export function manifestFor<T extends KubeObject & { spec: object }>(
  { apiVersion, kind }: Kind<T>,
  metadata: ManifestMetadata,
  spec: T['spec'],
): Manifest<T['spec']> {
  return { apiVersion, kind, metadata, spec };
}

/** RFC 7386. */
function merged(target: unknown, patch: unknown): unknown {
  if (!isRecord(patch)) return patch;
  const base = isRecord(target) ? target : {};
  const changed = Object.entries(patch).flatMap(([name, value]): [string, unknown][] =>
    value === undefined ? [] : [[name, merged(base[name], value)]],
  );
  return Object.fromEntries([
    ...Object.entries(base).filter(([name]) => patch[name] !== null),
    ...changed.filter(([, value]) => value !== null),
  ]);
}

/** What tools note on an object. What people tell those tools, such as not to prune it, belongs in Git. */
const bookkeeping =
  /^(reconcile-kit|meta\.helm\.sh|kubectl\.kubernetes\.io|reconcile\.fluxcd\.io)\/|toolkit\.fluxcd\.io\/name(space)?$|argoproj\.io\/(tracking-id|instance)$/;

function withoutBookkeeping(marks: Record<string, string> = {}): Record<string, string> | undefined {
  const kept = Object.entries(marks).filter(([name]) => !bookkeeping.test(name));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The object as it would stand in Git after a patch of its spec. */
export function manifestAfter({ apiVersion, kind, metadata, spec }: Resource, patch: object): Manifest {
  const [labels, annotations] = [withoutBookkeeping(metadata.labels), withoutBookkeeping(metadata.annotations)];
  const { name, namespace } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec: merged(spec, patch) as object };
}

/** In YAML 1.1, which kubectl reads, and in which `no` and a time need quotes to stay text. */
export function toYaml(manifests: readonly Manifest[]): string {
  const options = { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;
  return manifests.map((manifest) => stringify(manifest, options)).join('---\n');
}
