import { expect, test } from '@jest/globals';
import { kinds } from '@trimtab/reconcile-kit';
import { images, olderPostgresImage, sample } from '@trimtab/testbed';
import { killingOperatorThrough, losingNoRow } from './kills.ts';
import { backupsOf, cluster, example, holds, sql } from './shared-node.ts';

const [older, newer] = [olderPostgresImage.names[0], images.postgresImage.names[0]];
const major = () => sql('aged', `select current_setting('server_version_num')::int / 10000`);
const claims = () => cluster.names(kinds.PersistentVolumeClaim, 'supa-aged');

async function failOnce() {
  // PostgreSQL 17 no longer has this extension.
  await sql('aged', 'create extension if not exists adminpack', 'supabase_admin');
  await cluster.change('aged', { database: { image: newer } });
  const { status } = await cluster.inPhase('aged', 'Failed', 'UpgradeFailed');
  expect(status!.errorMessage).toContain('extension "adminpack" is not available');
  expect(await major()).toBe('15');
  await holds(claims, ['db-0']);
  await cluster.killOperator();
  await sql('aged', 'drop extension if exists adminpack', 'supabase_admin');
  await cluster.change('aged', { database: { image: older } });
  await cluster.inPhase('aged', 'Running');
  expect(await backupsOf('aged', 'upgrade')).toHaveLength(1);
}

async function importIt() {
  await example('migrating', 'Importing a database', 'yaml');
  const { 'database-url': url, 'postgres-password': password } = await cluster.keys('aged');
  // The source's NetworkPolicy is not enforced here.
  const printed = await example('migrating', 'Importing a database', 'sh', { SOURCE_URL: url });
  expect(printed).toContain('the password of role reporter');
  expect(await sql('moved', 'select count(*), min(email) from orders, auth.users')).toBe('1000|user@example.test');
  const seen = await Promise.all([cluster.get('moved'), cluster.client.list(kinds.Event), cluster.operator().logs]);
  expect(JSON.stringify(seen)).not.toContain(password);
  await cluster.change('moved', { paused: true });
}

const before = sample('aged', ['an import from it', 'one that failed'] as const);

test.concurrent(`an upgrade from PostgreSQL 15 loses no row, after ${before.join(' and ')}`, async () => {
  await cluster.node.load(olderPostgresImage);
  await cluster.running('aged', { database: { image: older }, backup: { suspend: true } });
  await sql('aged', 'select');
  await cluster.sql(
    'aged',
    `create table orders as select generate_series(1, 1000) as id; create role reporter login;
    insert into auth.users (id, email) values (gen_random_uuid(), 'user@example.test')`,
  );
  if (before.includes('an import from it')) await importIt();

  await losingNoRow('aged', async () => {
    if (before.includes('one that failed')) await failOnce();
    await cluster.change('aged', { database: { image: newer } });
    await killingOperatorThrough('aged', ['Stopping', 'Starting', 'Securing', 'Filling'], async () => {
      await holds(async () => (await cluster.get('aged')).status!.database!.image, newer);
      await cluster.inPhase('aged', 'Running');
    });
  });
  expect([await major(), await sql('aged', 'alter role reporter nologin; select count(*) from orders')]).toEqual([
    '17',
    '1000',
  ]);
  await holds(claims, [expect.stringMatching(/^db-0-v\d+$/)]);
  await cluster.change('aged', { paused: true });
});
