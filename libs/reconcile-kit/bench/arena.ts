import { strictEqual } from 'node:assert';
import { startControlPlane, type ControlPlane } from '@trimtab/testbed';
import { inPool, secondsOf } from '@trimtab/testbed/bench';
import { isReady, KubeClient, kinds, toCrd } from '../src/index.ts';
import { Contender } from './contender.ts';
import type { Job } from './contenders/job.ts';
import { concurrency, Sample, sampleText } from './sample.ts';

/** A real API server, on which each trial gets a namespace of new objects. */
export class Arena {
  readonly cluster: ControlPlane;
  readonly client: KubeClient;
  #namespaces = 0;

  private constructor(cluster: ControlPlane) {
    this.cluster = cluster;
    this.client = KubeClient.connect({ name: 'arena', kubeconfig: cluster.kubeconfig });
  }

  static async lend<T>(use: (arena: Arena) => Promise<T>): Promise<T> {
    const arena = new Arena(await startControlPlane({ crds: [toCrd(Sample)] }));
    try {
      return await use(arena);
    } finally {
      await arena.client.close();
      await arena.cluster.stop();
    }
  }

  async fillNamespace(objects: number): Promise<string> {
    const namespace = `trial-${(this.#namespaces += 1)}`;
    await this.client.create(kinds.Namespace, { metadata: { name: namespace } });
    await inPool(objects, concurrency, (index) =>
      this.client.create(Sample, { metadata: { name: `sample-${index}`, namespace }, spec: { text: sampleText } }),
    );
    return namespace;
  }

  /** The seconds that a contender takes over a namespace. Its work is checked after the clock has stopped. */
  async converge(contender: string, objects: number, job: Job): Promise<number> {
    const seconds = await Contender.run(contender, this.cluster.kubeconfig, job, (ready) =>
      secondsOf(() => ready.go(objects)),
    );
    await this.expectConverged(job.namespace, objects);
    return seconds;
  }

  async expectConverged(namespace: string, objects: number): Promise<void> {
    const children = await this.client.list(kinds.ConfigMap, { namespace });
    strictEqual(children.filter(({ data }) => data?.text === sampleText).length, objects);
    strictEqual((await this.client.list(Sample, { namespace })).filter(isReady).length, objects);
  }

  async trial(contender: string, objects: number, job: Omit<Job, 'namespace'> = {}): Promise<number> {
    return this.converge(contender, objects, { ...job, namespace: await this.fillNamespace(objects) });
  }
}
