import { abandonOnAbort, keyOf, type Clock, type ObjectRef } from '@trimtab/reconcile-kit';
import { CATALOG_NAME, type DomainName } from '@trimtab/zone-data/names';
import { HiddenPrimary } from '../hidden-primary/hidden-primary.ts';
import { namespaceOf, type Caches } from '../objects/caches.ts';
import { hasCondition, instanceOf, transferKeyName, ZONES_LOADED, type Pod } from '../objects/pods.ts';
import { isLive } from '../objects/selection.ts';
import { PlacementCache } from '../placement/placement-cache.ts';
import { Fleet } from './fleet.ts';
import { Publications } from './publications.ts';

/** How a term has the controllers look at an object again. */
export interface Wake {
  readonly zone: (zone: ObjectRef) => void;
  readonly instance: (instance: ObjectRef) => void;
  readonly pod: (pod: ObjectRef) => void;
  readonly records: (namespace: string, ids: Iterable<string>) => void;
}

/**
 * All that a replica holds during one term as the leader. Another leader may publish between two terms, so each starts empty.
 * Data flows one way: the objects are placed and compiled, the result is served, and the pods are observed serving it.
 */
export class Term {
  /** Where zones should be. */
  readonly placement: PlacementCache;
  readonly publications: Publications;
  /** What the controller offers to pods. */
  readonly primary: HiddenPrimary;
  /** What pods answer. */
  readonly fleet: Fleet;
  readonly #caches: Caches;
  readonly #wake: Wake;
  readonly #unsubscribe: (() => void)[];
  #refreshed: Promise<unknown> | undefined;

  constructor(
    { caches, clock, mustListNamespaces }: { caches: Caches; clock: Clock; mustListNamespaces: boolean },
    wake: Wake,
  ) {
    this.#caches = caches;
    this.#wake = wake;
    const placement = (this.placement = new PlacementCache(caches, mustListNamespaces, {
      catalogChanged: wake.instance,
      zoneMoved: (zone) => {
        wake.zone(zone.metadata);
        wake.records(namespaceOf(zone), this.publications.of(zone)?.content.recordIds() ?? []);
      },
    }));
    const primary = (this.primary = new HiddenPrimary((keyName, zone) => this.fleet.redirect(keyName, zone)));
    const fleet = (this.fleet = new Fleet(caches, primary, (pod, zone) => this.#noticeReading(pod, zone)));
    this.publications = new Publications({
      caches,
      placement,
      primary,
      fleet,
      clock,
      wakeZone: wake.zone,
      wakeRecords: wake.records,
    });

    this.#unsubscribe = [
      caches.zones.onChange((change) => {
        placement.noticeZone(change);
        if (change.type === 'deleted' || !isLive(change.object)) this.publications.remove(change.object);
      }),
      caches.instances.onChange((change) => {
        placement.notice(change);
        if (change.type === 'deleted') primary.removeInstance(transferKeyName(change.object.metadata));
      }),
      caches.records.NS.informer.onChange((change) => placement.notice(change)),
      caches.records.DNS.informer.onChange((change) => {
        const isNs = (spec?: object): boolean =>
          spec !== undefined && 'type' in spec && /^\s*(NS|TYPE2)\s*$/i.test(String(spec.type));
        if (isNs(change.object.spec) || isNs(change.previous?.spec)) placement.notice(change);
      }),
      caches.pods.onChange(({ type, object }) =>
        type === 'deleted' ? fleet.drop(object.metadata.uid) : fleet.track(object),
      ),
    ];
    for (const pod of caches.pods.list()) fleet.track(pod);
  }

  /**
   * A standby's caches may trail what the last leader published, and publishing from them would take live names away for a
   * moment. This resolves once they hold all that earlier leaders saw. They are listed again at most once in a term.
   */
  async ensureFresh(signal: AbortSignal): Promise<void> {
    const { zones, instances, records } = this.#caches;
    const informers = [zones, instances, ...Object.values(records).map(({ informer }) => informer)];
    this.#refreshed ??= Promise.all(informers.map((informer) => informer.refresh()));
    await abandonOnAbort(this.#refreshed, signal);
  }

  end(): void {
    for (const unsubscribe of this.#unsubscribe) unsubscribe();
    this.publications.clear();
    this.fleet.close();
  }

  #noticeReading(pod: Pod, name: DomainName): void {
    const zone = this.placement.current.catalogs.get(keyOf(instanceOf(pod)))?.get(name);
    if (zone) this.#wake.zone(zone.metadata);
    if (name === CATALOG_NAME) this.#wake.instance(instanceOf(pod));
    if (!hasCondition(pod, ZONES_LOADED)) this.#wake.pod(pod.metadata);
  }
}
