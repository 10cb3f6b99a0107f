import { done, kinds, wait, type Kind, type Outcome } from '@trimtab/reconcile-kit';
import { SupabaseDatabase } from '../api/supabase-database.ts';
import { leaveArchive } from '../archive/reconcile-archive.ts';
import { numberOf } from '../database/observe.ts';
import { copyState, databaseOf } from '../database/state-record.ts';
import type { InstanceContext } from '../operator/context.ts';
import { hasLabelsOf } from '../operator/ownership.ts';
import { namesOf } from '../stack/layout.ts';
import { stackKinds } from '../stack/objects.ts';
import { updateTurn } from '../updates/rollout.ts';
import { takeFinalBackup } from './final-backup.ts';

/** Whoever takes up retained data must start the member that was the primary last. */
async function keepLastState(context: InstanceContext): Promise<void> {
  const { state } = databaseOf(context)?.status ?? {};
  if (state && context.instance.spec.deletionPolicy === 'Retain') await copyState(context, state);
}

/** Under `Retain` the namespace, the PersistentVolumeClaims and the keys stay. */
async function removeObjects(context: InstanceContext): Promise<Outcome> {
  const { instance, run } = context;
  const { ownNamespace, namespace, keysSecret, of } = namesOf(instance.spec);
  // Deleting data cannot be undone, so it must rest on the policy as it is now.
  await run.checkpoint('DeleteData');
  run.status.endpoints = [];
  const backingUp = await takeFinalBackup(context);
  if (backingUp) return backingUp;
  await leaveArchive(context);
  await keepLastState(context);
  await run.prune(SupabaseDatabase, ...stackKinds.map((kind) => kinds[kind]));
  if (instance.spec.deletionPolicy === 'Retain') return done();

  // In an adopted release's namespace, which stays, the data is deleted piece by piece.
  const claims = instance.spec.adopt?.namespace
    ? await run.client.list(kinds.PersistentVolumeClaim, { namespace })
    : [];
  const ofMembers = claims.filter(
    (claim) => numberOf(claim) !== undefined && hasLabelsOf(namesOf(instance.spec), claim),
  );
  // Those are marked as the SupabaseDatabase's.
  for (const { metadata } of ofMembers.filter((claim) => !claim.metadata.deletionTimestamp))
    await run.client.delete(kinds.PersistentVolumeClaim, metadata, { uid: metadata.uid });
  const data: [Kind, string][] = [
    ...claims.map(({ metadata }): [Kind, string] => [kinds.PersistentVolumeClaim, metadata.name]),
    [kinds.ConfigMap, of('database-state')],
    [kinds.Namespace, ownNamespace],
  ];
  const gone = await Promise.all(data.map(([kind, name]) => run.remove(kind, { namespace, name })));
  const left = data.filter((_, index) => !gone[index]).map(([{ kind }, name]) => `${kind} ${name}`);
  if (left.length > 0) return wait('Deleting', `Waiting for the end of ${left.join(', ')}.`);
  return (await run.remove(kinds.Secret, { namespace, name: keysSecret }))
    ? done()
    : wait('Deleting', 'Waiting for the end of the keys.');
}

/** Removes what an instance made, and only then frees its names for others. */
export async function cleanUp(context: InstanceContext): Promise<Outcome> {
  const { instance, run, operator } = context;
  const outcome = await removeObjects(context);
  // A deletion can be held up by its last backup, which is no reason to hold up the fleet's update.
  await operator.reservations.release(run, instance, (name) => outcome.type === 'done' || name === updateTurn);
  return outcome;
}
