// The one-node cluster and the operator that the parts of the suite `database` share.
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { KubeClient, toCrd } from '@trimtab/reconcile-kit';
import { images, startNode, workspaceRoot } from '@trimtab/testbed';
import { benchOptions, Report, secondsOf } from '@trimtab/testbed/bench';
import { resources } from '../src/api/index.ts';
import { SupabaseBackup } from '../src/api/supabase-backup.ts';
import { databaseOnly, instancesOn, scaleFor } from './instances.ts';
import { startOperator } from './operator-process.ts';

const options = benchOptions(['backups', 'recovery', 'throughput', 'failover']);
export const { small, runs, wants } = options;
export const scale = scaleFor(options.size ?? (small ? 15 : 1020));
export const laterImages = Array.from({ length: runs }, (_, index) => `supabase/postgres:17.${7 + index}.1.001`);

const postgres = { ...images.postgresImage, names: [...images.postgresImage.names, ...laterImages] };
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

const { untilReady, urlOf, ...instances } = instancesOn(node, client, scale);
export const { byHand, inMember, runInstance, untilRecoverable, remove, fill } = instances;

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
