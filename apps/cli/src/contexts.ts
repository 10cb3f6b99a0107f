import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { connect } from './local/local-cluster.ts';
import { UserError } from './terminal.ts';

export interface ChosenCluster {
  /** A value for `KUBECONFIG`, under which the current context is the chosen one. */
  kubeconfig: string;
  /** False for the local cluster without a node, whose controllers are processes. */
  hasPods: boolean;
}

/**
 * The named context of the user's kubeconfig, or else the local cluster. The user's current context is never used, so
 * no command reaches a cluster that was not named.
 */
export async function chosenCluster(context: string | undefined): Promise<ChosenCluster> {
  if (context === undefined) {
    const { admin, node } = connect();
    return { kubeconfig: admin.kubeconfig, hasPods: node !== undefined };
  }
  const { stdout: known } = await execa({ lines: true })`kubectl config get-contexts --output=name`;
  if (!known.includes(context)) {
    throw new UserError(`Your kubeconfig has no context "${context}". It has: ${known.join(', ') || 'none'}.`);
  }
  // Of several files, the first that names a current context decides, so no credential has to be copied.
  const folder = mkdtempSync(join(tmpdir(), 'trimtab-context-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, 'config'),
    JSON.stringify({ apiVersion: 'v1', kind: 'Config', 'current-context': context }),
  );
  const usersOwn = process.env.KUBECONFIG || join(homedir(), '.kube', 'config');
  return { kubeconfig: [join(folder, 'config'), usersOwn].join(delimiter), hasPods: true };
}

export async function namespaceOfContext(kubeconfig: string): Promise<string> {
  const kubectl = execa({ env: { KUBECONFIG: kubeconfig } });
  const { stdout } = await kubectl`kubectl config view --minify --output=jsonpath={.contexts[0].context.namespace}`;
  return stdout || 'default';
}
