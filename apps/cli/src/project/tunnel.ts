import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { kindOf, podNameOf, primaryOf, type Project } from '@trimtab/console-core';
import { kinds, messageOf } from '@trimtab/reconcile-kit';
import { forward, type Forward } from '../port-forward.ts';
import { announce, UserError } from '../terminal.ts';
import type { Target } from './target.ts';

/**
 * Serves a project's primary on a loopback port until the signal, and returns that port. kubectl's own forward stays with
 * one pod and ends with it. So each new connection looks the primary up, and gets a forward to that one.
 */
export async function tunnel(
  target: Target & { project: Project },
  port: number,
  signal: AbortSignal,
): Promise<number> {
  const { client, kubeconfig, project } = target;
  const forwards = new Map<string, Promise<Forward>>();

  async function portOfPrimary(): Promise<number> {
    const current = (await client.get(kindOf(project), project.metadata)) as Project;
    const primary = primaryOf(current);
    if (!primary || primary.state === 'Stopped')
      throw new UserError(
        `${project.metadata.name} runs no database now. It is ${current.status?.phase ?? 'Pending'}.`,
      );
    const name = podNameOf(primary);
    const { namespace, uid } = (await client.get(kinds.Pod, { namespace: current.status?.namespace, name })).metadata;
    // By its uid, since kubectl notices that a pod was replaced only when a connection fails.
    let started = forwards.get(uid);
    if (!started) {
      const pod = { kind: 'pod', namespace, name, port: 5432 } as const;
      // Ctrl-C in psql only cancels a query, but the terminal sends it to the whole group of processes.
      started = forward(kubeconfig, pod, signal, { detached: true });
      forwards.set(uid, started);
      const forget = (): boolean => forwards.delete(uid);
      started.then(({ ended }) => ended).then(forget, forget);
    }
    return Number((await started).address.split(':')[1]);
  }

  async function relay(incoming: Socket): Promise<void> {
    const outgoing = connect({ host: '127.0.0.1', port: await portOfPrimary(), noDelay: true, signal });
    outgoing.on('error', () => incoming.destroy());
    incoming.on('close', () => outgoing.destroy());
    incoming.pipe(outgoing).pipe(incoming);
  }

  // Now, so that a missing right shows at once, and not as a connection that is reset.
  await portOfPrimary();
  const server = createServer({ noDelay: true }, (incoming) => {
    incoming.on('error', () => incoming.destroy());
    relay(incoming).catch((error: unknown) => {
      announce(messageOf(error));
      incoming.destroy();
    });
  });
  await once(server.listen({ host: '127.0.0.1', port, signal }), 'listening').catch((error: unknown) => {
    throw new UserError(`Cannot listen on the port ${port}: ${messageOf(error)}`);
  });
  return (server.address() as AddressInfo).port;
}
