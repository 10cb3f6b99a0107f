import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, it } from '@jest/globals';
import { eventually, reservePort, tempFolder } from '@trimtab/testbed';
import { dial, startDialer, startRelay } from '../src/node/relay.ts';

const host = '127.0.0.1';
const stops = [];
afterEach(() => stops.splice(0).forEach((stop) => stop()));

/** Connects through a relay and a dialer, as the host does to a node. */
async function connectTo(serve) {
  const server = createServer({ allowHalfOpen: true }, (socket) => serve(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  const folder = tempFolder('relay');
  const path = join(folder.path, 'dial');
  const { port, release } = await reservePort();
  const dialer = await startDialer(path);
  const stopRelay = await startRelay({ host, port }, () => dial(path, { host, port: server.address().port }));
  stops.push(
    stopRelay,
    () => dialer.close(),
    () => server.close(),
    release,
    folder.remove,
  );
  return connect({ host, port });
}

it('delivers all that a server said before it hung up, to a client that talks on', async () => {
  const size = 32 * 2 ** 20;
  const client = await connectTo((socket) => socket.resume().end(Buffer.alloc(size)));
  client.on('readable', () => client.writable && client.write('ping'));
  expect(await buffer(client).then(({ length }) => length)).toBe(size);
});

it('hangs up on a server that talks on after its client has gone', async () => {
  let isClosed = false;
  const client = await connectTo((socket) => {
    const talking = setInterval(() => socket.write('event'), 10);
    socket.on('close', () => (clearInterval(talking), (isClosed = true)));
  });
  await once(client, 'data');
  client.destroy();
  await eventually(() => expect(isClosed).toBe(true));
});
