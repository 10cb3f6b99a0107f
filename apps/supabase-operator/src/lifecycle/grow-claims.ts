import { kinds, type KubeObject, type ObjectOf, type Run } from '@trimtab/reconcile-kit';
import { bytesOf } from '../api/fields.ts';
import type { OperatorContext } from './operator-context.ts';

export type PersistentVolumeClaim = ObjectOf<typeof kinds.PersistentVolumeClaim>;

/** Grows a claim to the size asked, where its class allows. Returns why the claim stays unlike what was asked, if it does. */
export async function growClaim(
  run: Pick<Run<KubeObject>, 'client' | 'read'>,
  { storageClasses }: OperatorContext,
  { metadata, spec, status }: PersistentVolumeClaim,
  {
    size,
    storageClassName = spec?.storageClassName,
  }: { size?: string | number | undefined; storageClassName?: string | undefined },
): Promise<string[]> {
  const otherClass =
    storageClassName === spec?.storageClassName
      ? []
      : [`claim ${metadata.name} keeps the storage class that it was made with`];
  const actual = spec?.resources?.requests?.storage ?? '0';
  if (size === undefined || bytesOf(size) === bytesOf(actual)) return otherClass;
  if (bytesOf(size) < bytesOf(actual))
    return [...otherClass, `claim ${metadata.name} has ${actual}, and cannot shrink`];
  if (
    status?.phase !== 'Bound' ||
    !run.read(storageClasses, { name: spec?.storageClassName ?? '' })?.allowVolumeExpansion
  ) {
    return [...otherClass, `claim ${metadata.name} grows only if it is bound and its storage class allows expansion`];
  }
  await run.client.patch(kinds.PersistentVolumeClaim, metadata, {
    spec: { resources: { requests: { storage: String(size) } } },
  });
  return otherClass;
}
