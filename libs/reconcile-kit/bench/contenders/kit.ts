import { pino } from 'pino';
import { deferred, done, kinds, Manager, pause } from '../../src/index.ts';
import { Sample } from '../sample.ts';
import { count, job, untilGo } from './job.ts';

const { namespace, shards, outsideCallMs } = job;
const scaling = shards === undefined ? 'leader' : 'shard';
const manager = new Manager({ name: 'bench', namespace, scaling, log: pino({ level: 'warn' }) });
let holdsBack = shards !== undefined;

const controller = manager.control({
  kind: Sample,
  namespace,
  owns: [kinds.ConfigMap],
  async reconcile({ metadata, spec }, run) {
    if (holdsBack) return deferred();
    if (outsideCallMs !== undefined) await pause(outsideCallMs, run.signal);
    await run.apply(kinds.ConfigMap, { metadata: { name: metadata.name }, data: spec });
    return done();
  },
  onStatusWritten: () => count(),
});

if (shards === undefined) {
  await untilGo();
  manager.start();
} else {
  // Shards are timed from when their shares are even.
  manager.start();
  while (manager.share !== 1 / shards) await pause(100);
  await untilGo();
  holdsBack = false;
  for (const { metadata } of controller.informer.list()) controller.wake(metadata);
}
