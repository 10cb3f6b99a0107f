import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { images, sample, shellLayer } from '@trimtab/testbed';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { SupabaseRestore } from '../../src/api/supabase-restore.ts';
import { cluster, conditionOf, ended, example, folderOf, holds, requestBackup, sql } from './shared-node.ts';

/** It answers Storage's probe. The test puts the files on its volume. */
const idleStorage = {
  names: ['idle-storage:1'],
  layers: [shellLayer, { files: { '/www/status': '', '/start': '#!/bin/sh\nexec httpd -f -p 5000 -h /www\n' } }],
  entrypoint: ['/start'],
  stopSignal: 'SIGKILL',
};
const services = { storage: { enabled: true, image: idleStorage.names[0] }, imgproxy: { enabled: false } };

const bucketOf = async (project: string) => join(await folderOf(`supa-${project}`, 'storage'), 'stub/stub/photos');
const filesOf = async (project: string) => readdirSync(await bucketOf(project)).sort();
const restoredFilesOf = async (project: string) =>
  (await cluster.inPhase(project, 'Running')).status!.backup!.restoredFiles;
const archiving = () => holds(async () => (await conditionOf('album', 'Archiving'))?.status, 'True');
const addObject = (name: string) =>
  sql(
    'album',
    `insert into storage.buckets (id, name) values ('photos', 'photos') on conflict do nothing;
    insert into storage.objects (bucket_id, name, version, metadata) values ('photos', '${name}', 'v', '{"size": 9}') on conflict do nothing`,
  );

async function upload(name: string) {
  const folder = join(await bucketOf('album'), name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'v'), 'tell-tale');
  await addObject(name);
}

async function copyLatest() {
  await addObject('never-stored');
  await cluster.create('album-now', { ...services, database: { restoreFrom: { instance: 'album' } } });
  // The backup's snapshot has the first file, and only the one that the copy asks for has the second.
  expect(await restoredFilesOf('album-now')).toMatchObject({ missing: 1, examples: ['photos/never-stored'] });
  expect(await filesOf('album-now')).toEqual(['deleted', 'later']);
  await cluster.change('album-now', { paused: true });
}

/** To when the project had only the object `deleted`, whose file is gone by now. */
async function rewind(name: string, to: { time: string } | { backup: string }) {
  rmSync(join(await bucketOf('album'), 'deleted'), { recursive: true, force: true });
  const { metadata } = await cluster.client.create(SupabaseRestore, {
    metadata: { namespace: 'default', name },
    spec: { instanceRef: { name: 'album' }, ...to },
  });
  await holds(async () => (await cluster.get('album')).status!.backup!.restoredFiles?.id, metadata.uid);
  expect(await restoredFilesOf('album')).toEqual({ id: metadata.uid, missing: 0 });
  expect(await filesOf('album')).toEqual(['deleted', 'later']);
  expect(await sql('album', 'select name from storage.objects')).toBe('deleted');
}

test.concurrent(
  "Storage's files follow a copy and a restore, all is stored encrypted, and the volume goes with the last backup",
  async () => {
    await cluster.node.load(images.resticImage, idleStorage);
    const { metadata } = await cluster.running('album', { ...services, backup: { suspend: true } });
    await archiving();
    await example('backups', 'Encryption', 'sh', { INSTANCE: 'album' });
    await cluster.inPhase('album', 'Running');
    await upload('deleted');
    await requestBackup('album', 'album');
    const { store, files, encrypted } = await ended('album');
    expect([encrypted, files]).toEqual([true, { archive: expect.stringMatching(/-encrypted$/) }]);
    const volume = await folderOf('supabase-backups', store!.claim!);
    const stored = [store!.path, join(files!.archive!, 'files')]
      .flatMap((folder) =>
        readdirSync(join(volume, folder), { recursive: true, encoding: 'utf8' }).map((name) =>
          join(volume, folder, name),
        ),
      )
      .filter((path) => statSync(path).isFile());
    expect(stored.filter((path) => /tell-tale|PGDMP|jwt-secret/.test(readFileSync(path, 'latin1')))).toEqual([]);
    expect(stored).toContainEqual(expect.stringMatching(/\.dump\.bin$/));

    await archiving();
    const time = new Date().toISOString();
    rmSync(join(await bucketOf('album'), 'deleted'), { recursive: true });
    await upload('later');
    const restores = [
      copyLatest,
      () => rewind('album-to-time', { time }),
      () => rewind('album-to-backup', { backup: 'album' }),
    ];
    for (const restore of sample('album', restores)) await restore();

    const { data } = await cluster.client.get(kinds.Secret, { namespace: 'supa-album', name: 'backup-key' });
    await cluster.change('album', { backup: { finalBackup: false } });
    await cluster.remove('album');
    const key = { namespace: 'supa-album', name: 'old-key' };
    const restoreFrom = {
      volume: { claim: store!.claim!, path: store!.path },
      encryptionKeySecretRef: { name: key.name, key: 'key' },
    };
    await cluster.create('album', { ...services, backup: { suspend: true }, database: { restoreFrom } });
    await holds(async () => (await conditionOf('album', 'Ready'))?.reason, 'SecretNotFound');
    await cluster.client.create(kinds.Secret, { metadata: key, stringData: { key: 'another' } });
    expect((await cluster.inPhase('album', 'Failed', 'RestoreFailed')).status!.errorMessage).toContain(
      'The key is not the one',
    );
    await cluster.client.patch(kinds.Secret, key, { data });
    expect([await restoredFilesOf('album'), await filesOf('album')]).toEqual([
      { id: 'restoreFrom', missing: 0 },
      ['deleted'],
    ]);
    await cluster.change('album', { paused: true });

    await cluster.client.delete(SupabaseBackup, { name: 'album' });
    await cluster.gone(kinds.PersistentVolumeClaim, `backups-${metadata.uid}`, 'supabase-backups');
  },
);
