import { keyOf, type KubeObject, type ManifestMetadata } from '../resources/objects.ts';
import type { LabelSelector } from '../resources/selectors.ts';

/** What the kit writes on each child. Stored objects carry these names, so they never change. */
export const marks = {
  /** A label, so that a controller caches only its own children. */
  ownerKind: 'reconcile-kit/owner-kind',
  ownerKey: 'reconcile-kit/owner',
  ownerUid: 'reconcile-kit/owner-uid',
  fields: 'reconcile-kit/fields',
} as const;

export function childrenSelector(ownerKind: string): LabelSelector {
  return { matchLabels: { [marks.ownerKind]: ownerKind } };
}

export function ownerUidOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[marks.ownerUid] ?? metadata.ownerReferences?.find((owner) => owner.controller)?.uid;
}

export function ownerKeyOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[marks.ownerKey];
}

/** A retained child has the marks but no owner reference, so the garbage collector never takes it. */
export function markedMetadata(child: ManifestMetadata, owner: KubeObject, retain: boolean): ManifestMetadata {
  const { apiVersion, kind, metadata } = owner;
  const reference = { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true };
  return {
    ...child,
    labels: { ...child.labels, [marks.ownerKind]: kind },
    annotations: { ...child.annotations, [marks.ownerKey]: keyOf(metadata), [marks.ownerUid]: metadata.uid },
    ownerReferences: retain ? child.ownerReferences : [reference, ...(child.ownerReferences ?? [])],
  };
}
