import { join } from 'node:path';
import { reservePort } from '@trimtab/local-cluster';
import type { TempFolder } from '@trimtab/test-kit/servers';

/** Writes a kubeconfig for a loopback port where nothing listens, for the parts of an app that need no Kubernetes. */
export async function kubeconfigToNowhere(folder: TempFolder): Promise<string> {
  const config = {
    clusters: [{ name: 'none', cluster: { server: `https://127.0.0.1:${(await reservePort()).port}` } }],
    users: [{ name: 'none', user: {} }],
    contexts: [{ name: 'none', context: { cluster: 'none', user: 'none' } }],
    'current-context': 'none',
  };
  folder.write({ kubeconfig: JSON.stringify(config) });
  return join(folder.path, 'kubeconfig');
}
