import { kinds, qualifiedPlural, type Kind, type KubeClient, type KubeObject } from '@trimtab/reconcile-kit';
import { SupabaseArchive } from '../api/supabase-archive.ts';
import { SupabaseBackup, type Store } from '../api/supabase-backup.ts';
import type { OperatorContext } from '../operator/context.ts';

/** On a claim that was seen to hold no dump. Only the volume can tell, since a copy may outlive its SupabaseBackup. */
export const emptyAnnotation = 'supacontrol.io/holds-no-dumps';

/** On the claim or the Secret of a store in which a copy was kept when its SupabaseBackup went. */
export const retainedAnnotation = 'supacontrol.io/retained';

/** The PersistentVolumeClaim that has the copy, or the Secret that opens its bucket. */
export function holderOf({ namespace, claim, secret = '' }: Store): [Kind, { namespace: string; name: string }] {
  return [claim === undefined ? kinds.Secret : kinds.PersistentVolumeClaim, { namespace, name: claim ?? secret }];
}

export async function annotateHolder(
  client: KubeClient,
  store: Store,
  name: string,
  value: 'true' | null,
): Promise<void> {
  const [kind, ref] = holderOf(store);
  const holder = await client.find(kind, ref);
  if (holder && (holder.metadata.annotations?.[name] ?? null) !== value)
    await client.patch(kind, ref, { metadata: { annotations: { [name]: value } } });
}

export const noteDumpBegun = (client: KubeClient, store: Store): Promise<void> =>
  annotateHolder(client, store, emptyAnnotation, null);

/** Deleting a CRD deletes all its objects. That takes Trimtab off a cluster, and is no wish to lose what they stored. */
export async function isKindRemoved(client: KubeClient, kind: Kind): Promise<boolean> {
  const crd = await client.find(kinds.CustomResourceDefinition, { name: qualifiedPlural(kind) });
  return !crd || crd.metadata.deletionTimestamp !== undefined;
}

/** Deletes the volume, or the copy of the bucket's credentials, if its instance and all that was stored with it are gone. */
export async function releaseStore(
  { client }: { client: KubeClient },
  operator: OperatorContext,
  store: Store,
): Promise<void> {
  const [kind, ref] = holderOf(store);
  const isInUse =
    operator.instances.list().some(({ metadata }) => ref.name.includes(metadata.uid)) ||
    (await client.list(SupabaseArchive)).some(
      ({ spec, status }) => !status?.erased && holderOf(spec.store)[1].name === ref.name,
    ) ||
    // Past the cache, so that of two backups that are deleted at once, the later sees that the other is done.
    (await client.list(SupabaseBackup)).some(
      ({ status }) => status?.store && !status.copyRemoved && holderOf(status.store)[1].name === ref.name,
    );
  const holder: KubeObject | undefined = isInUse ? undefined : await client.find(kind, ref);
  const { annotations = {}, uid } = holder?.metadata ?? {};
  const isEmpty = store.claim === undefined || emptyAnnotation in annotations;
  if (holder && isEmpty && !(retainedAnnotation in annotations)) await client.delete(kind, ref, { uid });
}
