import { kinds, type KubeObject, type Run } from '@trimtab/reconcile-kit';
import type { PersistentVolumeClaim, Stack } from '../stack/objects.ts';
import { discardIfMisrequested, withRequestNoted } from './unbound-claims.ts';

/** Makes a claim that only an explicit removal deletes. One that a Helm release made, `isAdopted`, is never replaced. */
export async function applyClaim<T extends KubeObject>(
  run: Run<T>,
  manifest: Stack['PersistentVolumeClaim'][number],
  { isAdopted, mayTake }: { isAdopted: boolean; mayTake: (existing: KubeObject) => boolean },
): Promise<PersistentVolumeClaim> {
  const live = run.child(kinds.PersistentVolumeClaim, manifest.metadata);
  // Its end wakes the owner, and the next run makes the new one.
  if (live && !isAdopted && (await discardIfMisrequested(run.client, live, manifest))) return live;
  return run.applyOnce(kinds.PersistentVolumeClaim, withRequestNoted(manifest, live), { retain: true, adopt: mayTake });
}
