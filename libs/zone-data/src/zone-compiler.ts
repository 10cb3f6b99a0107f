import { hash } from 'node:crypto';
import { MultiMap } from '@trimtab/reconcile-kit';
import type { Apex } from './apex.ts';
import { byPrecedence, isAddress, settle, type DesiredRecord, type Fault, type Settlement } from './desired-records.ts';
import { ancestorsOf, isWithin, type DomainName } from './names.ts';
import { difference, soaToWire, unpack, type Changes, type WireRecord } from './wire-record.ts';

export const MAX_RECORDS_PER_ZONE = 100_000;

const EMPTY: Settlement = { records: new Set(), accepted: [], refused: new Map() };

function digest(record: WireRecord): bigint {
  return BigInt(`0x${hash('sha256', record)}`);
}

/**
 * Turns desired records into a zone's records. The result depends only on those that it holds, never on the order in
 * which they came, and a change costs only as much as the names that it touches.
 */
export class ZoneCompiler {
  readonly apex: Apex;
  readonly #limit: number;
  readonly #desired = new Map<string, DesiredRecord>();
  readonly #desiredByOwner = new MultiMap<DomainName, DesiredRecord>();
  readonly #desiredByHost = new MultiMap<DomainName, DesiredRecord>();
  readonly #names = new Map<DomainName, Settlement>();
  readonly #staleNames = new Set<DomainName>();
  readonly #added = new Set<WireRecord>();
  readonly #removed = new Set<WireRecord>();
  readonly #countsByTtl = new Map<number, number>();
  #overLimit = new Set<DesiredRecord>();
  #claimedRecords = 0;
  /** A sum of the records' digests, which can follow a change without reading the rest of the zone. */
  #digestSum: bigint;

  constructor(apex: Apex, limit: number = MAX_RECORDS_PER_ZONE) {
    this.apex = apex;
    this.#limit = limit;
    this.#digestSum = digest(soaToWire(apex.name, apex.soa, 0));
    apex.records.forEach((data, index) =>
      this.put({ id: `the DNSZone's own record ${index + 1}`, createdAt: '', data }),
    );
  }

  put(desired: DesiredRecord): void {
    this.remove(desired.id);
    this.#desired.set(desired.id, desired);
    this.#index(desired, 'add');
  }

  remove(id: string): void {
    const desired = this.#desired.get(id);
    this.#desired.delete(id);
    if (desired) this.#index(desired, 'delete');
  }

  /** Settles what `put` and `remove` touched. Returns the ids of the desired records whose standing may have changed. */
  compile(): Set<string> {
    this.#enforceLimit();
    const affected = new Set<string>();
    let delegationsChanged = false;
    for (const name of this.#staleNames) {
      const before = [this.#isDelegated(name), this.#holds(name, 'DNAME')];
      this.#settle(name);
      delegationsChanged ||= before[0] !== this.#isDelegated(name) || before[1] !== this.#holds(name, 'DNAME');
      for (const { id } of [...this.#desiredByOwner.get(name), ...this.#desiredByHost.get(name)]) affected.add(id);
    }
    this.#staleNames.clear();
    return delegationsChanged ? new Set(this.#desired.keys()) : affected;
  }

  /** Identifies the compiled content, the SOA's serial aside. */
  get contentHash(): string {
    return BigInt.asUintN(256, this.#digestSum).toString(16).padStart(64, '0');
  }

  /** The longest that a resolver may keep any answer. */
  get longestTtl(): number {
    const { soa } = this.apex;
    return this.#countsByTtl.keys().reduce((a, b) => Math.max(a, b), Math.max(soa.ttl, soa.minimum));
  }

  *records(): Generator<WireRecord> {
    for (const { records } of this.#names.values()) yield* records;
  }

  /** What was compiled since the last call. */
  takeChanges(): Changes {
    const changes = { removed: [...this.#removed], added: [...this.#added] };
    this.#removed.clear();
    this.#added.clear();
    return changes;
  }

  /** The desired records that were accepted at a name. */
  at(name: DomainName): readonly DesiredRecord[] {
    return (this.#names.get(name) ?? EMPTY).accepted;
  }

  /** Why a client would not get the desired record's data, if it would not. */
  faultOf(id: string): Fault | undefined {
    const desired = this.#desired.get(id);
    return desired && (this.refusalOf(id) ?? this.#delegationFault(desired));
  }

  /** Why the desired record's data is not in the zone, if it is not. */
  refusalOf(id: string): Fault | undefined {
    const desired = this.#desired.get(id);
    if (!desired) return undefined;
    if (this.#overLimit.has(desired)) {
      return { reason: 'LimitExceeded', message: `the zone is full: it may hold ${this.#limit} records` };
    }
    return this.#names.get(desired.data.owner)?.refused.get(id);
  }

  /** What is wrong with a host that NS, MX or SRV records point to, as far as this zone can tell. */
  hostWarning(host: DomainName): string | undefined {
    if (!isWithin(host, this.apex.name) || this.#cutOver(host) !== undefined) return undefined;
    const candidates = this.#names.has(host) ? this.at(host) : this.at(host.replace(/^[^.]+/, '*'));
    if (candidates.some(isAddress)) return undefined;
    return candidates.some(({ data }) => data.type === 'CNAME')
      ? `${host} is a CNAME, which NS, MX and SRV records must not point to`
      : `${host} has no address in this zone`;
  }

  #index(desired: DesiredRecord, operation: 'add' | 'delete'): void {
    const { owner, hosts = [], values } = desired.data;
    this.#desiredByOwner[operation](owner, desired);
    for (const host of hosts) this.#desiredByHost[operation](host, desired);
    this.#claimedRecords += operation === 'add' ? values.length : -values.length;
    this.#staleNames.add(owner);
  }

  #enforceLimit(): void {
    const overLimit = new Set<DesiredRecord>();
    if (this.#claimedRecords > this.#limit) {
      let room = this.#limit;
      for (const desired of [...this.#desired.values()].sort(byPrecedence)) {
        if (desired.data.values.length > room) overLimit.add(desired);
        else room -= desired.data.values.length;
      }
    }
    for (const { data } of overLimit.symmetricDifference(this.#overLimit)) this.#staleNames.add(data.owner);
    this.#overLimit = overLimit;
  }

  #settle(name: DomainName): void {
    const after = settle(this.#desiredByOwner.get(name).difference(this.#overLimit), this.apex.defaultTtl);
    const { removed, added } = difference((this.#names.get(name) ?? EMPTY).records, after.records);
    for (const record of removed) {
      this.#count(record, -1);
      if (!this.#added.delete(record)) this.#removed.add(record);
    }
    for (const record of added) {
      this.#count(record, 1);
      if (!this.#removed.delete(record)) this.#added.add(record);
    }
    if (after.accepted.length + after.refused.size === 0) this.#names.delete(name);
    else this.#names.set(name, after);
  }

  #count(record: WireRecord, sign: 1 | -1): void {
    this.#digestSum += BigInt(sign) * digest(record);
    const { ttl } = unpack(record);
    const count = (this.#countsByTtl.get(ttl) ?? 0) + sign;
    if (count > 0) this.#countsByTtl.set(ttl, count);
    else this.#countsByTtl.delete(ttl);
  }

  #isDelegated(name: DomainName): boolean {
    return name !== this.apex.name && this.#holds(name, 'NS');
  }

  #holds(name: DomainName, type: string): boolean {
    return this.at(name).some(({ data }) => data.type === type);
  }

  /** The highest delegation at or above a name. */
  #cutOver(name: DomainName): DomainName | undefined {
    return [name, ...ancestorsOf(name)].findLast((each) => this.#isDelegated(each));
  }

  /** These faults leave the record in the zone, as a zone file would, so one name never changes another's content. */
  #delegationFault(desired: DesiredRecord): Fault | undefined {
    const { owner, type, hosts = [] } = desired.data;
    const alias = ancestorsOf(owner).find((name) => this.#holds(name, 'DNAME'));
    if (alias !== undefined) return { reason: 'Delegated', message: `the DNAME at ${alias} answers for ${owner}` };
    const cut = this.#cutOver(owner);
    if (cut === undefined || (type === 'DS' && owner === cut)) return undefined;
    if (type === 'NS' && owner === cut) {
      const host = hosts.find((each) => isWithin(each, cut) && !this.at(each).some(isAddress));
      if (host === undefined) return undefined;
      return {
        reason: 'MissingGlue',
        message: `${host} lies inside the delegation, which is published but cannot be followed: add an ARecord or AAAARecord for it`,
      };
    }
    const isGlue =
      isAddress(desired) &&
      this.#desiredByHost
        .get(owner)
        .values()
        .some(({ data }) => data.type === 'NS');
    return isGlue
      ? undefined
      : { reason: 'Delegated', message: `${cut} is delegated, so this zone does not answer for ${owner}` };
  }
}
