// The node that all parts of the upgrade test share, and their ways to reach it.
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { chartNamespace } from '@trimtab/local-cluster';
import { findCondition, isReady } from '@trimtab/reconcile-kit';
import { eventually, startNode, startServerProcess, tempFolder, type TestNode } from '@trimtab/testbed';

export const scratch = tempFolder('upgrade');
export let node: TestNode;
const servers: { stop: () => Promise<void> }[] = [];

export async function startCluster(images) {
  node = await startNode({ images });
}

export async function stopCluster() {
  await Promise.all([node, ...servers].map((server) => server?.stop()));
  scratch.remove();
}

/** Starts a server that pods reach at the node's address. It costs less than a pod, which needs an image and probes. */
export async function startBesideNode(command: string[], ready, env = {}) {
  const invocation = node.inside(command);
  const place = { cwd: scratch.path, log: join(scratch.path, `${command[0]}.log`) };
  servers.push(await startServerProcess({ ...invocation, ...place, env: { ...invocation.env, ...env }, ready }));
}

export const patiently = <T>(attempt: () => T | Promise<T>) =>
  eventually(attempt, { timeoutMs: 400_000, intervalMs: 1000 });

export const get = (path: string) => node.request('GET', path);
export const list = async (path: string) => (await get(path)).items;
export const patch = (path: string, changes: object) => node.request('PATCH', path, changes);

export function expectReady(object) {
  const { name } = object.metadata;
  const { reason, message } = findCondition(object, 'Ready') ?? {};
  expect({ name, ready: isReady(object), reason, message }).toEqual({ name, ready: true, reason, message });
  return object;
}

export const untilReady = (path: string) => patiently(async () => expectReady(await get(path)));

export const namespaceNamed = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const secret = (namespace: string, name: string, stringData: object) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace, name },
  stringData,
});

export const secretValue = async (namespace: string, name: string, key: string) =>
  atob((await get(`/api/v1/namespaces/${namespace}/secrets/${name}`)).data[key]);

/** Calls a route, such as `GET /healthz`, on the port `api` of a controller's Service. */
export async function callController(controller: string, route: string, { token = '', body }: Record<string, unknown>) {
  const [method, path] = route.split(' ');
  const { spec } = await get(`/api/v1/namespaces/${chartNamespace}/services/trimtab-${controller}`);
  const relay = await node.forward(spec.clusterIP, spec.ports.find(({ name }) => name === 'api').port);
  try {
    const response = await fetch(`http://127.0.0.1:${relay.port}${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, connection: 'close' },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  } finally {
    relay.stop();
  }
}

/** What a reader of a failure would ask the cluster first. */
export async function describeCluster() {
  const commands = [
    'get pods --all-namespaces',
    'events --all-namespaces --types=Warning',
    `logs --namespace=${chartNamespace} --selector=app.kubernetes.io/part-of=trimtab --prefix --tail=15`,
  ];
  return (await Promise.all(commands.map((command) => node.kubectl(command.split(' ')).catch(String)))).join('\n');
}
