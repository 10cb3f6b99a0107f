import { done, kinds, wait, type Kind, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { namesOf } from '../stack/layout.ts';
import { stackKinds } from '../stack/render.ts';

/** Removes what an instance made. Under `Retain` its namespace, claims and keys stay. */
export async function cleanUp(instance: SupabaseInstance, run: Run<SupabaseInstance>): Promise<Outcome> {
  const { ownNamespace, namespace, keysSecret } = namesOf(instance.spec);
  // Deleting data cannot be undone, so it must rest on the policy as it is now.
  await run.confirmCurrent();
  run.status.endpoints = [];
  await run.prune(...stackKinds.map((kind) => kinds[kind]));
  if (instance.spec.deletionPolicy === 'Retain') return done();

  // In an adopted release's namespace, which stays, the data is deleted piece by piece.
  const claims = instance.spec.adopt?.namespace
    ? await run.client.list(kinds.PersistentVolumeClaim, { namespace })
    : [];
  const data: [Kind, string][] = [
    ...claims.map(({ metadata }): [Kind, string] => [kinds.PersistentVolumeClaim, metadata.name]),
    [kinds.Namespace, ownNamespace],
  ];
  const gone = await Promise.all(data.map(([kind, name]) => run.remove(kind, { namespace, name })));
  const left = data.filter((_, index) => !gone[index]).map(([{ kind }, name]) => `${kind} ${name}`);
  if (left.length > 0) return wait('Deleting', `Waiting for the end of ${left.join(', ')}.`);
  return (await run.remove(kinds.Secret, { namespace, name: keysSecret }))
    ? done()
    : wait('Deleting', 'Waiting for the end of the keys.');
}
