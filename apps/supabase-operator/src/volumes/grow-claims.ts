import { kinds, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import { bytesOf } from '../api/fields.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { PersistentVolumeClaim } from '../stack/objects.ts';

/** Grows a bound PersistentVolumeClaim to the size asked, where its class allows. Returns why it stays unlike what was asked, if it does. */
export async function growClaim(
  run: Pick<Run<KubeObject>, 'client' | 'read'>,
  { storageClasses }: OperatorContext,
  { metadata, spec, status }: PersistentVolumeClaim,
  {
    size,
    storageClassName = spec?.storageClassName,
  }: { size?: string | number | undefined; storageClassName?: string | undefined },
): Promise<string[]> {
  if (status?.phase !== 'Bound') return [];
  const otherClass =
    storageClassName === spec?.storageClassName
      ? []
      : [`PersistentVolumeClaim ${metadata.name} keeps its storage class, which cannot change once it has a volume`];
  const actual = spec?.resources?.requests?.storage ?? '0';
  if (size === undefined || bytesOf(size) === bytesOf(actual)) return otherClass;
  if (bytesOf(size) < bytesOf(actual))
    return [...otherClass, `PersistentVolumeClaim ${metadata.name} has ${actual}, and cannot shrink`];
  if (!run.read(storageClasses, { name: spec?.storageClassName ?? '' })?.allowVolumeExpansion) {
    return [...otherClass, `PersistentVolumeClaim ${metadata.name} grows only if its storage class allows expansion`];
  }
  await run.client.patch(kinds.PersistentVolumeClaim, metadata, {
    spec: { resources: { requests: { storage: String(size) } } },
  });
  return otherClass;
}
