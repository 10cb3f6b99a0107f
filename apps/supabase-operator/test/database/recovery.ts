import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findCondition, kinds } from '@trimtab/reconcile-kit';
import { sample } from '@trimtab/testbed';
import { SupabaseArchive } from '../../src/api/supabase-archive.ts';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { SupabaseRestore } from '../../src/api/supabase-restore.ts';
import { decodeSecret } from '../../src/operator/references.ts';
import { killingOperatorThrough } from './kills.ts';
import { crash } from './members.ts';
import {
  cluster,
  conditionOf,
  credentials,
  ended,
  example,
  folderOf,
  holds,
  loseClaim,
  metricOf,
  requestBackup,
  sql,
} from './shared-node.ts';

const backups = 'supabase-backups';

const trial = (index: number) => (sample('recovery', [0, 1]).includes(index) ? test.concurrent : test.skip);

const rowsOf = (project: string) => sql(project, `select string_agg(name, ' ' order by name) from entries`);

/** Returns a time between this commit and the next. */
const commit = (project: string, name: string) =>
  sql(
    project,
    `create table if not exists entries (name text primary key); insert into entries values ('${name}') on conflict do nothing;
    select to_char(clock_timestamp() at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')`,
  );

const archivingIs = (name: string, expected: object) =>
  holds(() => conditionOf(name, 'Archiving'), expect.objectContaining(expected));

async function recoverable(name: string) {
  await archivingIs(name, { status: 'True', message: expect.stringContaining('until now') });
  return (await cluster.get(name)).status!.database!.recoverableFrom!;
}

const archivesOf = async (name: string) =>
  (await cluster.client.list(SupabaseArchive)).filter(({ spec }) => spec.instanceRef.name === name);

const requestRestore = (name: string, instance: string, spec: object, namespace = 'default') =>
  cluster.client.create(SupabaseRestore, {
    metadata: { name, namespace },
    spec: { instanceRef: { name: instance }, ...spec },
  });

async function restoreEnded(name: string, phase = 'Completed', namespace = 'default') {
  const get = () => cluster.client.get(SupabaseRestore, { name, namespace });
  await holds(async () => (await get()).status, expect.objectContaining({ completionTime: expect.any(String) }));
  const restore = await get();
  const { message } = findCondition(restore, 'Ready')!;
  expect({ name, phase: restore.status!.phase, message }).toEqual({ name, phase, message });
  return { ...restore.status!, message };
}

/** Asks for a project's base backups from another's pod, with the key that this other has for its own. */
async function listingFrom(project: string, owner: string) {
  const { ARCHIVE, 'archive.json': access } = decodeSecret(
    await cluster.client.get(kinds.Secret, { namespace: `supa-${owner}`, name: 'archive' }),
  );
  const server = [`--repo1-s3-endpoint=http://${JSON.parse(access!).host}:9000`, `--repo1-path=/${ARCHIVE}/postgres`];
  const command = [
    '/tools/bin/pgbackrest',
    '--config=/etc/archive/pgbackrest.conf',
    '--allow-root',
    '--io-timeout=2',
    ...server,
  ];
  return cluster.node.kubectl([
    'exec',
    '-n',
    `supa-${project}`,
    'db-0-0',
    '-c',
    'database',
    '--',
    ...command,
    'repo-ls',
    'backup/db',
  ]);
}

async function refusals(from: string) {
  await expect(requestRestore('neither', 'ledger', {})).rejects.toThrow('give one of time and backup');
  await expect(requestRestore('no-zone', 'ledger', { time: '2027-01-05 09:30' })).rejects.toThrow('with its zone');
  for (const [name, instance, spec, namespace, cause] of [
    ['early', 'ledger', { time: '2020-01-01T00:00:00Z' }, 'default', `from ${from} until`],
    ['late', 'ledger', { time: '2999-01-01T00:00:00Z' }, 'default', `from ${from} until`],
    ['no-day', 'ledger', { time: '2027-02-30T00:00:00Z' }, 'default', 'no such time'],
    ['no-backup', 'ledger', { backup: 'none' }, 'default', 'does not exist'],
    ['nobody', 'nobody', { time: from }, 'default', 'does not exist'],
    ['tenant', 'ledger', { time: from }, 'supa-ledger', 'only in the namespace default'],
  ] as const) {
    await requestRestore(name, instance, spec, namespace);
    expect((await restoreEnded(name, 'Failed', namespace)).errorMessage).toContain(cause);
  }
  const retry = { spec: { time: from } };
  await expect(cluster.client.patch(SupabaseRestore, { namespace: 'default', name: 'early' }, retry)).rejects.toThrow(
    'runs once',
  );
  expect((await cluster.get('ledger')).status!.database!.lastRestore).toBeUndefined();
}

async function copyOfRunning(time: string, from: string) {
  await example('recovery', 'Make a copy', 'sh', { INSTANCE: 'ledger', TIME: '2020-01-01T00:00:00Z' });
  expect((await cluster.inPhase('ledger-copy', 'Failed', 'TimeOutsideWindow')).status!.errorMessage).toContain(from);
  await cluster.change('ledger-copy', { database: { restoreFrom: { time } }, backup: { finalBackup: false } });
  await cluster.inPhase('ledger-copy', 'Running');
  expect(await rowsOf('ledger-copy')).toBe('a');
  expect(await sql('ledger-copy', 'select active from cron.job', 'supabase_admin')).toBe('f');
  const [own, original] = [await cluster.keys('ledger-copy'), await cluster.keys('ledger')];
  expect(['jwt-secret', 'postgres-password', 'vault-root-key'].filter((key) => own[key] === original[key])).toEqual([
    'vault-root-key',
  ]);

  await recoverable('ledger-copy');
  expect(await listingFrom('ledger-copy', 'ledger-copy')).toContain('backup.info');
  await expect(listingFrom('ledger-copy', 'ledger')).rejects.toThrow(/403|unable to connect|timeout/);
  await holds(() => cluster.names(kinds.Secret, 'supa-ledger-copy'), expect.not.arrayContaining(['archive-source']));
  await cluster.change('ledger-copy', { paused: true });
}

trial(0)('a project is rewound across a failover and back, copied, and brought back once it is deleted', async () => {
  await cluster.running('ledger', { database: { replicas: 2 }, backup: { suspend: true } });
  const from = await recoverable('ledger');
  expect(await example('recovery', 'How far back you can go', 'sh', { INSTANCE: 'ledger' })).toBe(from);
  await sql(
    'ledger',
    `create extension if not exists pg_cron; select cron.schedule('yearly', '0 0 1 1 *', 'select')`,
    'supabase_admin',
  );
  await cluster.client.create(kinds.Secret, { metadata: { namespace: 'supa-ledger', name: 'mine' } });
  const early = await commit('ledger', 'a');
  const beforeFailover = await commit('ledger', 'b').then(() => commit('ledger', 'c'));
  await commit('ledger', 'd');

  await archivingIs('ledger', { status: 'True' });
  await holds(async () => (await conditionOf('ledger', 'WritesProtected'))?.status, 'True');
  await crash('supa-ledger', 'db-0-0');
  await cluster.client.delete(kinds.Pod, { namespace: 'supa-ledger', name: 'db-0-0' });
  await holds(async () => (await cluster.get('ledger')).status!.database!.primary, 1);
  await commit('ledger', 'e');
  const old = await cluster.keys('ledger');
  await cluster.change('ledger', { database: { replicas: 1 }, keys: { rotate: { databasePassword: 1 } } });
  await cluster.inPhase('ledger', 'Running');
  const keys = await cluster.keys('ledger');
  expect(keys['postgres-password']).not.toBe(old['postgres-password']);
  await Promise.all([refusals(from), copyOfRunning(early, from)]);

  const page = { NAMESPACE: 'default', INSTANCE: 'ledger', TIME: beforeFailover };
  await killingOperatorThrough('ledger', ['Stopping', 'Filling', 'Starting'], async () =>
    expect(await example('recovery', 'Rewind a project', 'sh', page)).toMatch(/Completed: .*To undo it.* time: 2/),
  );
  expect(await rowsOf('ledger')).toBe('a b c');
  expect(await cluster.keys('ledger')).toEqual(keys);
  expect(await cluster.names(kinds.Secret, 'supa-ledger')).toContain('mine');
  expect(await sql('ledger', 'select active from cron.job', 'supabase_admin')).toBe('t');
  const afterRewind = await commit('ledger', 'x');
  // The window opens again with the restore itself, and not only with the next base backup.
  await recoverable('ledger');
  const reopened = (await archivesOf('ledger'))[0]!.status!.windows!.at(-1)!.from;
  expect(Date.parse(reopened)).toBeLessThanOrEqual(Date.parse((await restoreEnded('rewind')).replacedTime!) + 1000);
  await example('recovery', 'Undo a restore', 'sh', page);
  await restoreEnded('undo-rewind');
  expect(await rowsOf('ledger')).toBe('a b c d e');
  expect(await recoverable('ledger')).toBe(from);

  const [{ spec, metadata }] = (await archivesOf('ledger')) as [SupabaseArchive];
  await cluster.remove('ledger');
  await cluster.running('ledger-again', { database: { restoreFrom: { instance: 'ledger', time: afterRewind } } });
  expect(await rowsOf('ledger-again')).toBe('a b c x');
  await cluster.change('ledger-again', { paused: true });

  const volume = await folderOf(backups, spec.store.claim!);
  expect((await readdir(join(volume, spec.store.path))).sort()).toEqual(
    expect.arrayContaining(['postgres', 'project']),
  );
  await cluster.client.delete(SupabaseBackup, { name: `ledger-${spec.instanceRef.uid.slice(0, 8)}-final` });
  await cluster.gone(SupabaseArchive, metadata.name);
  await cluster.gone(kinds.PersistentVolumeClaim, spec.store.claim!, backups);
});

const access = {
  id: credentials.AWS_ACCESS_KEY_ID,
  secret: credentials.AWS_SECRET_ACCESS_KEY,
  'encryption-key': 'a key\nof two lines',
};

async function giveAccess(changes: object = {}) {
  await holds(async () => (await cluster.get('wiki')).status?.namespace, 'supa-wiki');
  await cluster.client.apply(kinds.Secret, {
    metadata: { namespace: 'supa-wiki', name: 'backups' },
    stringData: { ...access, ...changes },
  });
}

async function outage() {
  await giveAccess({ secret: 'revoked' });
  await archivingIs('wiki', { status: 'False', message: expect.stringContaining('SignatureDoesNotMatch') });
  await holds(() => metricOf('wiki', 'supabase_archive_failing'), 1);
  await commit('wiki', 'b');
  await cluster.inPhase('wiki', 'Running');
  await giveAccess();
  await archivingIs('wiki', { status: 'True', reason: 'Archiving' });
}

trial(1)(
  'a project moves its archive to a bucket, outlives an outage and the loss of its data, and returns from the bucket alone',
  async () => {
    await cluster.running('wiki', { backup: { suspend: true, finalBackup: false } });
    await recoverable('wiki');
    const [accessKeyIdSecretRef, secretAccessKeySecretRef, encryptionKeySecretRef] = Object.keys(access).map((key) => ({
      name: 'backups',
      key,
    }));
    const s3 = {
      endpoint: 'http://s3.default.svc:8333',
      bucket: 'backups',
      prefix: 'supabase',
      accessKeyIdSecretRef,
      secretAccessKeySecretRef,
    };
    await cluster.change('wiki', { backup: { s3, encryptionKeySecretRef } });
    await archivingIs('wiki', { status: 'False', reason: 'SecretNotFound' });
    await giveAccess();
    await holds(async () => (await archivesOf('wiki')).map(({ spec }) => spec.mode), ['Replaced', 'Archiving']);
    await holds(async () => (await archivesOf('wiki'))[1]!.status?.windows?.length, 1);
    await commit('wiki', 'a');
    await requestBackup('wiki', 'wiki-dump');
    await ended('wiki-dump');
    await outage();

    // The second waits for the first. Its time is in the data that the first replaces, and ends a quiet spell.
    const quiet = new Date().toISOString();
    await requestRestore('wiki-1', 'wiki', { backup: 'wiki-dump' });
    await requestRestore('wiki-2', 'wiki', { time: quiet });
    const [first, second] = [await restoreEnded('wiki-1'), await restoreEnded('wiki-2')];
    expect(first.completionTime! <= second.startTime!).toBe(true);
    expect(await rowsOf('wiki')).toBe('a b');

    // Nothing forces this row into the archive before all is lost.
    await recoverable('wiki');
    const last = await commit('wiki', 'c');
    await holds(() => sql('wiki', `select last_archived_time > '${last}' from pg_stat_archiver`), 't');
    const [claim] = await cluster.names(kinds.PersistentVolumeClaim, 'supa-wiki');
    await loseClaim('wiki', 'db-0', claim);
    await requestRestore('wiki-3', 'wiki', { time: last });
    expect((await restoreEnded('wiki-3')).message).toContain('cannot be undone');
    expect(await rowsOf('wiki')).toBe('a b c');
    await recoverable('wiki');
    await commit('wiki', 'd');

    // Another cluster has nothing but the bucket.
    const keys = await cluster.keys('wiki');
    await cluster.remove('wiki');
    for (const { metadata, spec } of await archivesOf('wiki')) {
      await cluster.client.delete(kinds.Secret, {
        namespace: backups,
        name: `archive-${spec.instanceRef.uid}-${spec.number}`,
      });
      await cluster.client.delete(SupabaseArchive, metadata);
      await cluster.gone(SupabaseArchive, metadata.name);
    }
    await example('recovery', 'Restore on another cluster', 'yaml');
    await giveAccess({ 'encryption-key': 'another' });
    expect((await cluster.inPhase('wiki', 'Failed', 'RestoreFailed')).status!.errorMessage).toContain('another key');
    await giveAccess();
    await cluster.inPhase('wiki', 'Running');
    expect(await rowsOf('wiki')).toBe('a b c d');
    expect(await cluster.keys('wiki')).toEqual(keys);

    const lists = [kinds.Pod, kinds.Job, kinds.ConfigMap, kinds.Event, SupabaseArchive, SupabaseRestore].map((kind) =>
      cluster.client.list(kind as typeof kinds.Pod),
    );
    const seen = JSON.stringify([await Promise.all(lists), cluster.operator().logs]);
    expect(['postgres-password', 'jwt-secret', 'vault-root-key'].filter((name) => seen.includes(keys[name]!))).toEqual(
      [],
    );
    await cluster.change('wiki', { paused: true });
  },
);
