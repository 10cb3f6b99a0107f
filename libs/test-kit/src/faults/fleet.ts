import type { ReadableSpan } from '@opentelemetry/sdk-trace';
import type { Replica, ReplicaOptions } from '../replicas/replica.ts';
import { eventually } from '../servers/eventually.ts';

/** What a fleet needs each replica to be started with. */
export type Membership = Pick<ReplicaOptions, 'replica' | 'onSpan'>;

/** The live replicas of one operator. It notes every time that two of them run one key at once. */
export class Fleet {
  readonly live = new Set<Replica>();
  readonly overlaps: string[] = [];
  readonly #start: (membership: Membership) => Promise<Replica>;
  readonly #runningIn = new Map<string, string>();
  readonly #dead = new Set<string>();
  #started = 0;

  /** `start` is called for each new replica. */
  constructor(start: (membership: Membership) => Promise<Replica>) {
    this.#start = start;
  }

  async add(): Promise<Replica> {
    this.#started += 1;
    const name = `replica-${this.#started}`;
    const replica = await this.#start({ replica: name, onSpan: (moment, span) => this.#track(name, moment, span) });
    this.live.add(replica);
    return replica;
  }

  async remove(replica: Replica): Promise<void> {
    await replica.stop();
    this.live.delete(replica);
  }

  crash(replica: Replica): Promise<void> {
    this.#dead.add(replica.manager.replica);
    this.live.delete(replica);
    return replica.crash();
  }

  /** Resolves once every key has an owner, and all replicas are idle. */
  async settle(): Promise<void> {
    await eventually(() => {
      const owned = [...this.live].reduce((sum, { manager }) => sum + manager.share, 0);
      if (Math.abs(owned - 1) > 1e-9) throw new Error(`the live replicas own ${owned} of the keys`);
    });
    await Promise.all([...this.live].map((replica) => replica.idle()));
  }

  async stop(): Promise<void> {
    await Promise.all([...this.live].map((replica) => this.remove(replica)));
  }

  #track(replica: string, moment: 'start' | 'end', { name, attributes }: ReadableSpan): void {
    const object = attributes['reconcile.key'];
    if (typeof object !== 'string' || this.#dead.has(replica)) return;
    const key = `${name} ${object}`;
    const other = this.#runningIn.get(key);
    if (moment === 'end') {
      if (other === replica) this.#runningIn.delete(key);
      return;
    }
    if (other !== undefined && !this.#dead.has(other)) this.overlaps.push(`${key} ran in ${other} and ${replica}`);
    this.#runningIn.set(key, replica);
  }
}
