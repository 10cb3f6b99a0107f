import { ok } from 'node:assert/strict';
import { kinds, SecretData, type KubeClient } from '@trimtab/reconcile-kit';
import { SupabaseArchive } from '../src/api/supabase-archive.ts';
import { serverNameOf } from '../src/archive/archives.ts';
import { archiveAll, askArchiver, type Asked } from '../src/archive/requests.ts';
import { readServerSecret } from '../src/archive/server-secret.ts';
import { until } from './operator-process.ts';

async function archiveOf(client: KubeClient, instance: string): Promise<SupabaseArchive> {
  const archive = (await client.list(SupabaseArchive)).find(({ spec }) => spec.instanceRef.name === instance);
  ok(archive);
  return archive;
}

export async function archiverOf(client: KubeClient, instance: string): Promise<Asked> {
  const { spec } = await archiveOf(client, instance);
  const secret = readServerSecret(
    new SecretData(await client.get(kinds.Secret, { namespace: spec.store.namespace, name: serverNameOf(spec) })),
  );
  ok(secret);
  return { client, secret, pod: await client.get(kinds.Pod, { namespace: spec.projectNamespace, name: 'db-0-0' }) };
}

/** Asks as the operator does when one is due. The archiver times it. */
export async function baseBackup(
  client: KubeClient,
  instance: string,
  type: 'full' | 'incr',
): Promise<{ seconds: number; storedBytes: number }> {
  const archiver = await archiverOf(client, instance);
  const lastStored = async (): Promise<NonNullable<SupabaseArchive['status']>['lastBaseBackup']> =>
    (await archiveOf(client, instance)).status?.lastBaseBackup;
  await until(() => archiveAll(archiver));
  const before = await lastStored();
  await askArchiver(archiver, type);
  await until(async () => (await lastStored())?.label !== before?.label, 1000);
  await until(async () => !(await isBusy(archiver)), 500);
  const [state, stored] = [await askArchiver(archiver), await lastStored()];
  ok('lastBackup' in state && state.lastBackup && state.lastBackup.error === undefined && stored);
  return { seconds: state.lastBackup.seconds, storedBytes: stored.storedBytes };
}

async function isBusy(archiver: Asked): Promise<boolean> {
  const state = await askArchiver(archiver);
  return 'error' in state || state.isBackingUp;
}
