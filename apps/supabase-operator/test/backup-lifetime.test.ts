import { expect, test } from '@jest/globals';
import { findCondition, kinds, timestamp, toCrd } from '@trimtab/reconcile-kit';
import { eventually, installCrds } from '@trimtab/testbed';
import { SupabaseArchive } from '../src/api/supabase-archive.ts';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../src/api/supabase-instance.ts';
import { SupabaseRestore } from '../src/api/supabase-restore.ts';
import { decodeSecret } from '../src/operator/references.ts';
import { fewComponents } from './support/fleet.ts';
import { useOperators } from './support/operators.ts';
import { SimulatedNode } from './support/simulated-node.ts';

const { fleet, start, stopAll } = useOperators({ controllerManager: true });
const namespace = 'supabase-backups';

const backupNamed = (name: string) => fleet.client.get(SupabaseBackup, { name });
const request = (project: string, name: string, spec = {}) =>
  fleet.client.create(SupabaseBackup, { metadata: { name }, spec: { instanceRef: { name: project }, ...spec } });

async function running(name: string, spec = {}) {
  const node = new SimulatedNode(fleet, name);
  const { metadata } = await fleet.create(name, {
    ...fewComponents,
    backup: { suspend: true, finalBackup: false },
    ...spec,
  });
  await node.inPhase('Running', 'db-0 primary Ready');
  const completed = (backup: string) =>
    node.until(async () => {
      const found = await backupNamed(backup);
      expect(found.status?.phase).toBe('Completed');
      return found;
    });
  return { node, completed, uid: metadata.uid, claim: { namespace, name: `backups-${metadata.uid}` } };
}

/** Ends a Job as its pod would, with this as the last step's result. */
async function endJob(ref: { namespace: string; name: string }, message: string, exitCode = 0) {
  const { metadata, spec } = await eventually(() => fleet.client.get(kinds.Job, ref));
  const { name } = spec!.template.spec!.containers[0]!;
  const ownerReferences = [{ apiVersion: 'batch/v1', kind: 'Job', name: ref.name, uid: metadata.uid }];
  const pod = { ...ref, labels: metadata.labels, ownerReferences };
  await fleet.client.create(kinds.Pod, { metadata: pod, spec: { containers: [{ name, image: 'any' }] } });
  const containerStatuses = [
    { name, image: 'any', imageID: '', ready: false, restartCount: 0, state: { terminated: { exitCode, message } } },
  ];
  await fleet.client.patch(
    kinds.Pod,
    ref,
    { status: { phase: exitCode ? 'Failed' : 'Succeeded', containerStatuses } },
    'status',
  );
  const conditions = ['FailureTarget', 'Failed'].map((type) => ({ type, status: 'True' }));
  if (exitCode) await fleet.client.patch(kinds.Job, ref, { status: { startTime: timestamp(), conditions } }, 'status');
}

/** `found` is what the Job says of the volume: `last` if no other copy is there. */
async function deleteBackup(name: string, found: string) {
  const { metadata } = await backupNamed(name);
  await fleet.client.delete(SupabaseBackup, metadata);
  await endJob({ namespace, name: `remove-${metadata.uid}` }, found);
  await fleet.gone(SupabaseBackup, name);
}

const isKept = async (claim) => {
  const found = await fleet.client.find(kinds.PersistentVolumeClaim, claim);
  return found !== undefined && !found.metadata.deletionTimestamp;
};

test('a volume goes with the last backup of a deleted instance, unless it holds a copy that has no SupabaseBackup', async () => {
  const operator = await start();
  const [tidy, retained] = [await running('tidy'), await running('retained')];
  for (const [project, name] of [
    [tidy, 'tidy-1'],
    [tidy, 'tidy-2'],
    [tidy, 'tidy-3'],
    [retained, 'retained-1'],
  ] as const) {
    await request(name.split('-')[0]!, name);
    await project.completed(name);
  }
  await deleteBackup('tidy-1', '');
  await Promise.all([fleet.remove('tidy'), fleet.remove('retained')]);
  await deleteBackup('tidy-2', '');
  await deleteBackup('retained-1', '');
  await operator.idle();
  expect([await isKept(tidy.claim), await isKept(retained.claim)]).toEqual([true, true]);

  await deleteBackup('tidy-3', 'last');
  await fleet.gone(kinds.PersistentVolumeClaim, tidy.claim.name, namespace);
  expect(await isKept(retained.claim)).toBe(true);
});

test('removing the CRD deletes no stored copy', async () => {
  await start();
  const { completed, claim } = await running('uninstalled');
  await request('uninstalled', 'last-one');
  const { metadata } = await completed('last-one');
  await fleet.remove('uninstalled');
  const crd = toCrd(SupabaseBackup);
  await fleet.client.delete(kinds.CustomResourceDefinition, crd.metadata);
  try {
    // No Job runs here, so a backup that waited for the removal of its copy would hold the CRD for ever.
    await fleet.gone(kinds.CustomResourceDefinition, crd.metadata.name);
    expect(await fleet.names(kinds.Job, namespace)).not.toContain(`remove-${metadata.uid}`);
    expect((await fleet.client.get(kinds.PersistentVolumeClaim, claim)).metadata.annotations).toMatchObject({
      'supacontrol.io/retained': 'true',
    });
  } finally {
    await stopAll();
    await installCrds(fleet.plane, [crd]);
  }
});

test("a backup waits for its key, the project's image gets neither that nor the volume, and a restore must name it", async () => {
  await start();
  const encryptionKeySecretRef = { name: 'key', key: 'key' };
  const { node, completed, uid } = await running('sealed', { backup: { suspend: true, encryptionKeySecretRef } });
  await request('sealed', 'sealed');
  await eventually(async () =>
    expect(findCondition(await backupNamed('sealed'), 'Ready')?.reason).toBe('SecretNotFound'),
  );
  await fleet.client.create(kinds.Secret, {
    metadata: { namespace: node.namespace, name: 'key' },
    stringData: { key: 'tell-tale\n' },
  });

  const job = await eventually(() => fleet.client.get(kinds.Job, { namespace, name: `backup-${uid}` }));
  const { initContainers, containers } = job.spec!.template.spec!;
  const [dump, upload] = [initContainers![0]!, containers[0]!];
  const read = async (name: string) => decodeSecret(await fleet.client.get(kinds.Secret, { namespace, name }));
  const { PASSPHRASE } = await read(upload.envFrom![0]!.secretRef!.name!);
  expect(PASSPHRASE).toMatch(/^\w{64}$/);
  expect(JSON.stringify([job, await read(job.metadata.name)])).not.toMatch(new RegExp(`tell-tale|${PASSPHRASE}`));
  expect([dump.envFrom, dump.volumeMounts!.map(({ name }) => name)]).toEqual([undefined, ['tmp', 'inputs', 'staging']]);
  const { status } = await completed('sealed');
  expect(upload.volumeMounts).toContainEqual(expect.objectContaining({ name: 'store', subPath: status!.store!.path }));

  await fleet.create('keyless', { ...fewComponents, database: { restoreFrom: { backup: 'sealed' } } });
  await fleet.inPhase('keyless', 'Failed', 'EncryptionKeyMissing');

  // The key is changed, and the old one kept beside it.
  await fleet.client.patch(
    kinds.Secret,
    { namespace: node.namespace, name: 'key' },
    { stringData: { key: 'new', old: 'tell-tale' } },
  );
  const restore = async (name: string, spec: object) => {
    const metadata = { namespace: 'default', name };
    await fleet.client.create(SupabaseRestore, {
      metadata,
      spec: { instanceRef: { name: 'sealed' }, backup: 'sealed', force: true, ...spec },
    });
    return node.until(async () => {
      const found = await fleet.client.get(SupabaseRestore, metadata);
      expect(found.status?.completionTime).toBeDefined();
      return findCondition(found, 'Ready')!.reason;
    });
  };
  const starts = node.started.length;
  expect([await restore('new-key', {}), node.started.length]).toEqual(['WrongEncryptionKey', starts]);
  expect(await restore('old-key', { encryptionKeySecretRef: { name: 'key', key: 'old' } })).toBe('Restored');
});

test("a dump completes though Storage's files cannot be stored, says so, and does not let the instance go", async () => {
  await start();
  const { node, completed, uid } = await running('album', { storage: { enabled: true }, backup: { suspend: true } });
  const claim = { namespace: node.namespace, name: 'storage' };
  await fleet.client.patch(kinds.PersistentVolumeClaim, claim, { status: { phase: 'Bound' } }, 'status');
  node.heldJobs.add('files-');
  const failing = async (name: string, ...snapshots: string[]) => {
    const { metadata } = await node.until(() => backupNamed(name));
    for (const snapshot of snapshots) {
      const job = { namespace: node.namespace, name: `files-${snapshot}-${metadata.uid}` };
      await node.until(() => fleet.client.get(kinds.Job, job));
      await endJob(job, 'No space left on device', 1);
    }
    return completed(name);
  };
  await request('album', 'album');
  expect((await failing('album', 'before', 'after')).status!.files!.error).toBe('No space left on device');
  const reasonOf = async (type: string) => findCondition(await fleet.get('album'), type)?.reason;
  await node.until(async () => expect(await reasonOf('BackedUp')).toBe('FilesNotBackedUp'));

  await fleet.client.delete(SupabaseInstance, { name: 'album' });
  await failing(`album-${uid.slice(0, 8)}-final`, 'after');
  await node.until(async () => expect(await reasonOf('Ready')).toBe('FinalBackupFailed'));
  expect(await isKept(claim)).toBe(true);
});

test("Storage's files get a snapshot each hour of the window, and a backup's are forgotten with it", async () => {
  const operator = await start();
  const { node, completed } = await running('hourly', { storage: { enabled: true } });
  await fleet.client.patch(
    kinds.PersistentVolumeClaim,
    { namespace: node.namespace, name: 'storage' },
    { status: { phase: 'Bound' } },
    'status',
  );
  await request('hourly', 'hourly');
  const { metadata, status } = await completed('hourly');
  const archive = (await fleet.client.list(SupabaseArchive)).find(({ spec }) => spec.instanceRef.name === 'hourly')!;
  expect(status!.files).toEqual({ archive: archive.spec.store.path });
  const jobNamed = (start: string) =>
    node.until(async () => {
      const job = (await fleet.client.list(kinds.Job, { namespace: node.namespace })).find(({ metadata }) =>
        metadata.name.startsWith(start),
      );
      const env = job!.spec!.template.spec!.containers[0]!.env!;
      return {
        ref: { namespace: node.namespace, name: job!.metadata.name },
        env: Object.fromEntries(env.map(({ name, value }) => [name, value])),
      };
    });
  node.heldJobs.add('files-').add('forget-');
  await fleet.client.delete(SupabaseBackup, metadata);
  const forget = await jobNamed('forget-');
  expect(forget.env.TAG).toBe(metadata.uid);
  await endJob(forget.ref, '');
  await fleet.gone(SupabaseBackup, 'hourly');

  await fleet.client.patch(
    SupabaseArchive,
    archive.metadata,
    { status: { windows: [{ from: '2020-01-01T00:00:00Z' }] } },
    'status',
  );
  await node.until(async () => expect((await fleet.get('hourly')).status!.database!.recoverableFrom).toBeDefined());
  expect(await fleet.names(kinds.Job, node.namespace)).not.toContainEqual(expect.stringMatching(/^files-/));
  // By the operator's clock, the Job has then waited an hour for a pod that never starts.
  operator.clock.skip(3_660_000);
  const files = await node.until(async () => {
    const { files } = (await fleet.get('hourly')).status!.backup!;
    expect(files?.error).toMatch(/^Job supa-hourly\/files-.* did not start/);
    return files!;
  });
  expect(files.snapshotTime).toBeUndefined();
  await node.until(async () =>
    expect(findCondition(await fleet.get('hourly'), 'BackedUp')?.reason).toBe('FilesNotBackedUp'),
  );
  await node.until(async () =>
    expect(await fleet.names(kinds.Job, node.namespace)).not.toContainEqual(expect.stringMatching(/^files-/)),
  );
});
