import { join } from 'node:path';
import { eventually, startServerProcess, tempFolder } from '@trimtab/testbed';
import { inPool, interleave } from '@trimtab/testbed/bench';
import { pino } from 'pino';
import { Informer, kinds } from '../src/index.ts';
import type { Arena } from './arena.ts';
import { Contender } from './contender.ts';
import { concurrency } from './sample.ts';

const name = 'kube-root-ca.crt';

async function withControllerManager({ cluster }: Arena, use: () => Promise<unknown>): Promise<void> {
  const folder = tempFolder('publisher');
  folder.write({ 'ca.crt': cluster.ca });
  const server = await startServerProcess({
    program: 'kube-controller-manager',
    args: [
      ...[`--kubeconfig=${cluster.kubeconfig}`, '--leader-elect=false', '--secure-port=0', '--root-ca-file=ca.crt'],
      ...['--controllers=root-ca-cert-publisher', '--kube-api-qps=100000', '--kube-api-burst=100000'],
    ],
    cwd: folder.path,
    log: join(folder.path, 'log'),
  });
  await use().finally(() => server.stop().finally(folder.remove));
}

/** ConfigMaps per second, as one watch sees them, from the first to the last: neither program's start counts. */
export async function publishingRates(
  arena: Arena,
  count: number,
  runs: number,
): Promise<Record<'kit' | 'single' | 'go', number[]>> {
  const { client, cluster } = arena;
  await inPool(count, concurrency, (index) => client.create(kinds.Namespace, { metadata: { name: `team-${index}` } }));
  const namespaces = (await client.list(kinds.Namespace)).map(({ metadata }) => metadata.name);
  const watching = new AbortController();
  const published = new Informer(client, kinds.ConfigMap, pino(), {
    fieldSelector: `metadata.name=${name}`,
    metadataOnly: true,
  });
  const arrivals: number[] = [];
  published.onChange(({ type }) => type === 'added' && arrivals.push(performance.now()));
  void published.run(watching.signal);

  const untilPublished = (): Promise<void> =>
    eventually(() => {
      if (arrivals.length < namespaces.length) throw new Error(`only ${arrivals.length} ConfigMaps were published`);
    });
  const rateOf = (publish: () => Promise<void>) => async (): Promise<number> => {
    arrivals.length = 0;
    await publish();
    const seconds = ((arrivals.at(-1) ?? NaN) - (arrivals[0] ?? NaN)) / 1000;
    await inPool(namespaces.length, concurrency, (index) =>
      client.delete(kinds.ConfigMap, { name, namespace: namespaces[index] }),
    );
    await client.delete(kinds.Lease, { name: 'bench', namespace: 'default' });
    return (namespaces.length - 1) / seconds;
  };
  const job = { namespace: 'default', certificate: cluster.ca };
  const publishOnKit = (contender: Contender): Promise<void> => {
    void contender.go(Infinity);
    return untilPublished();
  };
  const contenders = {
    kit: rateOf(() => Contender.run('publisher', cluster.kubeconfig, job, publishOnKit)),
    single: rateOf(() => Contender.run('publisher', cluster.kubeconfig, { ...job, concurrency: 1 }, publishOnKit)),
    go: rateOf(() => withControllerManager(arena, untilPublished)),
  };
  return interleave(contenders, runs).finally(() => watching.abort());
}
