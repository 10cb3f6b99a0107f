// A program for inside the cluster's network: `steady-client.ts ADDRESS NAME...`. It asks for each name in turn, never
// twice for one answer, until its input ends. Then it prints how often each outcome came, as JSON.
import { Resolver } from 'node:dns/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const [address = '', ...names] = process.argv.slice(2);
const counts: Record<string, number> = {};
process.stdin.resume();
do {
  for (const name of names) {
    // A new resolver has a new source port, so the Service picks a pod anew. A slow answer is still an answer.
    const resolver = new Resolver({ tries: 1, timeout: 30_000, maxTimeout: 30_000 });
    resolver.setServers([address]);
    const outcome = `${name} ${await resolver.resolve4(name).then(String, String)}`;
    counts[outcome] = (counts[outcome] ?? 0) + 1;
    await sleep(50);
  }
} while (!process.stdin.readableEnded);
console.log(JSON.stringify(counts));
