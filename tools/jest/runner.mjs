import { createRequire } from 'node:module';

const TestRunner = createRequire(import.meta.url)('jest-runner').default;

const maxNodes = 2;

const nodesOf = ({ path }) => (path.endsWith('/node.cluster.test.ts') ? 2 : path.endsWith('.cluster.test.ts') ? 1 : 0);

/**
 * Runs the cluster tier after the others, and two nodes at a time, which is enough to keep two cores busy. A node is one
 * cgroup, so beside the other tiers all its pods together may get no more CPU time than one of those tiers' servers.
 */
export default class NodesLast extends TestRunner {
  async runTests(tests, watcher, options) {
    const config = this._globalConfig;
    for (const nodes of [0, 2, 1]) {
      const batch = tests.filter((test) => nodesOf(test) === nodes);
      const maxWorkers = nodes === 0 ? config.maxWorkers : Math.min(config.maxWorkers, maxNodes / nodes);
      this._globalConfig = { ...config, maxWorkers };
      if (batch.length > 0) await super.runTests(batch, watcher, options);
    }
  }
}
