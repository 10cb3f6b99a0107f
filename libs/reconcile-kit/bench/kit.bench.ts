// The method and the figures are in docs/benchmarks.md.
import { benchOptions, interleave, Report } from '@trimtab/testbed/bench';
import { Arena } from './arena.ts';
import { Contender } from './contender.ts';
import { idleMemory } from './idle-apps.ts';
import { publishingRates } from './root-ca.ts';
import { Sample } from './sample.ts';

const { small, runs, wants } = benchOptions(
  ['rate', 'publisher', 'share'],
  ['peers', 'shards', 'growth', 'heap', 'idle'],
);
const sized = (objects: number): number => (small ? objects / 20 : objects);
const report = new Report();

function rateOn(arena: Arena, contender: string): () => Promise<number> {
  const objects = sized(2000);
  return async () => objects / (await arena.trial(contender, objects));
}

async function rate(arena: Arena): Promise<void> {
  const { kit, bare } = await interleave({ kit: rateOn(arena, 'kit'), bare: rateOn(arena, 'bare-loop') }, runs);
  report.ratio('Objects converged, against a bare pooled loop', '/s', kit, bare, { atLeast: 0.95 });
}

async function peers(arena: Arena): Promise<void> {
  const { kit, official, fluent } = await interleave(
    { kit: rateOn(arena, 'kit'), official: rateOn(arena, 'client-node'), fluent: rateOn(arena, 'fluent-client') },
    runs,
  );
  report.ratio("Against client-node's informer", '/s', kit, official, { atLeast: 3 });
  report.ratio('Against kubernetes-fluent-client', '/s', kit, fluent, { atLeast: 3 });
}

async function publisher(arena: Arena): Promise<void> {
  const { kit, single, go } = await publishingRates(arena, sized(2000), runs);
  report.ratio('A ConfigMap per namespace, against the root CA publisher', '/s', kit, go, { atLeast: 1.5 });
  report.ratio('The same, with one worker each', '/s', single, go, { atLeast: 0.8 });
}

async function shards(arena: Arena): Promise<void> {
  const objects = sized(2000);
  const rateOf = (count: number) => async () =>
    objects / (await arena.trial('kit', objects, { shards: count, outsideCallMs: 600 }));
  const { five, one } = await interleave({ five: rateOf(5), one: rateOf(1) }, runs);
  report.ratio('5 shards against 1, bound by an outside call', '/s', five, one, { atLeast: 4.5 });
}

/** It runs once, since it takes minutes and its figures hardly vary. */
async function share(arena: Arena): Promise<void> {
  const objects = sized(20_000);
  const namespace = await arena.fillNamespace(objects);
  const heapsOf = async (count: number): Promise<number[]> => {
    const job = { namespace, shards: count };
    const heaps = await Contender.run('replica-heap', arena.cluster.kubeconfig, job, (ready) => ready.goEach());
    return heaps.map((bytes) => bytes / 2 ** 20);
  };
  // These shards do the work. Both sides are then measured alike, as new processes over converged objects.
  await heapsOf(5);
  await arena.expectConverged(namespace, objects);
  const largest = Math.max(...(await heapsOf(5)));
  const measure = `Heap of the largest of 5 shards with ${objects.toLocaleString('en')} objects, against one replica`;
  report.ratio(measure, 'MiB', [largest], await heapsOf(1), { atMost: 0.3 });
}

/** Each trial has a server of its own, so that the large ones leave nothing in the way of the small ones. */
async function growth(): Promise<void> {
  const [few, many] = [sized(2000), sized(20_000)];
  const timeOf = (objects: number) => () => Arena.lend((arena) => arena.trial('kit', objects));
  const times = await interleave({ many: timeOf(many), few: timeOf(few) }, runs);
  const measure = `${many.toLocaleString('en')} objects against ${few.toLocaleString('en')}`;
  report.ratio(measure, 's', times.many, times.few, { atMost: 11 });
}

async function heap(arena: Arena): Promise<void> {
  const objects = sized(5000);
  const job = { namespace: await arena.fillNamespace(objects) };
  await arena.converge('kit', objects, job);
  const measure = async (): Promise<number> =>
    (await Contender.run('cache', arena.cluster.kubeconfig, job, (contender) => contender.go(1))) / objects;
  const { cache } = await interleave({ cache: measure }, runs);
  const listed = await arena.client.list(Sample, job);
  const kept = listed.map((sample) => ({ ...sample, metadata: { ...sample.metadata, managedFields: undefined } }));
  const bytesEach = (all: unknown): number[] => [JSON.stringify(all).length / objects];
  report.ratio('Cache heap per object, against its JSON', 'B', cache, bytesEach(listed), { atMost: 1.5 });
  report.ratio('The same, against its JSON without `managedFields`', 'B', cache, bytesEach(kept), { atMost: 1.5 });
}

async function idle(): Promise<void> {
  for (const [app, sizes] of await idleMemory(runs))
    report.value(`Idle ${app}, resident`, 'MiB', sizes, { atMost: 160 });
}

for (const part of [rate, peers, publisher, shards, share, heap]) if (wants(part.name)) await Arena.lend(part);
for (const part of [growth, idle]) if (wants(part.name)) await part();
report.print();
