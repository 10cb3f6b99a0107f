import { randomInt } from 'node:crypto';
import { createServer, type Server } from 'node:net';

// Both ranges lie below the ephemeral ports, so that no outgoing connection takes a stopped server's port.
const firstPort = 10_000;
const rangeSize = 10_000;
const attempts = 200;

export interface ReservedPort {
  port: number;
  release: () => void;
}

function tryListen(port: number): Promise<Server | undefined> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.once('error', () => resolve(undefined));
    server.listen({ port, host: '127.0.0.1', exclusive: true }, () => resolve(server));
  });
}

/**
 * A free loopback port, which no other caller in any process gets until it is released or this process ends.
 * The lock is a listener on a twin port, so a server can stop and come back on its own.
 */
export async function reservePort(): Promise<ReservedPort> {
  for (let attempt = 0; attempt < attempts; attempt++) {
    // Even numbers only: Vault also takes the port after its own.
    const port = firstPort + 2 * randomInt(rangeSize / 2);
    const lock = await tryListen(port + rangeSize);
    if (lock === undefined) continue;
    const probe = await tryListen(port);
    if (probe !== undefined) {
      await new Promise((resolve) => probe.close(resolve));
      return { port, release: () => void lock.close() };
    }
    lock.close();
  }
  throw new Error(`Found no free loopback port in ${attempts} attempts.`);
}

/** Starts a server on a reserved port, and again on another if a program that knows no locks took it first. */
export async function onFreePort<T>(start: (reserved: ReservedPort) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const reserved = await reservePort();
    try {
      return await start(reserved);
    } catch (error) {
      reserved.release();
      if (attempt === 5 || !/address already in use|EADDRINUSE/i.test(String(error))) throw error;
    }
  }
}
