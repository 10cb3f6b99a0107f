import { request as httpsRequest } from 'node:https';
import type { IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { writePrivateFile } from './private-files.ts';

export interface ClusterCredentials {
  /** Such as `https://127.0.0.1:10234`. */
  server: string;
  /** The certificate to trust, as PEM. */
  ca: string;
  token: string;
}

/** An administrator's access to an API server, independent of the client that the controllers use. */
export interface ClusterAdmin extends ClusterCredentials {
  /** Path of the administrator's kubeconfig. */
  kubeconfig: string;
  /** One JSON request; PATCH is a merge patch. A failure throws an error whose `status` is the HTTP status. */
  request: <T = unknown>(method: string, path: string, body?: unknown) => Promise<T>;
  /** Runs kubectl and returns what it printed. */
  kubectl: (args: readonly string[], input?: string) => Promise<string>;
  /** Applies objects, or YAML text, server-side. */
  apply: (...manifests: (object | string)[]) => Promise<void>;
  /** Writes a kubeconfig with the rights of an existing service account, and returns its path. */
  kubeconfigFor: (namespace: string, serviceAccount: string) => Promise<string>;
}

export function writeKubeconfig(path: string, { server, ca, token }: ClusterCredentials): string {
  const name = 'trimtab-local';
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': Buffer.from(ca).toString('base64') } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return writePrivateFile(path, stringify(config, { version: '1.1', lineWidth: 0 }));
}

async function send(credentials: ClusterCredentials, method: string, path: string, body: unknown): Promise<unknown> {
  const { server, ca, token } = credentials;
  const payload = body === undefined ? '' : JSON.stringify(body);
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    'content-length': Buffer.byteLength(payload),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    httpsRequest(server + path, { method, ca, headers, signal: AbortSignal.timeout(60_000) }, resolve)
      .on('error', reject)
      .end(payload);
  });
  const answer = await text(response);
  const status = response.statusCode ?? 0;
  if (status >= 300) throw Object.assign(new Error(`${method} ${path} answered ${status}: ${answer}`), { status });
  return response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
}

/** Writes the kubeconfig. Those of service accounts, and kubectl's cache, go beside it. */
export function clusterAdmin(
  kubeconfig: string,
  credentials: ClusterCredentials,
  kubectlPath = 'kubectl',
): ClusterAdmin {
  const folder = dirname(writeKubeconfig(kubeconfig, credentials));
  const env = { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(folder, 'kubectl-cache') };
  const request = <T>(method: string, path: string, body?: unknown): Promise<T> =>
    send(credentials, method, path, body) as Promise<T>;
  const kubectl = async (args: readonly string[], input = ''): Promise<string> =>
    (await execa(kubectlPath, args, { env, input })).stdout;

  return {
    ...credentials,
    kubeconfig,
    request,
    kubectl,
    async apply(...manifests) {
      const documents = manifests.map((each) => (typeof each === 'string' ? each : JSON.stringify(each)));
      await kubectl(['apply', '--server-side', '--force-conflicts', '-f', '-'], `---\n${documents.join('\n---\n')}`);
    },
    async kubeconfigFor(namespace, serviceAccount) {
      const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`;
      const spec = { expirationSeconds: 365 * 24 * 3600 };
      const { status } = await request<{ status: { token: string } }>('POST', path, { spec });
      const file = join(folder, `${namespace}.${serviceAccount}.kubeconfig`);
      return writeKubeconfig(file, { ...credentials, token: status.token });
    },
  };
}
