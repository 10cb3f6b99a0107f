import { hash } from 'node:crypto';
import type { Clock } from '@trimtab/reconcile-kit';
import type { DesiredRecord } from '@trimtab/zone-data/desired-records';
import type { Version } from '@trimtab/zone-data/serial';
import type { Changes, WireRecord } from '@trimtab/zone-data/wire-record';
import pLimit, { type LimitFunction } from 'p-limit';
import { ParentCheck } from '../dnssec/parent-checks.ts';
import type { Signing } from '../dnssec/signatures.ts';
import { ZoneSigner } from '../dnssec/zone-signer.ts';
import { headOf, ServedZone, type Head } from '../hidden-primary/served-zone.ts';
import { Secondaries } from './secondaries.ts';
import type { ZoneContent } from './zone-content.ts';

/** A version that is served, and what it was made from. */
interface Served {
  readonly zone: ServedZone;
  readonly contentHash: string | undefined;
  readonly signing?: Signing | undefined;
  readonly generated?: readonly DesiredRecord[];
  /** The first serial with this signing and these generated records. */
  readonly since: number;
}

const identityOf = (signing: Signing | undefined): string =>
  signing ? [signing.expiration, ...signing.keys.map(({ publicKey }) => publicKey)].join() : '';

/** One zone in a term: its compiled content, and the version of that which is served. */
export class Publication {
  readonly content: ZoneContent;
  readonly secondaries: Secondaries;
  readonly parentCheck: ParentCheck;
  /** The zone's runs and its dynamic updates take turns, since both compile it. */
  readonly inTurn: LimitFunction = pLimit(1);
  /** This term may use the serials up to this one with no further write. */
  reservedSerial: number | undefined;
  /** The uids of the zones whose DS records it holds. */
  children: ReadonlySet<string> = new Set();
  readonly #clock: Clock;
  #served: Served | undefined;
  #signer: { zone: ZoneSigner; ofSoa: WireRecord[]; isAsPodsHave: boolean } | undefined;
  #publishedAt = -Infinity;

  constructor(content: ZoneContent, clock: Clock, wake: () => void) {
    this.content = content;
    this.secondaries = new Secondaries(wake);
    this.parentCheck = new ParentCheck(clock, wake);
    this.#clock = clock;
  }

  get served(): ServedZone | undefined {
    return this.#served?.zone;
  }

  get servedVersion(): Version {
    return { serial: this.served?.serial, contentHash: this.#served?.contentHash };
  }

  /** When the serial last changed, by the manager's `clock.now()`. */
  get publishedAt(): number {
    return this.#publishedAt;
  }

  /** The serial from which the generated records, the keys among them, are served as they are now. */
  get generatedSince(): number | undefined {
    return this.#served?.generated === this.content.generated ? this.#served.since : undefined;
  }

  get servedSigning(): Signing | undefined {
    return this.#served?.signing;
  }

  /** Identifies the compiled content, as it would be signed. */
  hashWith(signing: Signing | undefined): string {
    const { contentHash } = this.content.compiler;
    return signing ? hash('sha256', contentHash + identityOf(signing)) : contentHash;
  }

  /** Makes the compiled content the served version, under a serial that is reserved for it. */
  async advance(serial: number, signing: Signing | undefined): Promise<ServedZone> {
    const { compiler, generated } = this.content;
    const before = this.#served;
    const [head, changes] = [headOf(compiler.apex.name, compiler.apex.soa, serial), this.content.takeChanges()];
    const isAsBefore = identityOf(before?.signing) === identityOf(signing);
    let zone = before?.zone;
    if (zone?.serial !== serial || zone.name !== head.name) {
      const last = zone?.name === head.name && isAsBefore ? zone : undefined;
      if (signing) zone = await this.#sign(head, signing, last, changes);
      else
        zone =
          last?.next(head, changes ?? last.changesTo(compiler.records())) ?? ServedZone.first(head, compiler.records());
      if (!signing) this.#signer = undefined;
      this.#publishedAt = this.#clock.now();
    }
    const since = isAsBefore && before?.generated === generated ? before.since : serial;
    this.#served = { zone, contentHash: this.hashWith(signing), signing, generated, since };
    return zone;
  }

  /** Serves a copy that a pod has given, for a zone that cannot be signed any more. */
  adopt(zone: ServedZone): void {
    this.#served = { zone, contentHash: undefined, since: zone.serial };
  }

  async #sign(
    head: Head,
    signing: Signing,
    last: ServedZone | undefined,
    changes: Changes | undefined,
  ): Promise<ServedZone> {
    const { compiler } = this.content;
    const { name, soa } = compiler.apex;
    const before = last && changes && this.#signer;
    const signer = before ? before.zone : new ZoneSigner(name, Math.min(soa.ttl, soa.minimum), signing);
    // If signing fails half way, the next version starts afresh.
    this.#signer = undefined;
    const [signed, ofSoa] = await Promise.all([
      signer.apply(before ? changes : { removed: [], added: [...compiler.records()] }),
      signer.signSet([head.soa]),
    ]);
    // No two ECDSA signatures are alike. A term's first version may have the serial of one that pods got from an earlier
    // leader, with other signatures, so IXFR cannot lead from it.
    this.#signer = { zone: signer, ofSoa, isAsPodsHave: this.reservedSerial !== undefined };
    if (!before?.isAsPodsHave || !last) return ServedZone.first(head, [...ofSoa, ...signer.records()]);
    return last.next(head, { removed: [...before.ofSoa, ...signed.removed], added: [...ofSoa, ...signed.added] });
  }
}
