import { currentTraceparent } from '@trimtab/reconcile-kit';
import type { DomainName } from '@trimtab/zone-data/names';
import { isAfter } from '@trimtab/zone-data/serial';
import { difference, soaToWire, type Changes, type Soa, type WireRecord } from '@trimtab/zone-data/wire-record';

/** A secondary that is further behind than this gets the whole zone. */
const MAX_JOURNAL_STEPS = 256;

/** What tells one version of a zone from the next. */
export interface Head {
  readonly name: DomainName;
  readonly serial: number;
  readonly soa: WireRecord;
}

interface Step extends Changes {
  readonly from: Head;
  readonly to: Head;
}

interface History {
  readonly lineage: symbol;
  /** The steps that IXFR can send. */
  readonly journal: readonly Step[];
  /** The steps that lead from the base to this version. */
  readonly sinceBase: readonly Step[];
}

const sizeOf = (steps: readonly Step[]): number =>
  steps.reduce((sum, { removed, added }) => sum + 2 + removed.length + added.length, 0);

/**
 * One version of a zone, as secondaries get it. It never changes. Versions share one set of records and keep their own
 * steps beside it, so a new one costs only as much as its change.
 */
export class ServedZone implements Head {
  readonly name: DomainName;
  readonly serial: number;
  readonly soa: WireRecord;
  /** DNS carries no trace context, so a transfer joins the trace of the run that made what it sends. */
  readonly cause = { traceparent: currentTraceparent(), at: performance.now() };
  readonly #base: ReadonlySet<WireRecord>;
  readonly #history: History;

  private constructor({ name, serial, soa }: Head, base: ReadonlySet<WireRecord>, history: History) {
    this.name = name;
    this.serial = serial;
    this.soa = soa;
    this.#base = base;
    this.#history = history;
  }

  static first(head: Head, records: Iterable<WireRecord>): ServedZone {
    return new ServedZone(head, new Set(records), { lineage: Symbol(head.name), journal: [], sinceBase: [] });
  }

  /** The same for all versions that follow from one first version. */
  get lineage(): symbol {
    return this.#history.lineage;
  }

  /** What `next` needs to give a version with exactly these records. */
  changesTo(records: Iterable<WireRecord>): Changes {
    return difference(this.#records(), new Set(records));
  }

  next(head: Head, changes: Changes): ServedZone {
    const step = { ...changes, from: { name: this.name, serial: this.serial, soa: this.soa }, to: head };
    const sinceBase = [...this.#history.sinceBase, step];
    const mustRebase = sinceBase.length > MAX_JOURNAL_STEPS || sizeOf(sinceBase) > this.#base.size;
    const base = mustRebase ? this.#records(sinceBase) : this.#base;
    const journal = [...this.#history.journal, step].slice(-MAX_JOURNAL_STEPS);
    // A journal much larger than the zone would cost more to send than the zone does.
    while (sizeOf(journal) > base.size + MAX_JOURNAL_STEPS) journal.shift();
    return new ServedZone(head, base, { lineage: this.lineage, journal, sinceBase: mustRebase ? [] : sinceBase });
  }

  /** The records of an AXFR, or of an IXFR from a serial. */
  transfer(fromSerial?: number): WireRecord[] {
    if (fromSerial !== undefined && (fromSerial === this.serial || isAfter(fromSerial, this.serial))) return [this.soa];
    const { journal } = this.#history;
    const first = journal.findIndex(({ from }) => from.serial === fromSerial);
    const asSent = ({ from, removed, to, added }: Step): WireRecord[] => [from.soa, ...removed, to.soa, ...added];
    return [this.soa, ...(first === -1 ? this.#records() : journal.slice(first).flatMap(asSent)), this.soa];
  }

  #records(steps = this.#history.sinceBase): ReadonlySet<WireRecord> {
    if (steps.length === 0) return this.#base;
    const records = new Set(this.#base);
    for (const { removed, added } of steps) {
      for (const record of removed) records.delete(record);
      for (const record of added) records.add(record);
    }
    return records;
  }
}

export function headOf(name: DomainName, soa: Soa, serial: number): Head {
  return { name, serial, soa: soaToWire(name, soa, serial) };
}
