// The contender's side of `Contender`. Each is a process of its own, and is timed from `go` on, with its modules loaded.
import { once } from 'node:events';

export interface Job {
  namespace: string;
  /** How many shards share the work, and how long each run's outside call takes. */
  shards?: number;
  outsideCallMs?: number;
  /** What to publish in every namespace. */
  certificate?: string;
  concurrency?: number;
}

export type Tally = { type: 'prepared' } | { type: 'counted'; count: number };

export const job = JSON.parse(process.argv[2] ?? '{}') as Job;

export async function untilGo(): Promise<void> {
  process.send?.({ type: 'prepared' });
  await once(process, 'message');
}

let uncounted = 0;

/** Batched, so that reporting costs nothing beside the work. */
export function count(amount = 1): void {
  if (uncounted === 0) {
    setTimeout(() => {
      process.send?.({ type: 'counted', count: uncounted });
      uncounted = 0;
    }, 20);
  }
  uncounted += amount;
}

/** For the libraries that have no queue: at most `limit` calls of `work` are in flight. */
export function limited<T>(limit: number, work: (item: T) => Promise<void>): (item: T) => void {
  const waiting: T[] = [];
  let workers = 0;
  async function drain(): Promise<void> {
    workers += 1;
    for (let item = waiting.pop(); item !== undefined; item = waiting.pop()) await work(item);
    workers -= 1;
  }
  return (item) => {
    waiting.push(item);
    if (workers < limit) void drain();
  };
}
