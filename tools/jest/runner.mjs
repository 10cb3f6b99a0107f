import { createRequire } from 'node:module';

const TestRunner = createRequire(import.meta.url)('jest-runner').default;

const startsNode = ({ path }) => path.endsWith('.cluster.test.ts');
const startsTwoNodes = ({ path }) => path.endsWith('/node.cluster.test.ts');

/**
 * Gives the cluster tier and the other tiers a pool of workers each. A node spends CPU time on probes and polls for as
 * long as it lives, so a third one beside two only slows all three. The other files fill the time that nodes spend waiting.
 */
export default class TwoPools extends TestRunner {
  async runTests(tests, watcher, options) {
    if (options.serial) return super.runTests(tests, watcher, options);
    const inTurn = async (...batches) => {
      for (const batch of batches) if (batch.length > 0) await super.runTests(batch, watcher, options);
    };
    const withOneNode = tests.filter((test) => startsNode(test) && !startsTwoNodes(test));
    await Promise.all([
      inTurn(tests.filter(startsTwoNodes), withOneNode),
      inTurn(tests.filter((test) => !startsNode(test))),
    ]);
  }
}
