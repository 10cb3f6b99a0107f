// Backups, restores and restarts of a real Postgres on a one-node cluster. The method is in docs/benchmarks.md.
import { equal } from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { isReady, kinds, KubeClient, toCrd, type Kind } from '@trimtab/reconcile-kit';
import { images, startNode, tempFolder } from '@trimtab/testbed';
import { benchOptions, interleave, Report, secondsOf } from '@trimtab/testbed/bench';
import { componentNames } from '../src/api/components.ts';
import { resources } from '../src/api/index.ts';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseInstance, type InstanceSpec } from '../src/api/supabase-instance.ts';
import { decodeSecret } from '../src/operator/references.ts';
import { startWriter } from '../test/support/writer.ts';
import { startOperator, until } from './operator-process.ts';

const { small, runs, wants } = benchOptions(['backups', 'restarts']);
/** pgbench makes about 15 MB for each unit. */
const scale = small ? 2 : 68;
const laterImages = Array.from({ length: runs }, (_, index) => `supabase/postgres:17.${7 + index}.1.001`);
const postgres = { ...images.postgresImage, names: [...images.postgresImage.names, ...laterImages] };
const databaseOnly = Object.fromEntries(componentNames.slice(1).map((name) => [name, { enabled: false }]));

const node = await startNode({ images: [postgres, images.nginxImage], crds: resources.map(toCrd) });
const client = KubeClient.connect({ name: 'bench', kubeconfig: node.kubeconfig });
const operator = await startOperator(node.kubeconfig, { COMPONENT_DEFAULTS: JSON.stringify(databaseOnly) });
const folder = tempFolder('dumps');
const report = new Report();
let made = 0;

const untilReady = (kind: Kind, name: string): Promise<void> =>
  until(async () => isReady(await client.get(kind, { name })), 250);

async function urlOf(name: string): Promise<string> {
  const keys = decodeSecret(await client.get(kinds.Secret, { namespace: `supa-${name}`, name: `${name}-secrets` }));
  return keys['database-url']?.replace('//postgres:', '//supabase_admin:') ?? '';
}

async function runInstance(name: string, database: InstanceSpec['database']): Promise<string> {
  await client.apply(SupabaseInstance, {
    metadata: { name },
    spec: { projectName: name, database, backup: { finalBackup: false } },
  });
  await untilReady(SupabaseInstance, name);
  const url = await urlOf(name);
  await until(async () => (await byHand(url, 'pg_isready --dbname "$URL"')) !== '');
  return url;
}

function byHand(url: string, script: string): Promise<string> {
  return node.exec(['bash', '-ec', script], { env: { URL: url, DUMP: `${folder.path}/dump` } });
}

function backUp(): Promise<number> {
  const name = `backup-${(made += 1)}`;
  return secondsOf(async () => {
    await client.create(SupabaseBackup, { metadata: { name }, spec: { instanceRef: { name: 'source' } } });
    await untilReady(SupabaseBackup, name);
  });
}

function operatorMebibytes(): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${operator.pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** Times the making and filling of a new instance, which is then checked and deleted. */
async function timeCopy(rows: number, make: (name: string) => Promise<unknown>): Promise<number> {
  const name = `copy-${(made += 1)}`;
  const seconds = await secondsOf(() => make(name));
  equal(await byHand(await urlOf(name), `psql "$URL" -Atc 'select count(*) from pgbench_accounts'`), String(rows));
  await client.delete(SupabaseInstance, { name });
  await until(async () => !(await client.find(SupabaseInstance, { name })), 500);
  return seconds;
}

async function measureBackups(url: string): Promise<void> {
  const restore = (rows: number, backup: string): Promise<number> =>
    timeCopy(rows, (name) => runInstance(name, { restoreFrom: { backup } }));
  await byHand(url, 'pgbench --initialize --quiet --init-steps dt "$URL"');
  await backUp();
  await restore(0, `backup-${made}`);
  const whenEmpty = operatorMebibytes();

  await byHand(
    url,
    `pgbench --initialize --quiet --init-steps dtGvp --scale ${scale} "$URL" && psql "$URL" -c checkpoint`,
  );
  const size = await byHand(url, `psql "$URL" -Atc 'select pg_size_pretty(pg_database_size(current_database()))'`);
  const dump =
    'pg_dump -Fc -Z1 -f "$DUMP" "$URL"; pg_restore -f /dev/null "$DUMP"; pg_dumpall -r -d "$URL"; sha256sum "$DUMP"; sync "$DUMP"';
  const backups = await interleave({ operator: backUp, byHand: () => secondsOf(() => byHand(url, dump)) }, runs);

  const [rows, backup] = [scale * 100_000, `backup-${made}`];
  const load = `sha256sum "$DUMP"; other=\${URL/\\/postgres?//template1?}
    psql "$other" -c 'drop database postgres with (force)'; pg_restore --create -e -j2 -d "$other" "$DUMP"`;
  const restores = await interleave(
    {
      operator: () => restore(rows, backup),
      byHand: () => timeCopy(rows, async (name) => byHand(await runInstance(name, {}), load)),
    },
    runs,
  );
  report.ratio(`Backup of ${size}`, 's', backups.operator, backups.byHand, { atMost: 1.5 });
  report.ratio(`Restore of ${size}, with the new instance's start`, 's', restores.operator, restores.byHand, {
    atMost: 1.5,
  });
  report.ratio(
    "The operator's memory after those, against the same on an empty database",
    'MiB',
    [operatorMebibytes()],
    [whenEmpty],
    { atMost: 1.1 },
  );
}

/** The longest time between two acknowledged inserts, which come ten times a second. */
async function longestStop(url: string, disturb: () => Promise<unknown>): Promise<number> {
  await byHand(url, `psql "$URL" -c 'drop table if exists written; create table written (number int)'`);
  const { acknowledged, stop } = startWriter(node, url);
  await until(() => acknowledged.length > 0);
  await disturb();
  const count = acknowledged.length;
  await until(() => acknowledged.length > count).finally(stop);
  return Math.max(...acknowledged.map(({ at }, index) => at - (acknowledged[index - 1]?.at ?? at))) / 1000;
}

async function measureRestarts(): Promise<void> {
  const url = await runInstance('pair', { replicas: 2 });
  async function restart(): Promise<void> {
    const { metadata } = await client.get(kinds.Pod, { namespace: 'supa-pair', name: 'db-0-0' });
    await client.delete(kinds.Pod, metadata);
    await until(async () => (await client.get(kinds.Pod, metadata)).metadata.uid !== metadata.uid);
  }
  const update = (): Promise<string> => runInstance('pair', { replicas: 2, image: laterImages.shift() });
  const stops = await interleave(
    { restart: () => longestStop(url, restart), update: () => longestStop(url, update) },
    runs,
  );
  report.value("Writes stop during the primary's restart", 's', stops.restart);
  report.value('Writes stop during a minor update', 's', stops.update);
}

try {
  if (wants('backups')) await measureBackups(await runInstance('source', {}));
  if (wants('restarts')) await measureRestarts();
  report.print();
} finally {
  await operator.stop();
  await client.close();
  await node.stop();
  folder.remove();
}
