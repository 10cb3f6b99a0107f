import type { SourceKinds, SourceOf, Subscription } from '@trimtab/event-bus';
import {
  isNotFound,
  messageOf,
  sameJson,
  traceAnnotations,
  type Change,
  type KubeClient,
  type Run,
} from '@trimtab/reconcile-kit';
import pLimit from 'p-limit';
import { recordKinds, typeOf, type DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { namespaceOf, type Caches } from '../objects/caches.ts';
import type { Context } from '../leader/context.ts';
import { endpointOf, isLive, isOwnedBy } from '../objects/selection.ts';
import { planRecords, sourceId, type PlannedRecord } from './plan.ts';

type Source = SourceOf<'endpoints.changed'>;
type SourceRef = Parameters<typeof sourceId>[0];

const GENERATED_TYPES = ['A', 'AAAA', 'CNAME'] as const;

/** Keeps the record objects for zones' `endpointsFrom`. All it does is write to Kubernetes, so any replica may. */
export class EndpointRecords {
  readonly #caches: Caches;
  readonly #client: KubeClient;
  readonly #sourceKinds: SourceKinds;
  readonly #indexes: ((zoneUid: string) => DnsRecord[])[];
  /** Zones, by uid, whose generated records someone has edited or deleted. */
  readonly #disturbed = new Set<string>();
  /** A pass that read its sources earlier must not write after one that read them later. */
  readonly #inTurn = pLimit(1);

  constructor({ caches, manager }: Context, sourceKinds: SourceKinds) {
    this.#sourceKinds = sourceKinds;
    this.#caches = caches;
    this.#client = manager.client;
    this.#indexes = GENERATED_TYPES.map((type) =>
      caches.records[type].informer.index((record) =>
        endpointOf(record) === undefined ? [] : (record.metadata.ownerReferences ?? []).map(({ uid }) => uid),
      ),
    );
  }

  get subscription(): Subscription<'endpoints.changed'> {
    return {
      event: 'endpoints.changed',
      handle: (_, source, signal) => this.#sync(() => this.#caches.zones.list(), this.#client.with({ signal }), source),
      sweep: (signal) => this.#sync(() => this.#caches.zones.list(), this.#client.with({ signal })),
    };
  }

  /** Returns the zone that must check its generated records after this change, if any. */
  notice({ type, object, previous = object }: Change<DnsRecord>): Zone[] {
    if (type === 'added' || endpointOf(previous) === undefined) return [];
    const owners = this.#caches.zonesIn(namespaceOf(previous)).filter((zone) => isOwnedBy(previous, zone));
    for (const { metadata } of owners) this.#disturbed.add(metadata.uid);
    return owners;
  }

  /** Acts at once on a new or changed zone. A failure is left to the sweep, so that the zone is still published. */
  async ensureFresh(zone: Zone, run: Run<Zone>): Promise<void> {
    const isChanged =
      this.#disturbed.delete(zone.metadata.uid) || zone.status?.observedGeneration !== zone.metadata.generation;
    if (!(isChanged || run.requested) || !this.#isConcerned(zone)) return;
    await this.#sync(() => [zone], run.client).catch((error: unknown) => {
      run.log.warn({ cause: messageOf(error) }, 'could not update the records of endpointsFrom');
    });
  }

  #generatedFor(zone: Zone): DnsRecord[] {
    return this.#indexes
      .flatMap((recordsOf) => recordsOf(zone.metadata.uid))
      .filter((record) => namespaceOf(record) === namespaceOf(zone));
  }

  #isConcerned(zone: Zone): boolean {
    return isLive(zone) && (Boolean(zone.spec.endpointsFrom?.length) || this.#generatedFor(zone).length > 0);
  }

  /** Brings zones in line with one source, or with all. */
  #sync(zonesToSync: () => Zone[], client: KubeClient, source?: SourceRef): Promise<void> {
    return this.#inTurn(async () => {
      const only = source && sourceId(source);
      // Taken before the sources are read, so that a record made meanwhile for a new source is not thought stale.
      const zones = zonesToSync()
        .filter((zone) => this.#isConcerned(zone))
        .map((zone) => ({
          zone,
          existing: this.#generatedFor(zone).filter((record) => only === undefined || endpointOf(record) === only),
        }));
      const sourcesByKind = new Map<string, Source[] | undefined>();
      for (const kind of new Set(zones.flatMap(({ zone }) => sourceKindsOf(zone)))) {
        sourcesByKind.set(kind, await this.#readSources(client, kind, source));
      }
      const writes = zones
        .filter(({ zone }) => sourceKindsOf(zone).every((kind) => sourcesByKind.get(kind)))
        .flatMap(({ zone, existing }) => {
          const sources = [...sourcesByKind.values()].flatMap((ofKind) => ofKind ?? []);
          return this.#writesFor(
            client,
            existing,
            sources.flatMap((each) => planRecords(zone, each)),
          );
        });
      const failures: unknown[] = [];
      for (const write of writes) await write().catch((error: unknown) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    });
  }

  /** Undefined if their CRD is not installed, which says nothing of the sources and so deletes nothing. */
  async #readSources(client: KubeClient, kindName: string, only: SourceRef | undefined): Promise<Source[] | undefined> {
    if (only && (only.kind !== kindName || !/^[a-z0-9.-]+$/.test(only.name))) return [];
    const kind = await this.#sourceKinds.named('endpoints.changed', kindName);
    try {
      return kind && (await client.list(kind, { fieldSelector: only && `metadata.name=${only.name}` }));
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  #writesFor(
    client: KubeClient,
    existing: readonly DnsRecord[],
    planned: readonly PlannedRecord[],
  ): (() => Promise<unknown>)[] {
    const unplanned = new Map(existing.map((record) => [`${typeOf(record)} ${record.metadata.name}`, record]));
    const applies = planned.flatMap(({ type, manifest }) => {
      const key = `${type} ${manifest.metadata.name}`;
      const live = unplanned.get(key);
      unplanned.delete(key);
      // Only the planned fields are compared: a user may add a TTL.
      if (live && sameJson(live.spec, { ...live.spec, ...manifest.spec })) return [];
      const metadata = {
        ...manifest.metadata,
        annotations: { ...manifest.metadata.annotations, ...traceAnnotations() },
      };
      return async () =>
        this.#caches.records[type].informer.remember(await client.apply(recordKinds[type], { ...manifest, metadata }));
    });
    const deletes = unplanned
      .values()
      .map((record) => () => client.delete(recordKinds[typeOf(record)], record.metadata, { uid: record.metadata.uid }));
    return [...applies, ...deletes];
  }
}

function sourceKindsOf({ spec }: Zone): string[] {
  return (spec.endpointsFrom ?? []).map(({ kind }) => kind);
}
