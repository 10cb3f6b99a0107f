import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, isIPv6, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { uint16s } from './message.ts';
import type { Response, Transport } from './responder.ts';

export interface Limits {
  readonly connections: number;
  /** Above BIND's `transfers-in`, with room for several pods behind one address. */
  readonly connectionsPerAddress: number;
  readonly requestBytes: number;
  /** For a whole request to arrive, however it trickles in. */
  readonly requestMs: number;
  /** For a whole reply to be read. */
  readonly replyMs: number;
  /** For open transfers to end at shutdown. */
  readonly drainMs: number;
}

export const LIMITS: Limits = {
  connections: 1024,
  connectionsPerAddress: 256,
  requestBytes: 32_768,
  requestMs: 10_000,
  replyMs: 120_000,
  drainMs: 3_000,
};

export type Handler = (packet: Buffer, transport: Transport) => Response;

export interface Listener {
  /** Stops listening, and lets open transfers end. */
  close(): Promise<void>;
}

/** Serves one connection's requests in turn, until it ends, fails, is too slow or sends what is not wanted. */
async function converse(socket: Socket, handle: Handler, limits: Limits): Promise<void> {
  let deadline = setTimeout(() => socket.destroy(), limits.requestMs);
  const allow = (ms: number): void => {
    clearTimeout(deadline);
    deadline = setTimeout(() => socket.destroy(), ms);
  };
  socket.once('close', () => clearTimeout(deadline));

  async function* replies(): AsyncGenerator<Buffer> {
    let buffered = Buffer.alloc(0);
    for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
      buffered = Buffer.concat([buffered, chunk as Buffer]);
      while (buffered.length >= 2) {
        const length = buffered.readUInt16BE(0);
        if (length > limits.requestBytes) return;
        if (buffered.length < 2 + length) break;
        const { result, messages, later } = handle(buffered.subarray(2, 2 + length), 'tcp');
        buffered = buffered.subarray(2 + length);
        const isStranger = result === 'malformed' || result === 'unauthenticated';
        if (!isStranger) allow(limits.replyMs);
        for (const message of later ? [await later] : messages) yield Buffer.concat([uint16s(message.length), message]);
        if (isStranger || socket.destroyed) return;
        allow(limits.requestMs);
      }
    }
  }

  // A broken connection is the peer's to retry.
  await pipeline(replies(), socket).catch(() => undefined);
  socket.destroy();
}

async function listenTcp(host: string, port: number, handle: Handler, limits: Limits): Promise<Listener> {
  const open = new Map<Socket, string | undefined>();
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    const address = socket.remoteAddress;
    if ([...open.values()].filter((each) => each === address).length >= limits.connectionsPerAddress) {
      socket.destroy();
      return;
    }
    open.set(socket, address);
    socket.once('close', () => open.delete(socket));
    void converse(socket, handle, limits);
  });
  server.maxConnections = limits.connections;
  await once(server.listen(port, host), 'listening');
  // From here on an error is a failed accept, which costs that one connection.
  server.on('error', () => undefined);
  return {
    async close() {
      const cutOff = setTimeout(() => open.forEach((_, socket) => socket.destroy()), limits.drainMs);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
    },
  };
}

async function listenUdp(host: string, port: number, handle: Handler, limits: Limits): Promise<Listener> {
  // A new pod asks for the SOA of all its zones at once, and waits many seconds to repeat a question that was dropped.
  const socket = createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: 4 * 1024 * 1024 });
  socket.on('message', (packet, peer) => {
    if (packet.length > limits.requestBytes || peer.port === 0) return;
    const { messages, later } = handle(packet, 'udp');
    const send = (message: Buffer): void => socket.send(message, peer.port, peer.address);
    for (const message of messages) send(message);
    // It throws if the socket has closed meanwhile, and the peer then asks again.
    later?.then(send).catch(() => undefined);
  });
  const close = (): Promise<void> => new Promise((resolve) => socket.close(resolve));
  try {
    await once(socket.bind(port, host), 'listening');
  } catch (error) {
    await close();
    throw error;
  }
  // From here on an error is one lost datagram, and the peer asks again.
  socket.on('error', () => undefined);
  return { close };
}

/** Listens on UDP and TCP at every port, or at none. */
export async function listen(
  host: string,
  ports: readonly number[],
  handle: Handler,
  limits: Limits = LIMITS,
): Promise<Listener> {
  const listeners: Listener[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(listeners.map((listener) => listener.close()));
  };
  try {
    for (const port of ports) {
      // TCP first: BIND shuns a primary for ten minutes if it answers over UDP and then refuses to connect.
      listeners.push(await listenTcp(host, port, handle, limits));
      listeners.push(await listenUdp(host, port, handle, limits));
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { close };
}
