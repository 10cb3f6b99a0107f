import { sameJson } from '../resources/json.ts';
import { newIdentity, type Election, type ElectionParts } from './election.ts';
import { planShare } from './partition-plan.ts';

/** Live replicas share the partitions, with no coordinator: each keeps its own row of the table. */
export class ShardElection implements Election {
  /** Apart, so that a long drain never delays a renewal. */
  readonly steps = [(): Promise<void> => this.#stayAlive(), (): Promise<void> => this.#rebalance()];
  readonly #parts: ElectionParts;
  #identity: string;
  #joined = false;

  constructor(parts: ElectionParts) {
    this.#parts = parts;
    this.#identity = newIdentity(parts.replica);
  }

  resign(): Promise<void> {
    return this.#parts.board.leave(this.#identity);
  }

  async #stayAlive(): Promise<void> {
    const { board, ownership, timing, replica, log } = this.#parts;
    const askedAt = this.#parts.clock.now();
    if (this.#joined && !(await board.renewMember(this.#identity))) {
      log.warn('was evicted by the other shards, and joins again');
      ownership.revoke();
      // Under the old name, a table that others are still rewriting would seem to grant the old partitions.
      this.#identity = newIdentity(replica);
      this.#joined = false;
    }
    if (!this.#joined) await board.join(this.#identity);
    this.#joined = true;
    ownership.extendUntil(askedAt + timing.renewDeadlineMs);
  }

  async #rebalance(): Promise<void> {
    const { board, ownership, drainMs, log } = this.#parts;
    await board.evictExpired();
    const identity = this.#identity;
    const { table, members, version, leader } = await board.survey();
    if (!ownership.valid || leader !== undefined || identity !== this.#identity) return;

    const share = planShare(table, members, identity, ownership.partitionCount);
    const surplus = ownership.held.filter((partition) => !share.includes(partition));
    if (surplus.length > 0) {
      await ownership.drain(surplus, drainMs);
      return this.#rebalance();
    }
    if (sameJson(table[identity] ?? [], share) && ownership.held.length === share.length) return;

    // Only this replica's own guarded write grants partitions: a table that was merely read may be outdated.
    const rows = members.map((member) => [member, member === identity ? share : (table[member] ?? [])] as const);
    const written = await board.writeMain(version, { table: Object.fromEntries(rows) });
    if (!written || identity !== this.#identity) return;
    ownership.grant(share);
    log.info({ partitions: share.length, of: ownership.partitionCount, shards: members.length }, 'share changed');
  }
}
