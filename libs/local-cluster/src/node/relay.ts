// A Unix socket is the one way between the host's network and the node's, so the host needs no route or interface.
import { once } from 'node:events';
import { connect, createServer, type ListenOptions, type Socket } from 'node:net';
import { pipeline } from 'node:stream';

interface Address {
  host: string;
  port: number;
}

/** Passes each connection on to one that `open` makes, and returns a function that ends them all. */
export async function startRelay(listen: ListenOptions, open: () => Socket): Promise<() => void> {
  const clients = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    pipeline(client, open(), client, () => clients.delete(client));
  });
  await once(server.listen(listen), 'listening');
  return () => {
    server.close();
    for (const client of clients) client.destroy();
  };
}

/** Connects to an address in the network of the dialer that listens at `path`. */
export function dial(path: string, address: Address): Socket {
  const socket = connect(path);
  socket.write(`${JSON.stringify(address)}\n`);
  return socket;
}

export async function startDialer(path: string): Promise<void> {
  const server = createServer((client) => {
    client.on('error', () => client.destroy());
    // The line is a single short write, so it arrives whole.
    client.once('data', (chunk: Buffer) => {
      const end = chunk.indexOf('\n');
      const upstream = connect({ ...(JSON.parse(chunk.toString('utf8', 0, end)) as Address), noDelay: true });
      upstream.write(chunk.subarray(end + 1));
      pipeline(client, upstream, client, () => {});
    });
  });
  await once(server.listen(path), 'listening');
}
