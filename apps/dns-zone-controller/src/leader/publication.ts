import { headOf, ServedZone } from '../hidden-primary/served-zone.ts';
import type { Version } from '../zone-data/serial.ts';
import type { ZoneContent } from './zone-content.ts';

/** One zone in a term: its compiled content, and the version of that which is served. */
export class Publication {
  readonly content: ZoneContent;
  #served: ServedZone | undefined;
  #servedHash: string | undefined;
  #publishedAt = -Infinity;

  constructor(content: ZoneContent) {
    this.content = content;
  }

  get served(): ServedZone | undefined {
    return this.#served;
  }

  get servedVersion(): Version {
    return { serial: this.#served?.serial, contentHash: this.#servedHash };
  }

  /** When the serial last changed, by the manager's `clock.now()`. */
  get publishedAt(): number {
    return this.#publishedAt;
  }

  /** Makes the compiled content the served version, under a serial that is reserved for it. */
  advance(serial: number, now: number): ServedZone {
    const { compiler } = this.content;
    const head = headOf(compiler.apex.name, compiler.apex.soa, serial);
    const changes = this.content.takeChanges();
    if (this.#served?.serial !== serial) this.#publishedAt = now;
    if (this.#served?.name !== head.name) this.#served = ServedZone.first(head, compiler.records());
    else if (this.#served.serial !== serial)
      this.#served = this.#served.next(head, changes ?? this.#served.changesTo(compiler.records()));
    this.#servedHash = compiler.contentHash;
    return this.#served;
  }
}
