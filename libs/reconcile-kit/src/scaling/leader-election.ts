import { newIdentity, type Election, type ElectionParts } from './election.ts';

/** One replica holds the main Lease, and with it all keys. */
export class LeaderElection implements Election {
  readonly steps = [(): Promise<void> => this.#acquireOrRenew()];
  readonly #parts: ElectionParts;
  readonly #identity: string;

  constructor(parts: ElectionParts) {
    this.#parts = parts;
    this.#identity = newIdentity(parts.replica);
  }

  async resign(): Promise<void> {
    const { board } = this.#parts;
    // A renewal that was in flight may have moved the version; a conflict refreshes it.
    for (let attempt = 0; attempt < 3 && board.lastLeader === this.#identity; attempt += 1) {
      await board.writeMain(board.version, {});
    }
  }

  async #acquireOrRenew(): Promise<void> {
    const { board, ownership, timing, log } = this.#parts;
    let { version } = board;
    if (board.lastLeader !== this.#identity) {
      ownership.revoke();
      await board.evictExpired();
      const survey = await board.survey();
      const shardsAreWorking = survey.members.some((member) => survey.table[member]?.length);
      if (survey.leader !== undefined || shardsAreWorking) return;
      version = survey.version;
    }
    // Counted from before the request, so this replica's time always ends before the others' count does.
    const askedAt = this.#parts.clock.now();
    if (!(await board.writeMain(version, { holder: this.#identity }))) return;
    ownership.extendUntil(askedAt + timing.renewDeadlineMs);
    if (!ownership.leading) log.info({ identity: this.#identity }, 'became the leader');
    ownership.grant([0]);
  }
}
