import { EventEmitter } from 'node:events';
import { MultiMap } from '@trimtab/reconcile-kit';
import { parseRecordId, type DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { namespaceOf } from '../caches.ts';
import type { Context } from '../context.ts';
import { isServing, serialsIn, type PodReading } from '../servers/fleet.ts';
import type { Apex } from '../zone-data/apex.ts';
import { isAfter } from '../zone-data/serial.ts';
import { ZoneContent, type RecordSource } from './zone-content.ts';

interface Events {
  /** The status of these records of a namespace may be out of date. */
  recordsAffected: [namespace: string, ids: Iterable<string>];
}

/** The content of every zone that this leader has compiled, and how far the pods have got with it. */
export class Publications extends EventEmitter<Events> {
  readonly #context: Context;
  readonly #byUid = new Map<string, ZoneContent>();
  readonly #byNamespace = new MultiMap<string, ZoneContent>();

  constructor(context: Context) {
    super();
    this.#context = context;
  }

  contentOf(zone: Zone): ZoneContent | undefined {
    return this.#byUid.get(zone.metadata.uid);
  }

  /** Returns the zones that a changed record concerns. */
  notice(record: DnsRecord): Zone[] {
    return [...this.#byNamespace.get(namespaceOf(record))]
      .filter((content) => content.notice(record))
      .map(({ zone }) => zone);
  }

  compile(zone: Zone, apex: Apex): ZoneContent {
    const records = this.#recordsIn(namespaceOf(zone));
    const content = this.contentOf(zone) ?? new ZoneContent(zone, apex, records);
    this.#byUid.set(zone.metadata.uid, content);
    this.#byNamespace.add(namespaceOf(zone), content);
    content.compile(zone, apex, records);
    return content;
  }

  /** The serial must be on record in the zone's status. */
  publish(content: ZoneContent, serial: number): void {
    const { zone } = content;
    // The zone was deleted while its serial was being reserved.
    if (this.contentOf(zone) !== content) return;
    const isNews = content.served?.serial !== serial;
    const { served, judged } = content.publish(serial, this.#context.manager.clock.now());
    if (isNews) this.#context.primary.publishZone(zone.metadata.uid, served);
    this.emit('recordsAffected', namespaceOf(zone), judged);
  }

  remove(zone: Zone): void {
    const content = this.contentOf(zone);
    if (!content) return;
    this.#byUid.delete(zone.metadata.uid);
    this.#byNamespace.delete(namespaceOf(zone), content);
    this.#context.primary.removeZone(zone.metadata.uid);
    this.emit('recordsAffected', namespaceOf(zone), content.recordIds());
  }

  clear(): void {
    for (const { zone } of this.#byUid.values()) this.remove(zone);
  }

  /** What all pods of the zone's instances say of it. */
  readings({ zone, compiler }: ZoneContent): PodReading[] {
    const { placement, fleet } = this.#context;
    const { assigned = [], leaving = [] } = placement.current.zones.get(zone.metadata.uid) ?? {};
    return [...assigned, ...leaving].flatMap(({ metadata }) =>
      fleet.readings(metadata, compiler.apex.name, zone.metadata.uid),
    );
  }

  /** Whether every ready pod has answered with this serial or a later one of ours. `nobody`: no pod is ready. */
  confirmation(content: ZoneContent, serial: number): 'confirmed' | 'pending' | 'nobody' {
    const ready = this.readings(content).filter(({ pod }) => isServing(pod));
    if (ready.length === 0) return 'nobody';
    const newest = content.served?.serial ?? serial;
    const upToDate = serialsIn(ready).filter((seen) => !isAfter(serial, seen) && !isAfter(seen, newest));
    return upToDate.length === ready.length ? 'confirmed' : 'pending';
  }

  /** Has the records that wait for the pods looked at again, as far as the pods have got. */
  reviewUnconfirmed(content: ZoneContent): void {
    const serials = [...new Set(content.unconfirmed.values())];
    const reached = new Set(serials.filter((serial) => this.confirmation(content, serial) === 'confirmed'));
    const ids = [...content.unconfirmed].filter(([, serial]) => reached.has(serial)).map(([id]) => id);
    for (const id of ids) content.unconfirmed.delete(id);
    this.emit('recordsAffected', namespaceOf(content.zone), ids);
  }

  #recordsIn(namespace: string): RecordSource {
    const { records } = this.#context.caches;
    return {
      all: () => Object.values(records).flatMap(({ inNamespace }) => inNamespace(namespace)),
      get(id) {
        const { type, name } = parseRecordId(id);
        return records[type].informer.get({ namespace, name });
      },
    };
  }
}
