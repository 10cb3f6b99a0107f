import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, it } from '@jest/globals';
import { pause } from '@trimtab/reconcile-kit';
import { eventually, reservePort } from '@trimtab/testbed';
import * as fc from 'fast-check';
import { LIMITS, listen } from './listener.ts';
import { uint16s } from './message.ts';

let reserved, listener;
const sockets = [];
const frame = (bytes) => Buffer.concat([uint16s(bytes.length), Buffer.from(bytes)]);
const echo = (packet) => ({ result: 'soa', messages: [Buffer.from(packet)] });
/** No limit is reached by chance, however slow the machine. */
const patient = { ...LIMITS, requestMs: 600_000, replyMs: 600_000, drainMs: 600_000 };

async function serve(handle, limits = {}) {
  reserved = await reservePort();
  listener = await listen('127.0.0.1', [reserved.port], handle, { ...patient, ...limits });
}

async function dial() {
  const socket = connect({ port: reserved.port, host: '127.0.0.1', noDelay: true }).on('error', () => undefined);
  sockets.push(socket);
  await once(socket, 'connect');
  return socket;
}

async function expectHangUp(socket) {
  socket.resume();
  await eventually(() => expect(socket.closed).toBe(true), { intervalMs: 10 });
}

afterEach(async () => {
  for (const socket of sockets.splice(0)) socket.destroy();
  await listener.close();
  reserved.release();
});

it('answers requests in turn, wherever the stream is cut', async () => {
  await serve(echo);
  const requests = fc.array(fc.uint8Array({ maxLength: 40 }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(requests, fc.integer({ min: 1, max: 30 }), async (packets, step) => {
    const stream = Buffer.concat(packets.map(frame));
    const socket = await dial();
    const received = buffer(socket);
    for (let offset = 0; offset < stream.length; offset += step) {
      socket.write(stream.subarray(offset, offset + step));
      await pause(0);
    }
    socket.end();
    expect(await received).toEqual(stream);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

it('hangs up on a request that is too long, without waiting for it', async () => {
  await serve(echo);
  const socket = await dial();
  socket.write(uint16s(LIMITS.requestBytes + 1));
  await expectHangUp(socket);
});

it.each(['malformed', 'unauthenticated'])('hangs up after one %s request', async (result) => {
  await serve((packet) => ({ ...echo(packet), result }));
  const socket = await dial();
  socket.write(Buffer.concat([frame('one'), frame('two')]));
  expect(await buffer(socket)).toEqual(frame('one'));
});

it('hangs up on a request that trickles in', async () => {
  await serve(echo, { requestMs: 200 });
  const socket = await dial();
  socket.write(uint16s(2000));
  const trickle = setInterval(() => socket.write('x'), 50);
  await expectHangUp(socket).finally(() => clearInterval(trickle));
  expect(socket.bytesRead).toBe(0);
});

it('builds little for a peer that does not read, and gives it up', async () => {
  let built = 0;
  let isGivenUp = false;
  function* messages() {
    try {
      for (; built < 100_000; built += 1) yield Buffer.alloc(16_384);
    } finally {
      isGivenUp = true;
    }
  }
  await serve(() => ({ result: 'axfr', messages: messages() }), { replyMs: 300 });
  (await dial()).write(frame('axfr'));
  await eventually(() => expect(isGivenUp).toBe(true));
  expect(built).toBeLessThan(5000);
});

it.each(['connections', 'connectionsPerAddress'])(
  'refuses what is past the limit on %s, until one ends',
  async (limit) => {
    await serve(echo, { [limit]: 2 });
    const [first] = [await dial(), await dial()];
    await expectHangUp(await dial());
    first.end();
    await eventually(async () => expect(await buffer((await dial()).end(frame('hello')))).toEqual(frame('hello')));
  },
);

it('lets an open transfer end when it closes', async () => {
  await serve(() => ({ result: 'axfr', messages: Array(2000).fill(Buffer.alloc(16_382)) }));
  const socket = (await dial()).end(frame('axfr'));
  await once(socket, 'readable');
  const closed = listener.close();
  expect((await buffer(socket)).length).toBe(2000 * 16_384);
  await closed;
  listener = { close: () => closed };
});
