import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { makePrivateFolder, workspace, type ClusterCredentials } from '@trimtab/local-cluster';
import { execa } from 'execa';
import { announce } from '../terminal.ts';

const home = resolve(process.env.TRIMTAB_STATE_DIR ?? join(workspace, '.local'));
const cluster = join(home, 'cluster');

/** Where the local cluster keeps things. `down` removes `cluster` and `kubeconfig`. */
export const paths = {
  home,
  cluster,
  kubeconfig: join(home, 'kubeconfig'),
  node: join(cluster, 'node'),
  processes: join(cluster, 'processes'),
  keeperPid: join(cluster, 'keeper.pid'),
  keeperLog: join(cluster, 'keeper.log'),
  running: join(cluster, 'running.json'),
  vaultToken: join(cluster, 'vault.token'),
  imageCache: join(workspace, '.local', 'cache', 'images'),
};

/** What the keeper writes once its servers are up. */
export type Running =
  | { mode: 'node' }
  | { mode: 'processes'; lacks: string; credentials: ClusterCredentials; vault: string; artifacts: string };

/** Runs `work` while no other command starts or stops this cluster. The kernel frees the lock after any end. */
export async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  const holder = execa('flock', [makePrivateFolder(home), 'sh', '-c', 'echo; read -r _ || true'], { reject: false });
  const slow = setTimeout(announce, 2000, 'Waiting for another command that is starting or stopping the cluster');
  const failure = await Promise.race([once(holder.stdout, 'data').then(() => undefined), holder]);
  clearTimeout(slow);
  if (failure !== undefined) throw new Error(`Cannot lock ${home}: ${failure.message ?? ''}`);
  try {
    return await work();
  } finally {
    holder.stdin.end();
    await holder;
  }
}
