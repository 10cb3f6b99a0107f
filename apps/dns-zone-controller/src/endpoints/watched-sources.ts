import {
  kinds,
  matchesSelector,
  sameJson,
  type Change,
  type Informer,
  type Kind,
  type KubeObject,
  type Manager,
} from '@trimtab/reconcile-kit';
import type { Zone } from '../api/zone.ts';
import { isLive } from '../objects/selection.ts';
import { endpointsOf, gatewayKind, watchedKinds, type FindGateway, type WatchedKind } from './external-dns.ts';
import { planRecords, type PlannedRecord } from './plan.ts';

type Entry = NonNullable<Zone['spec']['endpointsFrom']>[number];

export const isWatched = (kind: string): kind is WatchedKind => Object.hasOwn(watchedKinds, kind);

/** Watches each kind of source from the time that a zone first names it, since most clusters lack some of them. */
export class WatchedSources {
  readonly #manager: Manager;
  readonly #onChange: (concerns: (entry: Entry) => boolean) => void;
  readonly #informers = new Map<string, unknown>();
  readonly #untried = new Set<string>();

  /** `onChange` is told which entries of `endpointsFrom` may now give other names. */
  constructor(manager: Manager, onChange: (concerns: (entry: Entry) => boolean) => void) {
    this.#manager = manager;
    this.#onChange = onChange;
  }

  /** Whether some kind's first list is still on its way. */
  get isListing(): boolean {
    return this.#untried.size > 0;
  }

  /** Returns nothing while the kind cannot be listed, which says nothing of its objects. */
  plan(zone: Zone, kind: WatchedKind): PlannedRecord[] | undefined {
    const entries = (zone.spec.endpointsFrom ?? []).filter((entry) => entry.kind === kind);
    if (entries.length === 0) return [];
    const isOfKind = (entry: Entry): boolean => entry.kind === kind;
    const sources = this.#watch(
      watchedKinds[kind] as Kind,
      isOfKind,
      (change) => kind === 'HTTPRoute' || asksForOther(kind, change),
    );
    const gateways = kind === 'HTTPRoute' ? this.#watch(gatewayKind, isOfKind) : undefined;
    const looksAround = (entry: Entry): boolean => entry.namespaceSelector !== undefined;
    const namespaces = entries.some(looksAround) ? this.#watch(kinds.Namespace, looksAround) : undefined;
    if ([sources, gateways, namespaces].some((informer) => informer?.synced === false)) return undefined;

    const isSelected = ({ metadata: { namespace = '', labels } }: KubeObject): boolean =>
      entries.some(({ selector = {}, namespaceSelector }) => {
        const home = namespaces?.get({ name: namespace });
        const isInReach = namespaceSelector
          ? home && matchesSelector(namespaceSelector, home.metadata.labels)
          : namespace === zone.metadata.namespace;
        return isInReach && matchesSelector(selector, labels);
      });
    const findGateway: FindGateway = (ref) => gateways?.get(ref);
    return sources
      .list()
      .filter(isLive)
      .filter(isSelected)
      .flatMap((source) => planRecords(zone, source, endpointsOf(kind, source, findGateway)));
  }

  #watch<T extends KubeObject>(
    kind: Kind<T>,
    concerns: (entry: Entry) => boolean,
    matters?: (change: Change<T>) => boolean,
  ): Informer<T> {
    if (!this.#informers.has(kind.kind)) {
      const informer = this.#manager.informer(kind, { optional: true });
      informer.onChange((change) => {
        if (!change.initial && (matters?.(change) ?? true)) this.#onChange(concerns);
      });
      void informer.whenSynced().then(() => this.#onChange(concerns));
      this.#untried.add(kind.kind);
      void informer.whenTried().then(() => {
        this.#untried.delete(kind.kind);
        if (!this.isListing) this.#onChange((entry) => isWatched(entry.kind));
      });
      this.#informers.set(kind.kind, informer);
    }
    return this.#informers.get(kind.kind) as Informer<T>;
  }
}

/** Most Services ask for no name at all. */
function asksForOther(kind: WatchedKind, { type, object, previous }: Change<KubeObject>): boolean {
  const wishes = (source: KubeObject | undefined): unknown => {
    const endpoints = source && isLive(source) ? endpointsOf(kind, source, () => undefined) : [];
    return endpoints.length === 0 ? [] : [endpoints, source?.metadata.labels];
  };
  return !sameJson(wishes(type === 'deleted' ? undefined : previous), wishes(object));
}
