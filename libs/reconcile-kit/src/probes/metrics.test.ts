import { expect, it } from '@jest/globals';
import { Metrics } from './metrics.ts';

const start = () => new Metrics('sample');
const seriesOf = async (metrics) => (await metrics.scrape()).split('\n').filter((line) => /^sample/.test(line));

it('shows only what a gauge observes now, however many series came before', async () => {
  const metrics = start();
  let names = Array.from({ length: 3000 }, (_, index) => `old-${index}`);
  const [single, batched] = ['sample_single', 'sample_batched'].map((name) =>
    metrics.meter.createObservableGauge(name),
  );
  single.addCallback((result) => names.forEach((name) => result.observe(1, { name })));
  metrics.meter.addBatchObservableCallback(
    (result) => names.forEach((name) => result.observe(batched, 2, { name })),
    [batched],
  );
  expect(await seriesOf(metrics)).toHaveLength(6000);

  names = ['new'];
  expect(await seriesOf(metrics)).toEqual(['sample_single{name="new"} 1', 'sample_batched{name="new"} 2']);
  names = [];
  expect(await seriesOf(metrics)).toEqual([]);
});

it('joins the gauges of one name, repeats no series, and outlasts one that throws', async () => {
  const metrics = start();
  metrics.meter.createCounter('sample_total').add(3);
  for (const part of ['a', 'broken', 'b', 'b']) {
    metrics.meter.createObservableGauge('sample').addCallback((result) => {
      if (part === 'broken') throw new Error('not loaded yet');
      result.observe(1, { part });
    });
  }
  expect(await seriesOf(metrics)).toEqual(['sample_total 3', 'sample{part="a"} 1', 'sample{part="b"} 1']);
  expect((await metrics.scrape()).match(/^# TYPE sample gauge$/gm)).toHaveLength(1);
});
