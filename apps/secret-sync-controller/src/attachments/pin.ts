// Flux does not rebuild the artifact of a suspended source, and loses its artifacts when source-controller restarts.
// A source that is pinned to a revision is held just as well, and Flux does rebuild that.
import type { KubeObject } from '@trimtab/reconcile-kit';
import { group } from '../api/config.ts';

/** On the source, so that every config that suspends it, on any replica, changes to the pin too. */
const pinAnnotation = `${group}/pinned`;

export type HeldSource = KubeObject & {
  spec?: { ref?: Partial<Record<string, string>>; include?: unknown[] };
  status?: { artifact?: { revision: string } };
};

interface Pin {
  readonly annotations: Record<string, string>;
  readonly spec: { ref: Record<string, string> };
}

/** The field of `spec.ref` that beats all others, and where its value is in an artifact's revision. */
const pinFields: Partial<Record<string, { field: string; inRevision: RegExp }>> = {
  GitRepository: { field: 'commit', inRevision: /(?<=(^|@)sha\d+:)[0-9a-f]+$/ },
  OCIRepository: { field: 'digest', inRevision: /(?<=^|@)sha\d+:[0-9a-f]+$/ },
};

export function isPinned({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[pinAnnotation] !== undefined;
}

/** What holds the source at its revision with no suspension, or why nothing can. */
export function pinOf(kind: string, { metadata, spec, status }: HeldSource): Pin | string {
  const pinField = pinFields[kind];
  if (!pinField) return `a ${kind} has no revision to pin`;
  if (spec?.include?.length) return 'a pin would not hold the repositories of its spec.include';
  const { field, inRevision } = pinField;
  // While Flux rebuilds an artifact, the status has none.
  const value = metadata.annotations?.[pinAnnotation] ?? inRevision.exec(status?.artifact?.revision ?? '')?.[0];
  if (value === undefined) return `its status names no ${field}`;
  // Applying would take the field from whoever set it, and letting go would then remove it.
  if ((spec?.ref?.[field] || value) !== value) return `its spec.ref.${field} names another revision`;
  return { annotations: { [pinAnnotation]: value }, spec: { ref: { [field]: value } } };
}
