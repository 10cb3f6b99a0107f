import type { DomainName } from '../zone-data/names.ts';
import { isAfter } from '../zone-data/serial.ts';
import { difference, soaToWire, type Changes, type Soa, type WireRecord } from '../zone-data/wire-record.ts';

/** A secondary that is further behind than this gets the whole zone. */
const MAX_JOURNAL_STEPS = 256;

interface Step {
  readonly fromSerial: number;
  /** As IXFR sends it: the old SOA, what went, the new SOA, what came. */
  readonly records: readonly WireRecord[];
}

/** The version of a zone that secondaries get, and the steps that led to it. */
export class ServedZone {
  readonly name: DomainName;
  readonly #records: Set<WireRecord>;
  readonly #journal: Step[] = [];
  #journalRecords = 0;
  #serial: number;
  #soa: WireRecord;

  constructor(name: DomainName, soa: Soa, serial: number, records: Iterable<WireRecord>) {
    this.name = name;
    this.#serial = serial;
    this.#soa = soaToWire(name, soa, serial);
    this.#records = new Set(records);
  }

  get serial(): number {
    return this.#serial;
  }

  get soa(): WireRecord {
    return this.#soa;
  }

  /** What `advance` needs to make the zone hold exactly these records. */
  changesTo(records: Iterable<WireRecord>): Changes {
    return difference(this.#records, new Set(records));
  }

  advance(soa: Soa, serial: number, { removed, added }: Changes): void {
    const nextSoa = soaToWire(this.name, soa, serial);
    for (const record of removed) this.#records.delete(record);
    for (const record of added) this.#records.add(record);
    this.#remember({ fromSerial: this.#serial, records: [this.#soa, ...removed, nextSoa, ...added] });
    this.#serial = serial;
    this.#soa = nextSoa;
  }

  /** The records of an AXFR, or of an IXFR from a serial. It is a snapshot: later changes do not reach it. */
  transfer(fromSerial?: number): WireRecord[] {
    if (fromSerial !== undefined && (fromSerial === this.#serial || isAfter(fromSerial, this.#serial)))
      return [this.#soa];
    const first = this.#journal.findIndex((step) => step.fromSerial === fromSerial);
    const body = first === -1 ? this.#records : this.#journal.slice(first).flatMap(({ records }) => records);
    return [this.#soa, ...body, this.#soa];
  }

  #remember(step: Step): void {
    this.#journal.push(step);
    this.#journalRecords += step.records.length;
    // A journal much larger than the zone would cost more to send than the zone does.
    const maxRecords = this.#records.size + MAX_JOURNAL_STEPS;
    while (this.#journal.length > MAX_JOURNAL_STEPS || this.#journalRecords > maxRecords) {
      this.#journalRecords -= this.#journal.shift()?.records.length ?? 0;
    }
  }
}
