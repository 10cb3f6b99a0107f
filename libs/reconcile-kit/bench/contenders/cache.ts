// Counts the bytes of heap that a synced cache holds.
import { pino } from 'pino';
import { Informer, KubeClient } from '../../src/index.ts';
import { Sample } from '../sample.ts';
import { heapInUse } from './heap.ts';
import { count, job, untilGo } from './job.ts';

const client = KubeClient.connect({ name: 'bench' });
const informer = new Informer(client, Sample, pino(), { namespace: job.namespace });

// The first call loads code and opens a connection, which are not the cache's.
await client.list(Sample, { namespace: 'default' });
await untilGo();
const before = heapInUse();
void informer.run(new AbortController().signal);
await informer.whenSynced();
count(heapInUse() - before);
