import { once } from 'node:events';
import { connect, createServer, type ListenOptions, type NetConnectOpts, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

/** Passes each connection on to `target`, and returns a function that ends them all. */
export async function startRelay(listen: ListenOptions, target: () => NetConnectOpts): Promise<() => void> {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ ...target(), noDelay: true });
    clients.add(client);
    pipeline(client, upstream, client, () => clients.delete(client));
  });
  await once(server.listen(listen), 'listening');
  return () => {
    server.close();
    for (const client of clients) client.destroy();
  };
}
