// A program for inside the cluster's network: `query-forever.ts ADDRESS NAME`. Like a resolver, it asks from a random
// port each time. It prints each different thing that comes back, once.
import { Resolver } from 'node:dns/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const [address = '', name = ''] = process.argv.slice(2);
const outcomes = new Set<string>();
for (const endsAt = Date.now() + 30 * 60_000; Date.now() < endsAt; await sleep(25)) {
  const resolver = new Resolver({ tries: 1, timeout: 30_000, maxTimeout: 30_000 });
  resolver.setServers([address]);
  const outcome = await resolver.resolve4(name).then(String, String);
  if (!outcomes.has(outcome)) console.log(outcome);
  outcomes.add(outcome);
}
