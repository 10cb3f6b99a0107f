import type { SourceKinds, SourceOf, Subscription } from '@trimtab/event-bus';
import {
  findCondition,
  isNotFound,
  matchesSelector,
  messageOf,
  type Change,
  type Finding,
  type KubeClient,
  type ObjectRef,
  type Run,
} from '@trimtab/reconcile-kit';
import pLimit from 'p-limit';
import type { DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import type { Context } from '../leader/context.ts';
import { namespaceOf, type Caches } from '../objects/caches.ts';
import { listSome, noteIfAny } from '../objects/conditions.ts';
import { endpointOf, isLive, isOwnedBy, selects } from '../objects/selection.ts';
import { settleClaims } from './claims.ts';
import { watchedKinds, type WatchedKind } from './external-dns.ts';
import { planRecords, sourceId, type PlannedRecord } from './plan.ts';
import { isWatched, WatchedSources } from './watched-sources.ts';
import { writeRecords } from './write-records.ts';

type Announced = SourceOf<'endpoints.changed'>;
type SourceRef = Parameters<typeof sourceId>[0];

const GENERATED_TYPES = ['A', 'AAAA', 'CNAME', 'DNS'] as const;
/** The one kind that tells of its changes by events. The others are watched. */
const ANNOUNCED_KIND = 'SupabaseInstance';
const REFUSED = 'NamesRefused';

const kindOfSource = (record: DnsRecord): string => endpointOf(record)?.split('/')[0] ?? '';

/** Keeps the record objects for zones' `endpointsFrom`. Any replica may act on an event, and the leader on what is watched. */
export class EndpointRecords {
  readonly #caches: Caches;
  readonly #client: KubeClient;
  readonly #sourceKinds: SourceKinds;
  readonly #watched: WatchedSources;
  readonly #indexes: ((zoneUid: string) => DnsRecord[])[];
  /** By their uids, the zones whose generated records someone has edited or deleted. */
  readonly #disturbed = new Set<string>();
  /** By their uids, the zones that are in line with the watched kinds. */
  readonly #current = new Set<string>();
  readonly #refusals = new Map<string, string[]>();
  /** A pass that read its sources earlier must not write after one that read them later. */
  readonly #inTurn = pLimit(1);
  #wake: ((zone: ObjectRef) => void) | undefined;

  constructor({ caches, manager }: Context, sourceKinds: SourceKinds) {
    this.#sourceKinds = sourceKinds;
    this.#caches = caches;
    this.#client = manager.client;
    this.#watched = new WatchedSources(manager, (concerns) => {
      for (const { metadata } of caches.zones.list().filter(({ spec }) => spec.endpointsFrom?.some(concerns))) {
        this.#current.delete(metadata.uid);
        this.#wake?.(metadata);
      }
    });
    this.#indexes = GENERATED_TYPES.map((type) =>
      caches.records[type].informer.index((record) =>
        endpointOf(record) === undefined ? [] : (record.metadata.ownerReferences ?? []).map(({ uid }) => uid),
      ),
    );
    caches.zones.onChange(({ type, object: { metadata } }) => {
      if (type === 'deleted')
        for (const known of [this.#disturbed, this.#current, this.#refusals]) known.delete(metadata.uid);
    });
  }

  wakeWith(wake: (zone: ObjectRef) => void): void {
    this.#wake = wake;
  }

  get subscription(): Subscription<'endpoints.changed'> {
    return {
      event: 'endpoints.changed',
      handle: (_, source, signal) =>
        this.#syncAnnounced(() => this.#caches.zones.list(), this.#client.with({ signal }), source),
      sweep: (signal) => {
        const isBehind = (zone: Zone): boolean =>
          this.#isConcerned(zone, isWatched) && !this.#current.has(zone.metadata.uid);
        for (const { metadata } of this.#caches.zones.list().filter(isBehind)) this.#wake?.(metadata);
        return this.#syncAnnounced(() => this.#caches.zones.list(), this.#client.with({ signal }));
      },
    };
  }

  /** Returns the zone that must check its generated records after this change, if any. */
  notice({ type, object, previous = object }: Change<DnsRecord>): Zone[] {
    const zones = this.#caches.zonesIn(namespaceOf(previous));
    if (endpointOf(previous) === undefined) {
      // It may take a name from another namespace, or leave it to one.
      const isShared = (zone: Zone): boolean =>
        zone.spec.endpointsFrom?.some(({ namespaceSelector }) => namespaceSelector) ?? false;
      for (const { metadata } of zones.filter(isShared)) this.#current.delete(metadata.uid);
      return [];
    }
    const owners = type === 'added' ? [] : zones.filter((zone) => isOwnedBy(previous, zone));
    for (const { metadata } of owners) {
      this.#current.delete(metadata.uid);
      if (!isWatched(kindOfSource(previous))) this.#disturbed.add(metadata.uid);
    }
    return owners;
  }

  /** Acts at once on a new or changed zone. A failure is left to the sweep, so that the zone is still published. */
  async ensureFresh(zone: Zone, run: Run<Zone>): Promise<void> {
    const { uid, generation } = zone.metadata;
    const isChanged = zone.status?.observedGeneration !== generation || run.requested;
    const warn = (error: unknown): void =>
      run.log.warn({ cause: messageOf(error) }, 'could not update the records of endpointsFrom');
    if ((this.#disturbed.delete(uid) || isChanged) && this.#isConcerned(zone, (kind) => !isWatched(kind)))
      await this.#syncAnnounced(() => [zone], run.client).catch(warn);
    if (!isChanged && this.#current.has(uid)) return;
    this.#current.add(uid);
    await this.#syncWatched(zone, run.client).catch((error: unknown) => {
      this.#current.delete(uid);
      warn(error);
    });
  }

  findingsOn(zone: Zone): Finding[] {
    const refusals = this.#refusals.get(zone.metadata.uid);
    if (refusals)
      return noteIfAny(REFUSED, 'NameTaken', refusals.length > 0 ? [`No record is made of ${listSome(refusals)}`] : []);
    // A new leader takes its predecessor's word until it has listed the sources.
    return noteIfAny(REFUSED, 'NameTaken', [findCondition(zone, REFUSED)?.message ?? []].flat());
  }

  #generatedFor(zone: Zone): DnsRecord[] {
    return this.#indexes
      .flatMap((recordsOf) => recordsOf(zone.metadata.uid))
      .filter((record) => namespaceOf(record) === namespaceOf(zone));
  }

  #isConcerned(zone: Zone, isMeant: (kind: string) => boolean): boolean {
    return (
      isLive(zone) &&
      [...(zone.spec.endpointsFrom ?? []).map(({ kind }) => kind), ...this.#generatedFor(zone).map(kindOfSource)].some(
        isMeant,
      )
    );
  }

  /** `replaced` are the records of the sources that `planned` speaks for. */
  #settle(zone: Zone, planned: PlannedRecord[], replaced: DnsRecord[]): ReturnType<typeof settleClaims> {
    const staying = [...new Set(this.#generatedFor(zone)).difference(new Set(replaced))];
    const declared = (): DnsRecord[] =>
      Object.values(this.#caches.records)
        .flatMap(({ inNamespace }) => inNamespace(namespaceOf(zone)))
        .filter((record) => endpointOf(record) === undefined && selects(zone, record));
    return settleClaims({ zone, planned, replaced, staying, declared });
  }

  async #syncWatched(zone: Zone, client: KubeClient): Promise<void> {
    const byKind = new Map(
      (Object.keys(watchedKinds) as WatchedKind[]).map((kind) => [kind as string, this.#watched.plan(zone, kind)]),
    );
    const replaced = this.#generatedFor(zone).filter((record) => byKind.get(kindOfSource(record)));
    const { granted, refusals } = this.#settle(
      zone,
      [...byKind.values()].flatMap((planned) => planned ?? []),
      replaced,
    );
    const isWhole = byKind.values().every(Boolean);
    // Kinds are listed one by one, and the refusals among the first would replace a whole list in the status.
    if (isWhole || !this.#watched.isListing || this.#refusals.has(zone.metadata.uid))
      this.#refusals.set(zone.metadata.uid, refusals);
    await writeRecords(client, this.#caches, replaced, granted);
  }

  /** Brings zones in line with one source, or with all. */
  #syncAnnounced(zonesToSync: () => Zone[], client: KubeClient, source?: SourceRef): Promise<void> {
    return this.#inTurn(async () => {
      if (source && (source.kind !== ANNOUNCED_KIND || !/^[a-z0-9.-]+$/.test(source.name))) return;
      const isMeant = (record: DnsRecord): boolean =>
        source
          ? endpointOf(record) === sourceId({ kind: source.kind, name: source.name })
          : !isWatched(kindOfSource(record));
      // Taken before the sources are read, so that a record made meanwhile for a new source is not thought stale.
      const zones = zonesToSync()
        .filter((zone) => this.#isConcerned(zone, (kind) => !isWatched(kind)))
        .map((zone) => ({
          zone,
          replaced: this.#generatedFor(zone).filter(isMeant),
          entries: (zone.spec.endpointsFrom ?? []).filter(({ kind }) => kind === ANNOUNCED_KIND),
        }));
      const sources = zones.some(({ entries }) => entries.length > 0) ? await this.#readAnnounced(client, source) : [];
      const failures: unknown[] = [];
      for (const { zone, replaced, entries } of zones.filter((each) => sources ?? each.entries.length === 0)) {
        const selected = (sources ?? []).filter(
          (each) =>
            isLive(each) && entries.some(({ selector = {} }) => matchesSelector(selector, each.metadata.labels)),
        );
        const planned = selected.flatMap((each) => planRecords(zone, each, each.status?.endpoints ?? []));
        await writeRecords(client, this.#caches, replaced, this.#settle(zone, planned, replaced).granted).catch(
          (error: unknown) => failures.push(error),
        );
      }
      if (failures.length > 0) throw failures[0];
    });
  }

  /** Undefined if their CRD is not installed, which says nothing of the sources and so deletes nothing. */
  async #readAnnounced(client: KubeClient, only: SourceRef | undefined): Promise<Announced[] | undefined> {
    const kind = await this.#sourceKinds.named('endpoints.changed', ANNOUNCED_KIND);
    try {
      return kind && (await client.list(kind, { fieldSelector: only && `metadata.name=${only.name}` }));
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }
}
