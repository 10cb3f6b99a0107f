import { keyOf, refOf, sameJson, type Change, type KubeObject, type ObjectRef } from '@trimtab/reconcile-kit';
import { attempt, InvalidData, type DomainName } from '@trimtab/zone-data/names';
import { parseRecord } from '@trimtab/zone-data/record-data';
import { referenceTo } from '../api/group.ts';
import { typeOf } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { namespaceOf, type Caches } from '../objects/caches.ts';
import { apexOf, isSubstantial, selects } from '../objects/selection.ts';
import { place, type Delegates, type Placement, type ZonePlacement } from './placement.ts';

interface Listeners {
  zoneMoved: (zone: Zone) => void;
  catalogChanged: (instance: ObjectRef) => void;
}

/** Changes within this time are taken together. */
const SETTLE_MS = 5;

function summary(placement: ZonePlacement | undefined): unknown {
  const keys = (objects: readonly KubeObject[] = []): string[] => objects.map(({ metadata }) => keyOf(metadata));
  return [keys(placement?.assigned), keys(placement?.leaving), placement?.refusals.map(({ message }) => message)];
}

function sameCatalog(a: ReadonlyMap<DomainName, Zone> | undefined, b: ReadonlyMap<DomainName, Zone>): boolean {
  return a?.size === b.size && b.entries().every(([name, zone]) => a.get(name)?.metadata.uid === zone.metadata.uid);
}

/** The placement of the cached objects. It is worked out again only after a change that can alter it. */
export class PlacementCache {
  readonly #caches: Caches;
  readonly #mustListNamespaces: boolean;
  readonly #listeners: Listeners;
  #placement: Placement | undefined;
  #isStale = true;

  constructor(caches: Caches, mustListNamespaces: boolean, listeners: Listeners) {
    this.#mustListNamespaces = mustListNamespaces;
    this.#caches = caches;
    this.#listeners = listeners;
  }

  noticeZone(change: Change<Zone>): void {
    this.notice(change, this.#isMovedByStatus(change));
  }

  notice(change: Change<KubeObject>, matters = false): void {
    if (this.#isStale || !(matters || isSubstantial(change))) return;
    this.#isStale = true;
    setTimeout(() => this.current, SETTLE_MS).unref();
  }

  /** Throws, rather than answer from caches that have not synced. */
  get current(): Placement {
    return this.#isStale || !this.#placement ? this.#refresh() : this.#placement;
  }

  /** Status that only repeats the placement changes nothing. Otherwise each new zone would have all placed again. */
  #isMovedByStatus({ object, previous }: Change<Zone>): boolean {
    const { assigned = [], leaving = [] } = this.#placement?.zones.get(object.metadata.uid) ?? {};
    const servedBy = object.status?.servedBy;
    const isAsPlaced = sameJson(servedBy, [...assigned, ...leaving].map(referenceTo));
    if (!isAsPlaced && !sameJson(servedBy, previous?.status?.servedBy)) return true;
    return previous !== undefined && apexOf(previous).apex?.name !== apexOf(object).apex?.name;
  }

  #refresh(): Placement {
    const { zones, instances } = this.#caches;
    const allZones = zones.list();
    const before = this.#placement;
    const delegated = new Map<Zone, Set<DomainName>>();
    const delegates: Delegates = (parent, child) => {
      const names = delegated.get(parent) ?? this.#delegatedBy(parent);
      delegated.set(parent, names);
      return names.has(child);
    };
    const after = place(allZones, instances.list(), delegates, this.#mustListNamespaces);
    this.#placement = after;
    this.#isStale = false;
    if (!before) return after;
    for (const zone of allZones) {
      const { uid } = zone.metadata;
      if (!sameJson(summary(before.zones.get(uid)), summary(after.zones.get(uid)))) this.#listeners.zoneMoved(zone);
    }
    for (const [key, catalog] of after.catalogs) {
      if (!sameCatalog(before.catalogs.get(key), catalog)) this.#listeners.catalogChanged(refOf(key));
    }
    return after;
  }

  /** The names for which a zone holds a valid NS record. */
  #delegatedBy(parent: Zone): Set<DomainName> {
    const origin = apexOf(parent).apex?.name ?? '';
    const { NS, DNS } = this.#caches.records;
    const records = [NS, DNS]
      .flatMap(({ inNamespace }) => inNamespace(namespaceOf(parent)))
      .filter((record) => selects(parent, record));
    const parsed = records.map((record) => attempt(() => parseRecord(typeOf(record), record.spec, origin)));
    return new Set(parsed.flatMap((data) => (data instanceof InvalidData || data.type !== 'NS' ? [] : data.owner)));
  }
}
