// A Unix socket is the one way between the host's network and the node's, so the host needs no route or interface.
import { once } from 'node:events';
import { connect, createServer, type ListenOptions, type Server, type Socket } from 'node:net';

interface Address {
  host: string;
  port: number;
}

/**
 * A client may still talk after the server has hung up, as kubectl does with its pings. It is then heard out, because
 * closing on it would fail a write, and a socket that fails drops what it has not yet read or sent. That can
 * still befall a client that writes twice while it is too slow to read what a closed server has left.
 */
function splice(client: Socket, upstream: Socket): void {
  client.pipe(upstream).pipe(client);
  upstream.on('error', () => {}).on('close', () => client.unpipe().resume().end());
  client.on('error', () => {}).on('close', () => upstream.unpipe().resume().destroySoon());
}

/** Passes each connection on to one that `open` makes, and returns a function that ends them all. */
export async function startRelay(listen: ListenOptions, open: () => Socket): Promise<() => void> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = open();
    for (const socket of [client, upstream]) sockets.add(socket.on('close', () => sockets.delete(socket)));
    splice(client, upstream);
  });
  await once(server.listen(listen), 'listening');
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

/** Connects to an address in the network of the dialer that listens at `path`. */
export function dial(path: string, address: Address): Socket {
  const socket = connect(path);
  socket.write(`${JSON.stringify(address)}\n`);
  return socket;
}

export async function startDialer(path: string): Promise<Server> {
  const server = createServer((client) => {
    client.on('error', () => client.destroy());
    // The line is a single short write, so it arrives whole.
    client.once('data', (chunk: Buffer) => {
      const end = chunk.indexOf('\n');
      const upstream = connect({ ...(JSON.parse(chunk.toString('utf8', 0, end)) as Address), noDelay: true });
      upstream.write(chunk.subarray(end + 1));
      splice(client, upstream);
    });
  });
  await once(server.listen(path), 'listening');
  return server;
}
