import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const Sequencer = require('@jest/test-sequencer').default;
const isSlow = ({ path }) => /\.cluster\.test|\/faults\./.test(path);

/** On a fresh clone Jest knows no times and goes by size, which can leave one worker alone with a long file at the end. */
export default class SlowFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((left, right) => isSlow(right) - isSlow(left));
  }
}
