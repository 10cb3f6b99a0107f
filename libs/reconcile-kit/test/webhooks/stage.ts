import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { expect } from '@jest/globals';
import { eventually, reservePort, startReplica } from '@trimtab/testbed';
import { KubeClient, kinds, Manager, objectPath } from '../../src/index.ts';
import { Webhooks } from '../../src/webhooks.ts';

/** Stands in for a Service's endpoints: each connection goes to the next replica that accepts it. */
async function startBalancer(ports) {
  const sockets = new Set();
  let turn = 0;
  const server = createServer({ noDelay: true }, async (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    const first = (turn += 1) % ports.length;
    for (const port of [...ports.slice(first), ...ports.slice(0, first)]) {
      const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
      if (await once(upstream, 'connect').catch(() => false)) return void pipeline(socket, upstream, socket, () => {});
    }
    socket.destroy();
  });
  const { port, release } = await reservePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  async function stop() {
    for (const socket of sockets) socket.destroy();
    await once(server.close(), 'close');
    release();
  }
  const closeConnections = () => Promise.all([...sockets].map((socket) => once(socket.end(), 'close').catch(() => {})));
  return { port, stop, closeConnections };
}

/** A namespace with an operator's replicas behind one address. `register(webhooks, manager)` sets each up. */
export async function startStage(cluster, namespace, { viaService = false, options = {} } = {}) {
  const client = KubeClient.connect({ name: 'test', kubeconfig: cluster.kubeconfig });
  await client.create(kinds.Namespace, { metadata: { name: namespace } });
  const reserved = [];
  const ports = [];
  const replicas = [];
  const balancer = await startBalancer(ports);
  const address = viaService
    ? { service: { name: 'hooks', port: balancer.port } }
    : { url: `https://127.0.0.1:${balancer.port}` };
  if (viaService) {
    // With no node there are no endpoints. The API server still asks for the Service's own name in the certificate.
    const spec = { type: 'ExternalName', externalName: 'localhost' };
    await client.create(kinds.Service, { metadata: { name: 'hooks', namespace }, spec });
  }

  async function nextPort() {
    reserved.push(await reservePort());
    ports.push(reserved.at(-1).port);
    return ports.at(-1);
  }

  async function add(
    register,
    {
      installs = true,
      kubeconfig = cluster.kubeconfig,
      port = undefined,
      prepare = undefined,
      scaling = undefined,
    } = {},
  ) {
    port ??= await nextPort();
    const createManager = async (given) => {
      const manager = new Manager({ name: 'backups', ...given });
      const webhooks = new Webhooks(manager, { ...address, ...options, host: '127.0.0.1', port });
      await register(webhooks, manager);
      if (installs) await webhooks.install(client);
      return manager;
    };
    const replica = await startReplica(createManager, {
      kubeconfig,
      namespace,
      replica: `replica-${replicas.length}`,
      prepare,
      scaling,
    });
    replicas.push(replica);
    return { ...replica, port };
  }

  return {
    client,
    address,
    nextPort,
    /** For when no call is under way. It resolves once the API server has closed its ends too. */
    closeConnections: balancer.closeConnections,
    add,
    ref: (name) => ({ name, namespace }),
    /** A server-side apply that does not force. */
    apply: (manager, kind, name, spec) =>
      client.json({
        method: 'PATCH',
        path: `${objectPath(kind, { name, namespace })}?fieldManager=${manager}`,
        contentType: 'application/apply-patch+yaml',
        body: { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name }, spec },
      }),
    /** The API server takes up a webhook a moment after it is stored. */
    untilRefused: (kind, manifest, message) =>
      eventually(() => {
        const path = `${objectPath(kind, { name: 'probe', namespace })}?fieldManager=probe&dryRun=All`;
        const body = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name: 'probe' }, ...manifest };
        const call = client.json({ method: 'PATCH', path, contentType: 'application/apply-patch+yaml', body });
        return expect(call).rejects.toThrow(message);
      }),
    async stop() {
      await Promise.all(replicas.map((replica) => replica.stop()));
      await Promise.all([balancer.stop(), client.close()]);
      for (const { release } of reserved) release();
    },
  };
}
