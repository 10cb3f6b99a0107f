import { join } from 'node:path';
import { makePrivateFolder, whileLocked } from '@trimtab/local-cluster';
import { chosenCluster, namespaceOfContext } from './contexts.ts';
import { handOver } from './hand-over.ts';
import { bundleUnlessCurrent } from './local/bundles.ts';
import { paths } from './local/state.ts';
import { announce } from './terminal.ts';

/** Every setting that decides who gets in is given here, so that none is taken from the user's shell. */
export async function consoleSettings(kubeconfig: string, port = 0): Promise<Record<string, string>> {
  const unset = { KUBERNETES_URL: '', KUBERNETES_CA_FILE: '', PUBLIC_URL: '', OIDC_ISSUER: '', TOKEN_LOGIN: '' };
  const NAMESPACES = await namespaceOfContext(kubeconfig);
  return { ...unset, KUBECONFIG: kubeconfig, HOST: '127.0.0.1', PORT: String(port), NAMESPACES, LOG_LEVEL: 'warn' };
}

export async function serveConsole({ context, port }: { context?: string; port?: number }): Promise<void> {
  const { kubeconfig } = await chosenCluster(context);
  const slow = setTimeout(announce, 1000, 'Building the console');
  const cache = makePrivateFolder(paths.bundleCache);
  const bundle = await whileLocked(cache, () => bundleUnlessCurrent('console', cache)).finally(() =>
    clearTimeout(slow),
  );
  const env = await consoleSettings(kubeconfig, port);
  await handOver({ program: process.execPath, args: [join(bundle, 'main.js')], env });
}
