import { Follower } from '../hidden-primary/follower.ts';
import { SecondaryClient, type Reading } from '../hidden-primary/secondary-client.ts';
import type { ServedZone } from '../hidden-primary/served-zone.ts';
import type { Server } from '../hidden-primary/tcp-client.ts';
import type { TsigKey } from '../hidden-primary/tsig.ts';

/** Someone else's server is asked more gently than a pod. */
const POLLS = { firstMs: 50, longestMs: 30_000 };

export interface Secondary {
  readonly server: Server;
  readonly key: TsigKey;
}

/** Notifies one zone's secondaries outside the cluster, and knows what they serve. Each goes by its address and port. */
export class Secondaries {
  readonly #onReading: () => void;
  readonly #followed = new Map<string, { follower: Follower; key: TsigKey }>();
  #zone: ServedZone | undefined;

  constructor(onReading: () => void) {
    this.#onReading = onReading;
  }

  set(wanted: ReadonlyMap<string, Secondary>): void {
    for (const [address, { follower }] of this.#followed) {
      if (wanted.has(address)) continue;
      follower.close();
      this.#followed.delete(address);
    }
    for (const [address, { server, key }] of wanted) {
      const known = this.#followed.get(address);
      const keys = (): TsigKey[] => [this.#followed.get(address)?.key ?? key];
      const follower =
        known?.follower ?? new Follower(new SecondaryClient(server.address, server.port, keys), this.#onReading, POLLS);
      this.#followed.set(address, { follower, key });
      if (!known && this.#zone) follower.follow(this.#zone);
    }
  }

  follow(zone: ServedZone): void {
    for (const { follower } of this.#followed.values()) {
      if (this.#zone && this.#zone.name !== zone.name) follower.forget(this.#zone.name);
      follower.follow(zone);
    }
    this.#zone = zone;
  }

  readings(): Map<string, Reading | undefined> {
    return new Map(
      this.#followed.entries().map(([address, { follower }]) => [address, follower.reading(this.#zone?.name ?? '')]),
    );
  }
}
