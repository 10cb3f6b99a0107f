import { setTimeout as sleep } from 'node:timers/promises';
import { TestEnvironment } from 'jest-environment-node';

/** Sockets and processes that were told to end need a moment, and supabase-js keeps a timer for 10 s after it disconnects. */
const graceMs = 30_000;

function without(resources, earlier) {
  const rest = [...earlier];
  return resources.filter((type) => !(rest.includes(type) && rest.splice(rest.indexOf(type), 1)));
}

/**
 * Fails a file that leaves a timer, a socket or a process behind. Jest itself only reports at the very end that some
 * worker did not exit, and by then that worker has run dozens of files.
 */
export default class NoLeaks extends TestEnvironment {
  #before;

  async setup() {
    await super.setup();
    // Node opens these on first use, and never closes them.
    void [process.stdin, process.stdout, process.stderr];
    this.#before = process.getActiveResourcesInfo();
  }

  async handleTestEvent({ name }, state) {
    if (name !== 'run_finish') return;
    const left = () => without(process.getActiveResourcesInfo(), this.#before);
    for (let waited = 0; left().length > 0 && waited < graceMs; waited += 20) await sleep(20);
    if (left().length === 0) return;
    const message = `This file left running: ${left().join(', ')}. Add --detectOpenHandles to see from where.`;
    state.unhandledErrors.push(new Error(message));
  }
}
