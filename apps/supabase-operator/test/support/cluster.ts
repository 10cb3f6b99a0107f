import { join } from 'node:path';
import { toCrd } from '@trimtab/reconcile-kit';
import { eventually, images, startApp, startNode, workspaceRoot, type ImageRecipe } from '@trimtab/testbed';
import { resources } from '../../src/api/index.ts';
import { app } from '../../src/app.ts';
import { fleetOn, operatorEnv } from './fleet.ts';

/** The same programs under a later tag. */
export const newerPostgres = 'supabase/postgres:17.7.1.001';

const thriftySettings = 'fsync = off\nshared_buffers = 16MB\nscram_iterations = 16\n';

/** For tests that kill processes and never the machine, so that no write has to wait for the disk. */
export const thriftyPostgres: ImageRecipe = {
  ...images.postgresImage,
  names: [...images.postgresImage.names, newerPostgres],
  layers: [...images.postgresImage.layers, { files: { '/etc/postgresql-custom/conf.d/tests.conf': thriftySettings } }],
  env: { ...images.postgresImage.env, POSTGRES_INITDB_ARGS: '--no-sync' },
};

/** The part of the chart that members need, wherever the operator runs. */
const memberRights = join(workspaceRoot, 'charts/trimtab/charts/supabase-operator/templates/database-members.yaml');

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** A one-node cluster with the operator, which runs in this process. */
export async function startCluster(options: {
  images?: ImageRecipe[];
  ingress?: boolean;
  ipFamilies?: NonNullable<Parameters<typeof startNode>[0]>['ipFamilies'];
  env?: Record<string, string>;
}) {
  const node = await startNode({
    ...options,
    images: [
      { ...images.postgresImage, names: [...images.postgresImage.names, newerPostgres] },
      images.databaseToolsImage,
      images.nginxImage,
      images.busyboxImage,
      ...(options.images ?? []),
    ],
    crds: resources.map(toCrd),
  });
  await node.kubectl(['apply', '--filename', memberRights]);
  const env = { ...operatorEnv, DEFAULT_INGRESS_CLASS: 'traefik', INGRESS_TLS: 'false', ...options.env };
  const startOperator = () => startApp(app, { kubeconfig: node.kubeconfig, env });
  let operator = await startOperator();
  let lastKill = Promise.resolve();
  const fleet = fleetOn(node, { hasNode: true });
  const psql = (url: string, sql: string) =>
    node.exec(['psql', url, '-XqAt', '-v', 'ON_ERROR_STOP=1'], { input: sql, env: { PGCONNECT_TIMEOUT: '10' } });
  return {
    ...fleet,
    node,
    psql,
    operator: () => operator,
    /** Runs SQL in a project's database, over its Service and with the password in its Secret. */
    sql: async (project: string, sql: string, role = 'postgres') =>
      psql((await fleet.keys(project))['database-url']!.replace(/\/\/\w+:/, `//${role}:`), sql),
    /** Tests that run side by side share the operator, so their kills take turns. */
    killOperator: (meanwhile?: () => Promise<unknown>) =>
      (lastKill = lastKill.then(async () => {
        await operator.crash();
        await meanwhile?.();
        await eventually(() => node.request('DELETE', '/apis/coordination.k8s.io/v1/namespaces/default/leases'));
        operator = await startOperator();
      })),
    stop: () => lastKill.then(() => operator.stop()).then(() => fleet.stop()),
  };
}
