// Has a Node.js process collect its garbage, and prints the bytes that its heap and its buffers still hold. The argument
// is the address of its inspector. This is a program of its own, so that it can be run in a pod's network namespace.
import { once } from 'node:events';
import { eventually } from '@trimtab/test-kit/servers';

interface Answer {
  result: { usedSize: number; backingStorageSize: number };
}

// The process may be frozen for a while, and opens its inspector only once it runs.
const timeoutMs = 60_000;
const signal = AbortSignal.timeout(timeoutMs);
const listing = await eventually(() => fetch(`http://${process.argv[2] ?? ''}/json/list`, { signal }), { timeoutMs });
const [target] = (await listing.json()) as [{ webSocketDebuggerUrl: string }];
const socket = new WebSocket(target.webSocketDebuggerUrl);
await once(socket, 'open', { signal });

/** No domain of the protocol is enabled, so the next message is the answer. */
async function ask(method: string): Promise<Answer> {
  socket.send(JSON.stringify({ id: 1, method }));
  const [{ data }] = (await once(socket, 'message', { signal })) as [{ data: string }];
  return JSON.parse(data) as Answer;
}

await ask('HeapProfiler.collectGarbage');
const { usedSize, backingStorageSize } = (await ask('Runtime.getHeapUsage')).result;
console.log(String(usedSize + backingStorageSize));
socket.close();
