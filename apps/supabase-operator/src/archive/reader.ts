// A read-only server of another project's archive, for as long as an instance is being filled from it.
import { kinds, retry, SecretData, wait, type Kind, type ObjectRef, type Outcome } from '@trimtab/reconcile-kit';
import type { Store } from '../api/supabase-backup.ts';
import { ensureNamespace } from '../backups/stores.ts';
import type { InstanceContext } from '../operator/context.ts';
import { namesOf, type Names } from '../stack/layout.ts';
import { metadata } from '../stack/network.ts';
import { accessSecret } from './access.ts';
import type { Asked } from './requests.ts';
import {
  accessTo,
  entriesOf,
  readServerSecret,
  serverSettings,
  type Bucket,
  type ServerSecret,
} from './server-secret.ts';
import { applyServer, serverKinds } from './server.ts';

/** A folder, and what opens it. */
export interface Opening {
  store: Store;
  bucket: Bucket | undefined;
  passphrase: string | undefined;
  /** The time for which this folder was chosen among several. */
  chosenFor?: string;
}

/** In the project's namespace. */
export const readerAccess = (names: Names): string => names.of('archive-source');

function placeOf({ instance, operator }: InstanceContext): { name: string; namespace: string } {
  return { name: `archive-source-${instance.metadata.uid}`, namespace: operator.settings.BACKUP_NAMESPACE };
}

export function readerSecret(context: InstanceContext): ServerSecret | undefined {
  const found = context.run.child(kinds.Secret, placeOf(context));
  return readServerSecret(found && new SecretData(found));
}

/** All is retained, so that it stays until `closeReader` without being applied again. */
export async function openReader(
  context: InstanceContext,
  { store, bucket, passphrase, chosenFor }: Opening,
): Promise<Asked | Outcome> {
  const { instance, run, operator } = context;
  const [names, place, retained] = [namesOf(instance.spec), placeOf(context), { retain: true }];
  const earlier = readerSecret(context);
  if (!earlier) await ensureNamespace(run.client, place.namespace);
  const settings = await serverSettings(
    operator.settings,
    { root: store.path, readOnly: true, bucket, chosenFor },
    earlier,
  );
  const secret = { settings, passphrase, project: '' };
  await run.apply(
    kinds.Secret,
    { metadata: { ...place, labels: names.labels }, stringData: entriesOf(secret) },
    retained,
  );
  const stringData = accessSecret(accessTo(`${place.name}.${place.namespace}.svc`, secret));
  await run.apply(kinds.Secret, { metadata: metadata(names, readerAccess(names)), stringData }, retained);
  const project = { name: names.project, namespace: names.namespace };
  const server = await applyServer(run, operator, { name: place.name, store, project, secret }, retained);
  if (server.pod) return { client: run.client, pod: server.pod, secret };
  return server.isFailing
    ? retry('ArchiveNotReadable', server.problem)
    : wait('Restoring', server.problem, { recheckAfterMs: 3000 });
}

export async function closeReader(context: InstanceContext): Promise<void> {
  const { instance, run } = context;
  const [names, place] = [namesOf(instance.spec), placeOf(context)];
  const objects: [Kind, ObjectRef][] = [
    ...serverKinds.map((kind): [Kind, ObjectRef] => [kind, place]),
    [kinds.Secret, place],
    [kinds.Secret, metadata(names, readerAccess(names))],
  ];
  for (const [kind, ref] of objects) if (run.child(kind, ref)) await run.remove(kind, ref);
}
