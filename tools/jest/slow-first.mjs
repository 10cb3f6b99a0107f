import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const Sequencer = require('@jest/test-sequencer').default;

/** Longest first. A file that matches none comes after them all. */
const slowFiles = [
  /\/(up|database)\.cluster\./,
  /\/(failover|upgrade)\.cluster\./,
  /local-cluster\/test\/chart\.cluster\.|\/stack\.cluster\./,
  /\.cluster\.test|\/(faults|archive|database|new-operator)\.(bind\.)?test/,
];

function rankOf({ path }) {
  const rank = slowFiles.findIndex((pattern) => pattern.test(path));
  return rank < 0 ? slowFiles.length : rank;
}

/** On a fresh clone Jest knows no times and goes by size, which can leave one worker alone with a long file at the end. */
export default class SlowFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((left, right) => rankOf(left) - rankOf(right));
  }
}
