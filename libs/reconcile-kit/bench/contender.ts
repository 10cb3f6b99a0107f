import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Job, Tally } from './contenders/job.ts';

const longestRunMs = 10 * 60_000;

/** Processes of one program in `contenders/`, which count towards one total. */
export class Contender {
  readonly #processes: ChildProcess[];
  #counted = 0;

  private constructor(processes: ChildProcess[]) {
    this.#processes = processes;
  }

  /** Lends the started and prepared contender to `use`, and ends it afterwards. */
  static async run<T>(name: string, kubeconfig: string, job: Job, use: (ready: Contender) => Promise<T>): Promise<T> {
    const options = {
      env: { ...process.env, KUBECONFIG: kubeconfig },
      execArgv: ['--expose-gc'],
      timeout: longestRunMs,
    };
    const program = join(import.meta.dirname, 'contenders', `${name}.ts`);
    const processes = Array.from({ length: job.shards ?? 1 }, () => fork(program, [JSON.stringify(job)], options));
    const exits = processes.map((each) => once(each, 'exit'));
    const endedEarly = Promise.race(exits).then(() => Promise.reject(new Error(`the contender ${name} ended early`)));
    const prepared = Promise.all(processes.map((each) => once(each, 'message')));
    try {
      return await Promise.race([prepared.then(() => use(new Contender(processes))), endedEarly]);
    } finally {
      for (const each of processes) each.kill();
      await Promise.all(exits);
    }
  }

  /** Resolves with the first count of each process. */
  goEach(): Promise<number[]> {
    return Promise.all(
      this.#processes.map(async (each) => {
        each.send('go');
        const [tally] = (await once(each, 'message')) as [Tally];
        return tally.type === 'counted' ? tally.count : NaN;
      }),
    );
  }

  /** Resolves with the total, once that has reached `goal`. */
  go(goal: number): Promise<number> {
    return new Promise((resolve) => {
      for (const each of this.#processes) {
        each.on('message', (tally: Tally) => {
          if (tally.type === 'counted') this.#counted += tally.count;
          if (this.#counted >= goal) resolve(this.#counted);
        });
        each.send('go');
      }
    });
  }
}
