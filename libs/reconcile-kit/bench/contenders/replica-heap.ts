// Counts the bytes of heap that a replica has gained once its share has converged: its caches, and all else.
import { pino } from 'pino';
import { done, isReady, kinds, Manager, pause } from '../../src/index.ts';
import { Sample } from '../sample.ts';
import { heapInUse } from './heap.ts';
import { count, job, untilGo } from './job.ts';

const { namespace, shards = 1 } = job;
const shardCache = shards > 1;
const manager = new Manager({ name: `bench-${shards}`, namespace, scaling: 'shard', log: pino({ level: 'warn' }) });
let runs = 0;

const { informer } = manager.control({
  kind: Sample,
  namespace,
  owns: [kinds.ConfigMap],
  shardCache,
  async reconcile({ metadata, spec }, run) {
    await run.apply(kinds.ConfigMap, { metadata: { name: metadata.name }, data: spec });
    runs += 1;
    return done();
  },
});

function hasConverged(): boolean {
  return manager.share === 1 / shards && runs >= informer.list().length && informer.list().every(isReady);
}

await untilGo();
const before = heapInUse();
manager.start();
// A share that was just handed over leaves the cache with the next list.
do {
  await pause(500);
  if (hasConverged()) await informer.refresh();
} while (!hasConverged());
count(heapInUse() - before);
