import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { makePrivateFolder, whileLocked, workspace, type ClusterCredentials } from '@trimtab/local-cluster';
import { announce, UserError } from '../terminal.ts';

const home = resolve(process.env.TRIMTAB_STATE_DIR || join(workspace, '.local'));
const cluster = join(home, 'cluster');

/** Where the local cluster keeps things. `down` removes `cluster` and `kubeconfig`. */
export const paths = {
  home,
  cluster,
  kubeconfig: join(home, 'kubeconfig'),
  node: join(cluster, 'node'),
  processes: join(cluster, 'processes'),
  bundles: join(cluster, 'bundles'),
  upLog: join(cluster, 'up.log'),
  keeperPid: join(cluster, 'keeper.pid'),
  running: join(cluster, 'running.json'),
  vaultToken: join(cluster, 'vault.token'),
  /** Not of one cluster, since `trimtab console` serves any. */
  bundleCache: join(workspace, '.local', 'cache', 'bundles'),
  imageCache: join(workspace, '.local', 'cache', 'images'),
};

const mark = 'made-by-trimtab';

/** The state folder is the user's choice, and may hold a `cluster` or a `kubeconfig` of their own. */
export function refuseStrangersFiles(): void {
  const refuse = (path: string): never => {
    throw new UserError(`${path} was not made by Trimtab. Move it, or set TRIMTAB_STATE_DIR to another folder.`);
  };
  const entries = existsSync(cluster) ? readdirSync(cluster) : [];
  if (entries.length > 0 && !entries.includes(mark)) refuse(cluster);
  if (existsSync(paths.kubeconfig) && !entries.includes(mark)) refuse(paths.kubeconfig);
}

export function createState(): void {
  writeFileSync(join(makePrivateFolder(cluster), mark), '');
}

/** The mark goes last, so that an interrupted removal can be repeated. */
export function removeState(): void {
  const others = readdirSync(cluster).filter((name) => name !== mark);
  for (const path of [paths.kubeconfig, ...others.map((name) => join(cluster, name)), cluster]) {
    rmSync(path, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** What the keeper writes once its servers are up. */
export type Running =
  | { mode: 'node' }
  | { mode: 'processes'; lacks: string; credentials: ClusterCredentials; vault: string; artifacts: string };

/** Runs `work` while no other command starts or stops this cluster. */
export function exclusively<T>(work: () => Promise<T>): Promise<T> {
  const slow = setTimeout(announce, 2000, 'Waiting for another command that is starting or stopping the cluster');
  return whileLocked(home, () => {
    clearTimeout(slow);
    return work();
  });
}
