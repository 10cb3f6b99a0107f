import { get, type IncomingMessage } from 'node:http';
import { kinds, objectPath, type KubeClient } from '@trimtab/reconcile-kit';
import type { Pod } from '../stack/objects.ts';

export interface PodRequest {
  port: number;
  /** With its query. */
  path: string;
  /** The API server's proxy drops `Authorization`, and its audit log has the query. */
  headers?: Record<string, string>;
  /** Default 10 seconds. */
  timeoutMs?: number;
  /** Default 1 MiB. */
  maxBytes?: number;
}

async function getDirectly({ metadata, status }: Pod, request: Required<PodRequest>): Promise<string> {
  const { port, path, headers, timeoutMs, maxBytes } = request;
  if (!status?.podIP) throw new Error(`the pod ${metadata.name} has no address`);
  // With no agent, the request passes by any proxy that is set for the internet.
  const options = { host: status.podIP, port, path, headers, agent: false, signal: AbortSignal.timeout(timeoutMs) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => get(options, resolve).on('error', reject));
  let body = '';
  for await (const text of response.setEncoding('utf8')) {
    body += text as string;
    if (body.length > maxBytes) throw new Error(`the pod ${metadata.name} answered with more than ${maxBytes} bytes`);
  }
  if (response.statusCode === 200) return body;
  throw new Error(`the pod ${metadata.name} answered ${response.statusCode}: ${body.slice(0, 200)}`);
}

/**
 * Asks a program in a pod, and throws unless it succeeds. A project's superuser controls the answer, so parse it as
 * untrusted. An operator that runs outside the cluster cannot reach a pod's address, and asks through the API server.
 */
export function getFromPod(client: KubeClient, pod: Pod, request: PodRequest): Promise<string> {
  const { port, path, headers = {}, timeoutMs = 10_000, maxBytes = 2 ** 20 } = request;
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST, POD_NAME } = process.env;
  if (KUBERNETES_SERVICE_HOST && POD_NAME && !KUBECONFIG)
    return getDirectly(pod, { port, path, headers, timeoutMs, maxBytes });
  const proxy = `${objectPath(kinds.Pod, pod.metadata)}:${port}/proxy`;
  return client.with({ timeoutMs }).text({ method: 'GET', path: proxy + path, headers });
}
