// Finding an instance's archives, and reading them.
import type { KubeObject, Run } from '@trimtab/reconcile-kit';
import type { SupabaseArchive } from '../api/supabase-archive.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import type { OperatorContext } from '../operator/context.ts';
import type { Catalog } from './catalog.ts';
import { archiveAll, primaryOf, readCatalog, type Refusal } from './requests.ts';
import { readServerSecret, type ServerSecret } from './server-secret.ts';
import { readyPod, serverPods, type Server } from './server.ts';

export const isEnabled = ({ spec }: SupabaseInstance): boolean => spec.backup?.archive?.enabled !== false;

export const serverNameOf = ({ instanceRef, number }: SupabaseArchive['spec']): string =>
  `archive-${instanceRef.uid}-${number}`;

export function serverOf({ spec }: SupabaseArchive, secret: ServerSecret): Server {
  const project = { name: spec.projectName, namespace: spec.projectNamespace };
  return { name: serverNameOf(spec), store: spec.store, project, secret };
}

/** The one that the instance writes to. */
export function currentArchive(
  { metadata }: SupabaseInstance,
  { archivesOf }: OperatorContext,
): SupabaseArchive | undefined {
  const last = archivesOf(metadata.name).findLast(({ spec }) => spec.instanceRef.uid === metadata.uid);
  return last?.metadata.deletionTimestamp || last?.spec.mode === 'Replaced' ? undefined : last;
}

export async function secretOf<T extends KubeObject>(
  run: Run<T>,
  { references }: OperatorContext,
  { spec }: SupabaseArchive,
): Promise<ServerSecret | undefined> {
  return readServerSecret(await references.secrets.find(run, spec.store.namespace, serverNameOf(spec)));
}

/** All that an archive which is being served holds now. */
export async function freshCatalog<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  archive: SupabaseArchive,
): Promise<Catalog | Refusal> {
  const secret = await secretOf(run, operator, archive);
  const pod = readyPod(serverPods(operator, serverNameOf(archive.spec), archive.spec.projectName));
  if (!secret || !pod) return { error: 'Its repository server is not ready.' };
  return readCatalog({ client: run.client, pod, secret }, { isFresh: true });
}

/** Has the primary archive all that it has committed. Returns whether it did. */
export async function securePresent<T extends KubeObject>(
  run: Run<T>,
  operator: OperatorContext,
  instance: SupabaseInstance,
): Promise<boolean> {
  const [archive, pod] = [currentArchive(instance, operator), primaryOf(instance, operator)];
  const { windows = [], interruptedAt } = archive?.status ?? {};
  if (archive?.spec.mode !== 'Archiving' || windows.length === 0 || interruptedAt !== undefined || !pod) return false;
  const secret = await secretOf(run, operator, archive);
  return secret !== undefined && archiveAll({ client: run.client, pod, secret });
}
