import {
  findCondition,
  isOutcome,
  kinds,
  NotOursError,
  ownerKeyOf,
  ownerUidOf,
  retry,
  wait,
  type KubeObject,
  type ManifestOf,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { releaseToAdopt } from '../adoption/release.ts';
import { SupabaseInstance } from '../api/supabase-instance.ts';
import { hasLabelsOf } from '../operator/ownership.ts';
import { withAdded, type Names } from '../stack/layout.ts';

/** `unmarked` was never an instance's, and `retained` outlived its instance. */
type Holder = { type: 'this' | 'unmarked' | 'retained' } | { type: 'another'; name: string };

async function holderOf(object: KubeObject, instance: SupabaseInstance, run: Run<SupabaseInstance>): Promise<Holder> {
  const [name, uid] = [ownerKeyOf(object), ownerUidOf(object)];
  if (uid === instance.metadata.uid) return { type: 'this' };
  if (name === undefined) return { type: 'unmarked' };
  const owner = await run.client.find(SupabaseInstance, { name });
  return owner && owner.metadata.uid === uid ? { type: 'another', name } : { type: 'retained' };
}

function refusal(holder: Holder, { project, ownNamespace }: Names): Outcome {
  if (holder.type === 'another') {
    return retry('ProjectNameTaken', `The project name ${project} belongs to SupabaseInstance ${holder.name}.`);
  }
  if (holder.type === 'retained') {
    const choice = 'Set spec.adopt.retainedData to take it up, or delete the namespace';
    return retry('RetainedDataExists', `Namespace ${ownNamespace} holds what a deleted instance retained. ${choice}.`);
  }
  return retry(
    'NamespaceNotOurs',
    `Namespace ${ownNamespace} was not made for this instance. Use another projectName.`,
  );
}

function terminating({ metadata }: KubeObject): Outcome | undefined {
  if (!metadata.deletionTimestamp) return undefined;
  return wait('NamespaceTerminating', `Namespace ${metadata.name} is still being deleted.`);
}

const manifestOf = (
  { spec }: SupabaseInstance,
  { ownNamespace, labels }: Names,
): ManifestOf<typeof kinds.Namespace> => ({
  metadata: withAdded({ name: ownNamespace, labels }, spec.namespaceMetadata),
});

/** Takes a namespace that has the project's name and is not this instance's, if the instance has a right to it. */
async function takeUp(
  existing: KubeObject,
  instance: SupabaseInstance,
  names: Names,
  run: Run<SupabaseInstance>,
): Promise<KubeObject | Outcome> {
  const holder = await holderOf(existing, instance, run);
  // SupaControl leaves the namespaces of deleted instances behind, which a new instance must not inherit unasked.
  const wasOurs =
    run.status.namespace === names.ownNamespace || releaseToAdopt(instance.spec, run.status) !== undefined;
  const fromSupaControl = holder.type === 'unmarked' && hasLabelsOf(names, existing) && wasOurs;
  // Once the namespace has our mark, only this field tells that there is a release in it.
  if (fromSupaControl)
    await run.checkpoint('MarkNamespace', { helmReleaseName: run.status.helmReleaseName || names.project });
  if (fromSupaControl || (holder.type === 'retained' && instance.spec.adopt?.retainedData === true)) {
    const isUnchanged = (live: KubeObject): boolean =>
      live.metadata.uid === existing.metadata.uid && ownerUidOf(live) === ownerUidOf(existing);
    return run.apply(kinds.Namespace, manifestOf(instance, names), { retain: true, adopt: isUnchanged });
  }
  // A release that happens to be in a namespace of this name is adopted there, and the namespace stays its owner's.
  if (holder.type === 'unmarked' && instance.spec.adopt?.namespace === names.ownNamespace) return existing;
  return refusal(holder, names);
}

/**
 * Creating `supa-<project>` is atomic, so of all instances that claim a project name, one gets it.
 * Returns nothing if this instance has it.
 */
export async function claimNamespace(
  instance: SupabaseInstance,
  names: Names,
  run: Run<SupabaseInstance>,
): Promise<Outcome | undefined> {
  const manifest = manifestOf(instance, names);
  // A stale copy of an instance that is gone must not bring its namespace back.
  if (!run.child(kinds.Namespace, manifest.metadata) && instance.status?.namespace)
    await run.checkpoint('CreateNamespace');
  const namespace = await run.apply(kinds.Namespace, manifest, { retain: true }).catch((error: unknown) => {
    if (!(error instanceof NotOursError)) throw error;
    return terminating(error.existing) ?? takeUp(error.existing, instance, names, run);
  });
  return isOutcome(namespace) ? namespace : terminating(namespace);
}

/** Until then, what carries its project's name is another instance's. */
export function hasClaimed(instance: SupabaseInstance): boolean {
  return findCondition(instance, 'NamespaceReady')?.status === 'True';
}
