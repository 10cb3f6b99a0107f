import { join } from 'node:path';
import * as local from '@trimtab/local-cluster';
import { commands, UserError } from '../terminal.ts';
import { running } from './keeper.ts';
import { paths, type Running } from './state.ts';

/** The running local cluster, in either mode. */
export interface LocalCluster {
  admin: local.ClusterAdmin;
  /** Unset where there are only processes. */
  node: local.LocalNode | undefined;
  /** The address is the one that the controllers, and commands under `exec`, use. */
  vault: { address: string; token: string };
  artifacts: local.ArtifactShelf;
}

export const vaultInCluster = 'http://vault.vault.svc:8200';

export function connect(state: Running | undefined = running()): LocalCluster {
  if (state === undefined) throw new UserError(`The local cluster is not running. \`${commands.up}\` starts it.`);
  const token = local.readOrCreate(paths.vaultToken, local.randomToken);
  if (state.mode === 'processes') {
    const admin = local.clusterAdmin(join(paths.processes, 'kubeconfig'), state.credentials);
    const artifacts = { folder: join(paths.processes, 'artifacts'), address: state.artifacts };
    return { admin, node: undefined, vault: { address: state.vault, token }, artifacts };
  }
  const node = local.connectToNode(paths.node);
  return { admin: node, node, vault: { address: vaultInCluster, token }, artifacts: node.artifacts };
}

/** How to run a command in the cluster's network, logged in to Kubernetes and Vault. */
export function inside({ node, vault }: LocalCluster, [program = '', ...args]: readonly string[]): local.Invocation {
  const invocation = node?.inside([program, ...args]) ?? { program, args, env: {} };
  const logins = { KUBECONFIG: paths.kubeconfig, VAULT_ADDR: vault.address, VAULT_TOKEN: vault.token };
  return { ...invocation, env: { KUBECACHEDIR: join(paths.cluster, 'kubectl-cache'), ...invocation.env, ...logins } };
}
