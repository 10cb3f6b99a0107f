import { isConflict, kinds, type KubeClient, type ManifestOf } from '@trimtab/reconcile-kit';
import { bytesOf } from '../api/fields.ts';
import type { PersistentVolumeClaim } from '../stack/objects.ts';

type ClaimManifest = ManifestOf<typeof kinds.PersistentVolumeClaim>;

/**
 * The storage class and size that a PersistentVolumeClaim was made with. Its spec does not tell: admission fills in the
 * default class, and a policy may rewrite either, so a comparison with the spec could replace the claim for ever.
 */
const requestAnnotation = 'supacontrol.io/requested';

function requestOf({ spec }: Pick<ClaimManifest, 'spec'>): string {
  return `${spec?.storageClassName ?? ''}/${bytesOf(spec?.resources?.requests?.storage ?? 0)}`;
}

/** A new claim's manifest notes what it asks for. An existing claim keeps the note that it has. */
export function withRequestNoted(manifest: ClaimManifest, live: PersistentVolumeClaim | undefined): ClaimManifest {
  const request = live ? live.metadata.annotations?.[requestAnnotation] : requestOf(manifest);
  if (request === undefined) return manifest;
  const annotations = { ...manifest.metadata.annotations, [requestAnnotation]: request };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

/** One that names a volume, a selector or a source was made by someone who is bringing data back. */
function isEmptyForCertain({ spec = {}, status }: PersistentVolumeClaim): boolean {
  return status?.phase === 'Pending' && !spec.volumeName && !(spec.selector ?? spec.dataSource ?? spec.dataSourceRef);
}

/**
 * Neither the class nor the size of an unbound claim can be changed. So one that never bound, and that was made with
 * another class or size than is wanted now, is deleted to be made again. Returns whether it is on its way out.
 */
export async function discardIfMisrequested(
  client: KubeClient,
  live: PersistentVolumeClaim,
  wanted: ClaimManifest,
): Promise<boolean> {
  const { uid, resourceVersion, annotations, deletionTimestamp } = live.metadata;
  const request = annotations?.[requestAnnotation] ?? requestOf(live);
  if (!isEmptyForCertain(live) || request === requestOf(wanted)) return false;
  if (deletionTimestamp) return true;
  try {
    // With the version, the deletion fails if the claim has been bound since it was read.
    await client.delete(kinds.PersistentVolumeClaim, live.metadata, { uid, resourceVersion });
    return true;
  } catch (error) {
    if (!isConflict(error)) throw error;
    return false;
  }
}
