import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { SupabaseBackup } from '../../src/api/supabase-backup.ts';
import { SupabaseInstance } from '../../src/api/supabase-instance.ts';
import { holdingDump, killAllAt, losingNoRow, missingRows } from './kills.ts';
import { fill, fingerprintOf } from './sample-data.ts';
import { cluster, ended, example, folderOf, holds, requestBackup, sql } from './shared-node.ts';

/** Stops the restore into `shop-copy` while it loads this table, until the role `released` exists. */
const tollSql = `begin;
  create function pay() returns boolean language plpgsql as $$ begin
    if current_setting('cron.launch_active_jobs', true) = 'off' and to_regrole('released') is null
      and pg_read_file('/etc/hosts') like '%supa-shop-copy%' then perform pg_sleep(3600); end if;
    return true;
  end $$;
  create table toll (id int check (pay()));
  insert into toll values (1);
  commit;`;

async function restoreBeside(keysOfSource: Record<string, string>) {
  await example('backups', 'Restore beside the project', 'yaml');
  await killAllAt('shop-copy', (status) => /inspect-/.test(JSON.stringify(status)) || status?.database);
  const whileRestoring = async (query: string) => {
    const url = (await cluster.keys('shop-copy'))['database-url']!.replace('//postgres:', '//supabase_admin:');
    return cluster.psql(url.replace('@db.', '@db-private.').replace('/postgres?', '/template1?'), query);
  };
  await holds(() => whileRestoring(`select count(*) from pg_stat_activity where wait_event = 'PgSleep'`), '1');
  await expect(cluster.sql('shop-copy', 'select')).rejects.toThrow('connection');
  expect(await cluster.names(kinds.Ingress, 'supa-shop-copy')).toEqual([]);
  // What the copy's image and the dump's SQL can see: this one backup, read-only, and not its project's keys.
  const [job] = await cluster.client.list(kinds.Pod, {
    namespace: 'supabase-backups',
    labelSelector: { matchLabels: { 'supacontrol.io/instance': 'shop-copy', 'app.kubernetes.io/component': 'backup' } },
    fieldSelector: 'status.phase=Running',
  });
  const look =
    'wc -c </backup/keys.json; find / -xdev -name SHA256SUMS; find /backup -name SHA256SUMS; touch /backup/x 2>&1; env; cat /inputs/*';
  const seen = await cluster.node.kubectl([
    'exec',
    '-n',
    'supabase-backups',
    job!.metadata.name,
    '--',
    'sh',
    '-c',
    look,
  ]);
  expect(seen).toMatch(/^0\n\/backup\/SHA256SUMS\ntouch: .*Read-only file system\n/);
  const { 'jwt-secret': jwtSecret, 'postgres-password': password } = keysOfSource;
  expect([jwtSecret, password].filter((key) => seen.includes(key!))).toEqual([]);
  await whileRestoring('create role released');
  await killAllAt('shop-copy', ({ database }) => !database.restore.completed, 'primary', 'job');
  await killAllAt('shop-copy', ({ database }) => database.restore.completed, 'primary');
  await cluster.inPhase('shop-copy', 'Running');
}

async function deleteAndRestore() {
  const { uid } = (await cluster.get('shop')).metadata;
  const BACKUP = `shop-${uid.slice(0, 8)}-final`;
  await Promise.all([
    cluster
      .remove('shop')
      .then(() => example('backups', 'Restore a deleted project', 'sh', { INSTANCE: 'shop', BACKUP })),
    killAllAt('shop', (status) => status?.database?.closing || status?.database?.restore, 'primary'),
  ]);
  await cluster.inPhase('shop', 'Running');
}

test.concurrent(
  'the page gets a project through backup, deletion and restore, though all is killed at each step',
  async () => {
    await cluster.running('shop', { ingress: { apiHost: 'api.shop.test' }, backup: { suspend: true } });
    const [keys, expected] = [await cluster.keys('shop'), await fill('shop')];
    await sql('shop', tollSql, 'supabase_admin');
    let beforeBackup: number[] = [];
    // The client writes on into the deletion, and then to the restored project.
    await losingNoRow('shop', async (acknowledged) => {
      beforeBackup = acknowledged();
      await holdingDump('shop', () => example('backups', 'Taking a backup', 'yaml'));
      await requestBackup('shop', 'second');
      await killAllAt('shop', () => true, 'primary', 'job');
      await example('backups', 'Taking a backup', 'sh');
      const [first, second] = [await ended('shop-before-launch'), await ended('second')];
      expect(first.completionTime! <= second.startTime!).toBe(true);
      expect(first).toMatchObject({
        checksum: expect.stringMatching(/^sha256:\w{64}$/),
        postgresVersion: expect.stringMatching(/^17/),
        location: expect.stringMatching(/^pvc:/),
        leftOut: { count: 1, tables: ['postgres.information_schema.hidden'] },
      });
      expect(first.sizeBytes).toBeGreaterThan(100_000);
      expect(await example('backups', 'Find the backup', 'sh', { INSTANCE: 'shop' })).toMatch(
        /shop-before-launch +shop +Completed/,
      );

      // It is read by its place alone, as far as its keys.
      const volume = { claim: first.store!.claim!, path: first.store!.path };
      await cluster.create('rekeyed', { keys: { secretRef: { name: 'own' } }, database: { restoreFrom: { volume } } });
      await holds(async () => (await cluster.get('rekeyed')).status?.namespace, 'supa-rekeyed');
      const stringData = { 'vault-root-key': 'a'.repeat(64) };
      await cluster.client.create(kinds.Secret, { metadata: { namespace: 'supa-rekeyed', name: 'own' }, stringData });
      await cluster.client.delete(SupabaseBackup, { name: 'second' });
      await Promise.all([restoreBeside(keys), deleteAndRestore(), cluster.gone(SupabaseBackup, 'second')]);
      const stored = await readdir(join(await folderOf('supabase-backups', first.store!.claim!), first.instanceUid!));
      expect(stored.map((name) => /final|before-launch|second/.exec(name)?.[0]).sort()).toEqual([
        'before-launch',
        'final',
      ]);
    });

    expect((await cluster.inPhase('rekeyed', 'Failed', 'InvalidKeys')).status!.errorMessage).toContain(
      'encrypts stored data',
    );
    expect(await cluster.keys('shop')).toEqual(keys);
    expect([await fingerprintOf('shop'), await fingerprintOf('shop-copy')]).toEqual([expected, expected]);
    expect(await missingRows('shop-copy', beforeBackup)).toBe('');
    const own = await cluster.keys('shop-copy');
    expect(['anon-key', 'postgres-password', 'api-url'].filter((name) => own[name] === keys[name])).toEqual([]);
    const jobsAreActive = (project: string) => sql(project, 'select active from cron.job', 'supabase_admin');
    expect([await jobsAreActive('shop'), await jobsAreActive('shop-copy')]).toEqual(['t', 'f']);

    const lists = [kinds.Pod, kinds.Job, kinds.ConfigMap, SupabaseBackup, SupabaseInstance].map((kind) =>
      cluster.client.list(kind as typeof kinds.Pod),
    );
    const seen = JSON.stringify([await Promise.all(lists), cluster.operator().logs]);
    expect(['postgres-password', 'jwt-secret', 'vault-root-key'].filter((name) => seen.includes(keys[name]!))).toEqual(
      [],
    );
    await Promise.all(['shop', 'shop-copy'].map((name) => cluster.change(name, { paused: true })));
  },
);
