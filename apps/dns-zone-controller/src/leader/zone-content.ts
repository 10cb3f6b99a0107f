import { sameJson } from '@trimtab/reconcile-kit';
import type { Apex } from '@trimtab/zone-data/apex';
import type { DesiredRecord, Fault } from '@trimtab/zone-data/desired-records';
import { attempt, InvalidData, type DomainName } from '@trimtab/zone-data/names';
import { parseRecord, type RecordData } from '@trimtab/zone-data/record-data';
import type { RecordSpec } from '@trimtab/zone-data/specs';
import type { Changes } from '@trimtab/zone-data/wire-record';
import { ZoneCompiler } from '@trimtab/zone-data/zone-compiler';
import { MAX_LISTED } from '../api/group.ts';
import { isRecordId, recordId, recordKinds, typeOf, type DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { endpointOf, selects } from '../objects/selection.ts';

/** The records of one namespace. */
export interface RecordSource {
  all(): DnsRecord[];
  get(id: string): DnsRecord | undefined;
}

/** What became of one version of a record in one zone. */
export interface Verdict {
  readonly uid: string;
  readonly generation: number | undefined;
  readonly owner: DomainName | undefined;
  readonly fault: Fault | undefined;
  readonly warning: string | undefined;
  /** A pod that serves this serial has the record. */
  readonly serial: number;
  /** By the manager's `clock.now()`. */
  readonly publishedAt: number;
}

/** An object that was stored under bindy's looser CRD may break ours, and BIND would refuse the whole zone for it. */
function checkedSpec(record: DnsRecord): RecordSpec {
  const [issue] = recordKinds[typeOf(record)].spec.safeParse(record.spec).error?.issues ?? [];
  if (issue) throw new InvalidData(`spec.${issue.path.join('.')}: ${issue.message}`);
  return record.spec;
}

/** The records that a zone selects, and what they compile to. */
export class ZoneContent {
  #zone: Zone;
  #compiler: ZoneCompiler;
  /** The compiler is new, so its changes are not relative to what is served. */
  #isRebuilt = true;
  readonly #selected = new Map<string, { record: DnsRecord; data: RecordData | InvalidData }>();
  /** Records that changed since the last `compile`. */
  readonly #unread = new Set<string>();
  /** Records that were compiled since the last `judge`. */
  readonly #unjudged = new Set<string>();
  readonly #verdicts = new Map<string, Verdict>();
  readonly #faulty = new Set<string>();
  #generated: readonly DesiredRecord[] = [];
  #sortedIds: string[] | undefined;
  /** Records whose status waits for the pods, and the serial that each waits for. */
  readonly unconfirmed = new Map<string, number>();

  constructor(zone: Zone, apex: Apex, records: RecordSource) {
    this.#zone = zone;
    this.#compiler = new ZoneCompiler(apex);
    this.#readAll(records);
  }

  get zone(): Zone {
    return this.#zone;
  }

  get compiler(): ZoneCompiler {
    return this.#compiler;
  }

  /** The same list for as long as its records are. */
  get generated(): readonly DesiredRecord[] {
    return this.#generated;
  }

  get recordCount(): number {
    return this.#selected.size;
  }

  get faultyRecords(): ReadonlySet<string> {
    return this.#faulty;
  }

  /** Takes note of a changed or deleted record. Returns whether it concerns this zone. */
  notice(record: DnsRecord): boolean {
    const id = recordId(record);
    if (!this.#selected.has(id) && !selects(this.#zone, record)) return false;
    this.#unread.add(id);
    return true;
  }

  /** Brings the compiled content up to date. */
  compile(zone: Zone, apex: Apex, records: RecordSource): void {
    const mustRebuild =
      !sameJson(apex, this.#compiler.apex) || !sameJson(zone.spec.recordsFrom, this.#zone.spec.recordsFrom);
    this.#zone = zone;
    if (mustRebuild) {
      this.#compiler = new ZoneCompiler(apex);
      this.#isRebuilt = true;
      this.#generated = [];
      this.#readAll(records);
    }
    for (const id of this.#unread) this.#read(id, records.get(id));
    this.#unread.clear();
    this.#settle();
  }

  /** Replaces the records that signing adds. */
  setGenerated(all: readonly RecordData[]): void {
    if (
      sameJson(
        all,
        this.#generated.map(({ data }) => data),
      )
    )
      return;
    for (const { id } of this.#generated) this.#compiler.remove(id);
    this.#generated = all.map((data, index) => {
      // A full zone leaves out its youngest records, and must keep its keys.
      const createdAt = data.owner === this.#compiler.apex.name ? '' : '9999';
      return { id: `signing's own record ${index + 1}`, createdAt, data };
    });
    for (const desired of this.#generated) this.#compiler.put(desired);
    this.#settle();
  }

  /** What was compiled since the last call, or nothing if all of it was compiled anew. */
  takeChanges(): Changes | undefined {
    const [changes, isRebuilt] = [this.#compiler.takeChanges(), this.#isRebuilt];
    this.#isRebuilt = false;
    return isRebuilt ? undefined : changes;
  }

  /** Takes note that the compiled content is served under this serial. Returns the records whose verdicts are new. */
  judge(serial: number, now: number): string[] {
    const judged = [...this.#unjudged].filter(isRecordId);
    this.#unjudged.clear();
    for (const id of judged) this.#judge(id, serial, now);
    return judged;
  }

  /** Undefined while this version of the record is still on its way through. */
  verdictOn(record: DnsRecord): Verdict | undefined {
    const verdict = this.#verdicts.get(recordId(record));
    return verdict?.uid === record.metadata.uid && verdict.generation === record.metadata.generation
      ? verdict
      : undefined;
  }

  recordIds(): string[] {
    return [...this.#selected.keys()];
  }

  /** As many records as status lists, by kind and name. */
  firstRecords(): DnsRecord[] {
    this.#sortedIds ??= this.recordIds().sort().slice(0, MAX_LISTED);
    return this.#sortedIds.flatMap((id) => this.#selected.get(id)?.record ?? []);
  }

  #settle(): void {
    for (const id of this.#compiler.compile()) this.#unjudged.add(id);
    for (const id of this.#unjudged) {
      const fault = this.#faultOf(id);
      if (fault && fault.reason !== 'Overridden') this.#faulty.add(id);
      else this.#faulty.delete(id);
    }
  }

  #readAll(records: RecordSource): void {
    for (const id of this.#selected.keys()) this.#unread.add(id);
    for (const record of records.all()) this.notice(record);
  }

  #read(id: string, record: DnsRecord | undefined): void {
    const isSelected = record !== undefined && selects(this.#zone, record);
    const last = this.#sortedIds?.at(-1);
    const isPastTheList = this.#sortedIds?.length === MAX_LISTED && last !== undefined && id > last;
    if (isSelected !== this.#selected.has(id) && !isPastTheList) this.#sortedIds = undefined;
    this.#unjudged.add(id);
    this.#compiler.remove(id);
    this.#selected.delete(id);
    if (!isSelected) return;
    const data = attempt(() => parseRecord(typeOf(record), checkedSpec(record), this.#compiler.apex.name));
    this.#selected.set(id, { record, data });
    if (data instanceof InvalidData) return;
    this.#compiler.put({ id, createdAt: record.metadata.creationTimestamp, endpointOf: endpointOf(record), data });
  }

  #faultOf(id: string): Fault | undefined {
    const data = this.#selected.get(id)?.data;
    return data instanceof InvalidData
      ? { reason: 'InvalidRecord', message: data.message }
      : data && this.#compiler.faultOf(id);
  }

  #judge(id: string, serial: number, publishedAt: number): void {
    this.#verdicts.delete(id);
    this.unconfirmed.delete(id);
    const { record, data } = this.#selected.get(id) ?? {};
    if (!record || !data) return;
    const { owner, hosts = [] } = data instanceof InvalidData ? {} : data;
    const [warning] = hosts.flatMap((host) => this.#compiler.hostWarning(host) ?? []);
    const { uid, generation } = record.metadata;
    this.#verdicts.set(id, {
      uid,
      generation,
      owner,
      fault: this.#faultOf(id),
      warning,
      serial,
      publishedAt,
    });
  }
}
