import assert from 'node:assert/strict';
import { containerMemoryBytes, controllers } from '@trimtab/local-cluster';
import { node, runningContainers } from './cluster.ts';

/** A collector's heap swings by about this much with no leak. */
const allowedGrowth = 1.1;

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Follows each controller process, and compares the last third of its samples with the third before. */
export class MemoryWatch {
  readonly #processes = new Map<string, { app: string; samples: number[] }>();
  #rounds = 0;

  async sample(): Promise<void> {
    this.#rounds++;
    for (const app of controllers()) {
      for (const id of await runningContainers(`app.kubernetes.io/name=${app}`)) {
        const process = this.#processes.get(id) ?? { app, samples: [] };
        this.#processes.set(id, process);
        // One that has just ended lacks samples, which fails the check.
        await containerMemoryBytes(node, id).then(
          (bytes) => process.samples.push(bytes / 2 ** 20),
          () => undefined,
        );
      }
    }
  }

  /** The first third is left out, since a new process is still warming up. */
  verify(): string {
    const lasting = [...this.#processes.values()].filter(({ samples }) => samples.length >= this.#rounds * 0.9);
    // Each controller has two replicas by now, and the soak kills neither.
    assert.deepEqual(lasting.map(({ app }) => app).sort(), [...controllers(), ...controllers()].sort());
    const thirds = lasting.map(({ app, samples }) => {
      const third = Math.floor(samples.length / 3);
      return { app, before: median(samples.slice(-2 * third, -third)), after: median(samples.slice(-third)) };
    });
    const figures = thirds
      .map(({ app, before, after }) => `\n  ${app}: ${before.toFixed(0)}, then ${after.toFixed(0)} MiB`)
      .join('');
    assert.ok(
      thirds.every(({ before, after }) => after <= before * allowedGrowth),
      `Memory grew:${figures}`,
    );
    return `no process grew by a tenth${figures}`;
  }
}
