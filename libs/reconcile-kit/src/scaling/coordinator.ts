import { setImmediate } from 'node:timers/promises';
import type { Logger } from 'pino';
import { hasCode, messageOf } from '../client/errors.ts';
import { Alarm } from '../time/alarm.ts';
import type { Election, ElectionParts } from './election.ts';
import { LeaderElection } from './leader-election.ts';
import { ForeignLeaseError } from './lease-board.ts';
import { ShardElection } from './shard-election.ts';

/** `leader`: one replica works and the others stand by. `shard`: all replicas share the keys. */
export type Scaling = 'leader' | 'shard';

/** Keeps an election going, through every failure, until it is stopped. */
export class Coordinator {
  readonly #election: Election;
  readonly #parts: ElectionParts;
  readonly #log: Logger;
  readonly #alarms: Alarm[] = [];
  readonly #failures = new Map<Alarm, unknown>();
  #loops: Promise<void>[] = [];
  #stopped = false;

  constructor(scaling: Scaling, parts: ElectionParts) {
    const { durationMs, renewDeadlineMs, renewEveryMs } = parts.timing;
    if (!(renewEveryMs < renewDeadlineMs && renewDeadlineMs < durationMs)) {
      throw new RangeError('a lease needs renewEveryMs < renewDeadlineMs < durationMs');
    }
    this.#election = scaling === 'leader' ? new LeaderElection(parts) : new ShardElection(parts);
    this.#parts = parts;
    this.#log = parts.log;
    parts.board.onNews(() => this.#ringAll());
  }

  /** A missing right, or a Lease that is another's. An API server that is away is not this replica's problem. */
  get problem(): string | undefined {
    const failures = [...this.#failures.values()];
    return failures.find((failure) => hasCode(failure, 403) || failure instanceof ForeignLeaseError)?.message;
  }

  start(): void {
    if (!this.#stopped) this.#loops = this.#election.steps.map((step) => this.#repeat(step));
  }

  /** Drains while it still renews, and only then lets go. */
  async stop(drainMs = this.#parts.drainMs): Promise<void> {
    await this.#parts.ownership.close(drainMs);
    this.#stopped = true;
    this.#ringAll();
    await Promise.all(this.#loops);
    if (this.#loops.length === 0) return;
    await this.#election.resign().catch((error: unknown) => {
      this.#log.warn({ cause: messageOf(error) }, 'could not give up the lease, which will expire instead');
    });
  }

  #ringAll(): void {
    for (const alarm of this.#alarms) alarm.ring();
  }

  async #repeat(step: () => Promise<void>): Promise<void> {
    const alarm = new Alarm();
    this.#alarms.push(alarm);
    while (!this.#stopped) {
      const wasValid = this.#parts.ownership.valid;
      try {
        await step();
        // The watch may have told of the new Lease before its answer did, when it was too early to act on.
        if (!wasValid && this.#parts.ownership.valid) this.#ringAll();
        this.#failures.delete(alarm);
      } catch (error) {
        if (!this.#failures.has(alarm)) this.#log.warn({ cause: messageOf(error) }, 'cannot update the lease');
        this.#failures.set(alarm, error);
      }
      await alarm.sleep(this.#parts.timing.renewEveryMs * (1 - Math.random() / 5), this.#parts.clock);
      // News often comes from another step's own write, which should finish first.
      await setImmediate();
    }
  }
}
