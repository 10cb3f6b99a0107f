// The one-node cluster and the operator that the parts of the suite `database` share.
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { isReady, kinds, KubeClient, SecretData, toCrd, type Kind } from '@trimtab/reconcile-kit';
import { images, startNode, workspaceRoot } from '@trimtab/testbed';
import { benchOptions, Report, secondsOf } from '@trimtab/testbed/bench';
import { componentNames } from '../src/api/components.ts';
import { resources } from '../src/api/index.ts';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { SupabaseInstance, type InstanceSpec } from '../src/api/supabase-instance.ts';
import { startOperator, until } from './operator-process.ts';

const options = benchOptions(['backups', 'recovery', 'throughput', 'failover']);
export const { small, runs, wants } = options;
/** pgbench makes about 15 MB for each unit. */
export const scale = Math.ceil((options.size ?? (small ? 15 : 1020)) / 15);
export const laterImages = Array.from({ length: runs }, (_, index) => `supabase/postgres:17.${7 + index}.1.001`);

const postgres = { ...images.postgresImage, names: [...images.postgresImage.names, ...laterImages] };
const databaseOnly = Object.fromEntries(componentNames.slice(1).map((name) => [name, { enabled: false }]));
const memberRights = join(workspaceRoot, 'charts/trimtab/charts/supabase-operator/templates/database-members.yaml');

export const node = await startNode({
  images: [postgres, images.nginxImage, images.databaseToolsImage, images.rcloneImage],
  crds: resources.map(toCrd),
});
await node.kubectl(['apply', '--filename', memberRights]);
export const client = KubeClient.connect({ name: 'bench', kubeconfig: node.kubeconfig });
export const operator = await startOperator(node.kubeconfig, { COMPONENT_DEFAULTS: JSON.stringify(databaseOnly) });
export const report = new Report();
let made = 0;

const untilReady = (kind: Kind, name: string): Promise<void> =>
  until(async () => isReady(await client.get(kind, { name })), 250);

async function urlOf(name: string): Promise<string> {
  const keys = new SecretData(await client.get(kinds.Secret, { namespace: `supa-${name}`, name: `${name}-secrets` }));
  return keys.text('database-url')?.replace('//postgres:', '//supabase_admin:') ?? '';
}

export function byHand(url: string, script: string, env: Record<string, string> = {}): Promise<string> {
  return node.exec(['bash', '-ec', script], { env: { URL: url, ...env } });
}

/** Runs a script beside an instance's first member, as Postgres' user. */
export function inMember(instance: string, script: string): Promise<string> {
  const target = ['--namespace', `supa-${instance}`, 'db-0-0', '--container=database'];
  return node.kubectl(['exec', ...target, '--', 'gosu', 'postgres', 'sh', '-ec', script]);
}

/** Returns its URL once it takes logins. */
export async function runInstance(
  name: string,
  database: InstanceSpec['database'],
  backup: InstanceSpec['backup'] = {},
): Promise<string> {
  const spec = { projectName: name, database, backup: { finalBackup: false, suspend: true, ...backup } };
  await client.apply(SupabaseInstance, { metadata: { name }, spec });
  await untilReady(SupabaseInstance, name);
  const url = await urlOf(name);
  await until(async () => (await byHand(url, 'pg_isready --dbname "$URL"')) !== '');
  return url;
}

export async function untilRecoverable(name: string): Promise<void> {
  await until(
    async () => (await client.get(SupabaseInstance, { name })).status?.database?.recoverableFrom !== undefined,
    250,
  );
}

export async function remove(name: string): Promise<void> {
  await client.delete(SupabaseInstance, { name });
  await until(async () => !(await client.find(SupabaseInstance, { name })), 500);
}

/** Returns the size that Postgres gives. */
export async function fill(url: string, units = scale): Promise<string> {
  await byHand(
    url,
    `pgbench --initialize --quiet --init-steps dtGvp --scale ${units} "$URL" && psql "$URL" -c checkpoint`,
  );
  return byHand(url, `psql "$URL" -Atc 'select pg_size_pretty(pg_database_size(current_database()))'`);
}

/** Returns the name of the SupabaseBackup. */
export async function dump(instance: string): Promise<string> {
  const name = `backup-${(made += 1)}`;
  await client.create(SupabaseBackup, { metadata: { name }, spec: { instanceRef: { name: instance } } });
  await untilReady(SupabaseBackup, name);
  return name;
}

/** Times the making and filling of a new instance, which is then checked and deleted. */
export async function timeCopy(rows: number, make: (name: string) => Promise<unknown>): Promise<number> {
  const name = `copy-${(made += 1)}`;
  const seconds = await secondsOf(() => make(name));
  equal(await byHand(await urlOf(name), `psql "$URL" -Atc 'select count(*) from pgbench_accounts'`), String(rows));
  await remove(name);
  return seconds;
}
