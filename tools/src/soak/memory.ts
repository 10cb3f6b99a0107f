import assert from 'node:assert/strict';
import { containerLiveHeapBytes, containerMemoryBytes, controllers } from '@trimtab/local-cluster';
import { node, runningContainers } from './cluster.ts';

/** Objects come and go, and code is compiled when it is first run, so memory moves a little with no leak. */
const allowedGrowth = 1.1;

/** The live heap shows a small leak of objects. Resident memory also shows one outside the heap. */
const measures = ['live heap', 'resident'] as const;
type Sample = Record<(typeof measures)[number], number>;

/** V8 holds tens of MiB of garbage and free space for as long as it likes, so garbage is collected before each sample. */
async function sampleOf(id: string): Promise<Sample> {
  return { 'live heap': await containerLiveHeapBytes(node, id), resident: await containerMemoryBytes(node, id) };
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Follows each controller process, and compares the last third of its samples with the third before. */
export class MemoryWatch {
  readonly #processes = new Map<string, { app: string; samples: Sample[] }>();
  #rounds = 0;

  async sample(): Promise<void> {
    this.#rounds++;
    for (const app of controllers()) {
      for (const id of await runningContainers(`app.kubernetes.io/name=${app}`)) {
        const process = this.#processes.get(id) ?? { app, samples: [] };
        this.#processes.set(id, process);
        // One that has just ended lacks samples, which fails the check.
        await sampleOf(id).then(
          (sample) => process.samples.push(sample),
          (error: unknown) => console.error(`${app} gave no sample of its memory: ${String(error)}`),
        );
      }
    }
  }

  /** The first third is left out, since a new process is still warming up. */
  verify(): string {
    const lasting = [...this.#processes.values()].filter(({ samples }) => samples.length >= this.#rounds * 0.9);
    // Each controller has two replicas by now, and the soak kills neither.
    assert.deepEqual(lasting.map(({ app }) => app).sort(), [...controllers(), ...controllers()].sort());
    const thirds = lasting.flatMap(({ app, samples }) =>
      measures.map((measure) => {
        const [mib, third] = [samples.map((sample) => sample[measure] / 2 ** 20), Math.floor(samples.length / 3)];
        return { app, measure, before: median(mib.slice(-2 * third, -third)), after: median(mib.slice(-third)) };
      }),
    );
    const figures = thirds
      .map(
        ({ app, measure, before, after }) =>
          `\n  ${app}, ${measure}: ${before.toFixed(1)}, then ${after.toFixed(1)} MiB`,
      )
      .join('');
    assert.ok(
      thirds.every(({ before, after }) => after <= before * allowedGrowth),
      `Memory grew:${figures}`,
    );
    return `no process grew by a tenth${figures}`;
  }
}
