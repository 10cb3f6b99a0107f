// `npm run check` holds the names of metrics. Their labels show only once a controller has worked.
import { expect, test } from '@jest/globals';
import { chartNamespace, controllers } from '@trimtab/local-cluster';
import { seriesIn } from '@trimtab/testbed';
import { get, patiently } from './cluster.ts';
import { acrossUpgrade } from './upgrade.ts';

/** The names of the labels, by controller and metric. */
async function labelNames() {
  const labels: Record<string, string[]> = {};
  for (const app of controllers()) {
    const path = `/api/v1/namespaces/${chartNamespace}/services/trimtab-${app}:metrics/proxy/metrics`;
    for (const series of seriesIn(await patiently(() => get(path)))) {
      const metric = `${app} ${series.split('{')[0]}`;
      labels[metric] = [...new Set([...(labels[metric] ?? []), ...(series.match(/(?<=[{,])\w+(?==")/g) ?? [])])];
    }
  }
  return labels;
}

const upgraded = acrossUpgrade({ fill: () => Promise.resolve(), observe: labelNames });

test('each metric that both versions report keeps its labels', () => {
  const { before, after } = upgraded();
  const inBoth = Object.entries(before).filter(([metric]) => metric in after);
  expect(Object.fromEntries(inBoth)['dns-zone-controller trimtab_dns_zone_records']).toContain('zone');
  expect(after).toMatchObject(
    Object.fromEntries(inBoth.map(([metric, labels]) => [metric, expect.arrayContaining(labels)])),
  );
});
