import { MultiMap, type Clock, type ObjectRef } from '@trimtab/reconcile-kit';
import type { Apex } from '@trimtab/zone-data/apex';
import { isAfter } from '@trimtab/zone-data/serial';
import { parseRecordId, type DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import type { Signing } from '../dnssec/signatures.ts';
import type { HiddenPrimary } from '../hidden-primary/hidden-primary.ts';
import type { ServedZone } from '../hidden-primary/served-zone.ts';
import { namespaceOf, type Caches } from '../objects/caches.ts';
import { isServing } from '../objects/pods.ts';
import type { PlacementCache } from '../placement/placement-cache.ts';
import { serialsIn, type Fleet, type PodReading } from './fleet.ts';
import { Publication } from './publication.ts';
import { ZoneContent, type RecordSource } from './zone-content.ts';

interface Parts {
  readonly caches: Caches;
  readonly placement: PlacementCache;
  readonly primary: HiddenPrimary;
  readonly fleet: Fleet;
  readonly clock: Clock;
  readonly wakeZone: (zone: ObjectRef) => void;
  /** The status of these records of a namespace may be out of date. */
  readonly wakeRecords: (namespace: string, ids: Iterable<string>) => void;
}

/** Every zone that has been compiled in a term, and how far the pods have got with it. */
export class Publications {
  readonly #parts: Parts;
  readonly #byUid = new Map<string, Publication>();
  readonly #byNamespace = new MultiMap<string, Publication>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  of(zone: Zone): Publication | undefined {
    return this.#byUid.get(zone.metadata.uid);
  }

  /** Returns the zones that a changed record concerns. */
  notice(record: DnsRecord): Zone[] {
    return [...this.#byNamespace.get(namespaceOf(record))]
      .filter(({ content }) => content.notice(record))
      .map(({ content }) => content.zone);
  }

  obtain(zone: Zone, apex: Apex): Publication {
    const known = this.of(zone);
    if (known) return known;
    const content = new ZoneContent(zone, apex, this.#recordsIn(namespaceOf(zone)));
    const publication = new Publication(content, this.#parts.clock, () => this.#parts.wakeZone(zone.metadata));
    this.#byUid.set(zone.metadata.uid, publication);
    this.#byNamespace.add(namespaceOf(zone), publication);
    return publication;
  }

  compile(zone: Zone, apex: Apex): void {
    this.of(zone)?.content.compile(zone, apex, this.#recordsIn(namespaceOf(zone)));
  }

  /** The serial must be reserved in the zone's status. */
  async publish(publication: Publication, serial: number, signing: Signing | undefined): Promise<void> {
    const { content, served: before } = publication;
    const served = await publication.advance(serial, signing);
    if (served !== before) this.#offer(publication, served);
    this.#parts.wakeRecords(namespaceOf(content.zone), content.judge(serial, this.#parts.clock.now()));
  }

  adopt(publication: Publication, copy: ServedZone): void {
    publication.adopt(copy);
    this.#offer(publication, copy);
  }

  clear(): void {
    for (const { content } of this.#byUid.values()) this.remove(content.zone);
  }

  remove(zone: Zone): void {
    const publication = this.of(zone);
    if (!publication) return;
    this.#byUid.delete(zone.metadata.uid);
    this.#byNamespace.delete(namespaceOf(zone), publication);
    publication.secondaries.set(new Map());
    this.#parts.primary.removeZone(zone.metadata.uid);
    this.#parts.wakeRecords(namespaceOf(zone), publication.content.recordIds());
  }

  /** What all pods of the zone's instances say of it. */
  readings({ content: { zone, compiler } }: Publication): PodReading[] {
    const { placement, fleet } = this.#parts;
    const { assigned = [], leaving = [] } = placement.current.zones.get(zone.metadata.uid) ?? {};
    return [...assigned, ...leaving].flatMap(({ metadata }) =>
      fleet.readings(metadata, compiler.apex.name, zone.metadata.uid),
    );
  }

  /** Whether every ready pod has answered with this serial or a later one of ours. `nobody`: no pod is ready. */
  confirmation(publication: Publication, serial: number): 'confirmed' | 'pending' | 'nobody' {
    const ready = this.readings(publication).filter(({ pod }) => isServing(pod));
    if (ready.length === 0) return 'nobody';
    const newest = publication.served?.serial ?? serial;
    const upToDate = serialsIn(ready).filter((seen) => !isAfter(serial, seen) && !isAfter(seen, newest));
    return upToDate.length === ready.length ? 'confirmed' : 'pending';
  }

  /** Whether every ready pod and every secondary has the zone's current keys and delegations. */
  isEverywhere(publication: Publication): boolean {
    const since = publication.generatedSince;
    if (since === undefined || this.confirmation(publication, since) !== 'confirmed') return false;
    const readings = [...publication.secondaries.readings().values()];
    return readings.every((reading) => typeof reading === 'number' && !isAfter(since, reading));
  }

  /** Has the records that wait for the pods looked at again, as far as the pods have got. */
  reviewUnconfirmed(publication: Publication): void {
    const { unconfirmed, zone } = publication.content;
    const serials = [...new Set(unconfirmed.values())];
    const reached = new Set(serials.filter((serial) => this.confirmation(publication, serial) === 'confirmed'));
    const ids = [...unconfirmed].filter(([, serial]) => reached.has(serial)).map(([id]) => id);
    for (const id of ids) unconfirmed.delete(id);
    this.#parts.wakeRecords(namespaceOf(zone), ids);
  }

  #offer(publication: Publication, served: ServedZone): void {
    const { zone } = publication.content;
    // The zone was deleted meanwhile.
    if (this.of(zone) !== publication) return;
    this.#parts.primary.publishZone(zone.metadata.uid, served);
    publication.secondaries.follow(served);
  }

  #recordsIn(namespace: string): RecordSource {
    const { records } = this.#parts.caches;
    return {
      all: () => Object.values(records).flatMap(({ inNamespace }) => inNamespace(namespace)),
      get(id) {
        const { type, name } = parseRecordId(id);
        return records[type].informer.get({ namespace, name });
      },
    };
  }
}
