// A record's own controller only reports. Its zones publish it, so it needs no finalizer.
import { hash } from 'node:crypto';
import {
  deferred,
  done,
  findCondition,
  isReady,
  keyOf,
  mergeOutcomes,
  stalled,
  wait,
  timestamp,
  type Clock,
  type Controller,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { relativeTo } from '@trimtab/zone-data/names';
import type { RecordSpec, RecordSpecs } from '@trimtab/zone-data/specs';
import { bindyFinalizer, referenceTo } from '../api/group.ts';
import { parseRecordId, recordId, recordKinds, recordTypes, type DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { namespaceOf } from '../objects/caches.ts';
import { apexOf, byAge, isLive, isSubstantial, selects } from '../objects/selection.ts';
import type { Context, TermContext } from '../leader/context.ts';
import type { Wake } from '../leader/term.ts';

/** A record that is served within this time gets one status write, not two. */
const PATIENCE_MS = 2000;

/** What status already says of this generation. It stands while a new leader finds its feet. */
function lastOutcome(record: DnsRecord): Outcome | undefined {
  const { status, reason = '', message = '', observedGeneration } = findCondition(record, 'Ready') ?? {};
  if (status === undefined || observedGeneration !== record.metadata.generation) return undefined;
  if (status === 'True') return done({ reason, message });
  return (findCondition(record, 'Stalled') ? stalled : wait)(reason, message);
}

/** When a run first found a version of a record unpublished. The cache keeps one `metadata` for each version. */
const firstSeenAt = new WeakMap<DnsRecord['metadata'], number>();

/** The zone wakes the record when it has got further. Status says so only if that takes a while. */
function publishing(message: string, since: number, clock: Clock): Outcome {
  const patienceMs = since + PATIENCE_MS - clock.now();
  return patienceMs > 0 ? deferred({ recheckAfterMs: patienceMs }) : wait('Publishing', message);
}

/** Returns nothing while the zone has not taken in this version of the record. */
function outcomeIn(
  zone: Zone,
  record: DnsRecord,
  run: Run<DnsRecord>,
  { manager, term: { placement, publications } }: TermContext,
): Outcome | undefined {
  const { apex } = apexOf(zone);
  const zoneKey = keyOf(zone.metadata);
  if (!apex) return wait('ZoneNotConfigured', `DNSZone ${zoneKey} has an invalid spec`);
  const publication = publications.of(zone);
  const verdict = publication?.content.verdictOn(record);
  if (!publication || !verdict) return undefined;

  const { fault, warning, owner = apex.name, serial } = verdict;
  if (fault) return stalled(fault.reason, `Not served in ${apex.name}: ${fault.message}`);
  const { assigned = [], leaving = [] } = placement.current.zones.get(zone.metadata.uid) ?? {};
  if (assigned.length + leaving.length === 0)
    return wait('NoPrimaryInstances', `No instance serves DNSZone ${zoneKey}`);
  // Pods come and go, and the zone's status tells of that. Thousands of records need not repeat it.
  const isNews = !isReady(record) || record.status?.zone !== run.status.zone;
  const confirmation = isNews ? publications.confirmation(publication, serial) : 'confirmed';
  if (confirmation !== 'confirmed') {
    publication.content.unconfirmed.set(recordId(record), serial);
    const since = confirmation === 'pending' ? verdict.publishedAt : -Infinity;
    return publishing(`Waiting for the pods of DNSZone ${zoneKey} to serve it`, since, manager.clock);
  }
  if (run.status.zone === apex.name) run.status.publishedName = relativeTo(owner, apex.name);
  return done({
    reason: 'ReconcileSucceeded',
    message: `Served as ${owner}${warning === undefined ? '' : `, but ${warning}`}`,
  });
}

function addressesOf(spec: RecordSpec): string | undefined {
  const { ipv4Addresses, ipv4Address, ipv6Addresses, ipv6Address } = spec as RecordSpecs['A'] & RecordSpecs['AAAA'];
  return (
    [ipv4Addresses, ipv4Address, ipv6Addresses, ipv6Address]
      .flatMap((given) => given ?? [])
      .join()
      .slice(0, 4096) || undefined
  );
}

function awaitZone(zone: Zone, record: DnsRecord, clock: Clock): Outcome {
  const known = record.status?.zoneRef && lastOutcome(record);
  if (known) return known;
  const since = firstSeenAt.get(record.metadata) ?? clock.now();
  firstSeenAt.set(record.metadata, since);
  return publishing(`Waiting for DNSZone ${keyOf(zone.metadata)} to publish it`, since, clock);
}

function reconcile(record: DnsRecord, run: Run<DnsRecord>, context: TermContext): Outcome {
  const zones = context.caches.zonesIn(namespaceOf(record)).filter((zone) => isLive(zone) && selects(zone, record));
  const [first] = zones.sort(byAge);
  const zoneName = first && apexOf(first).apex?.name;
  Object.assign(run.status, {
    zone: zoneName,
    zoneRef: first && { ...referenceTo(first), zoneName },
    addresses: addressesOf(record.spec),
  });
  if (!first) {
    run.status.publishedName = undefined;
    return wait(
      'NotSelected',
      "No DNSZone in this namespace selects it. Give it labels that match a zone's recordsFrom",
    );
  }

  const outcomes = zones.map((zone) => outcomeIn(zone, record, run, context));
  const behind = zones.find((_, index) => outcomes[index] === undefined);
  const outcome = behind ? awaitZone(behind, record, context.manager.clock) : mergeOutcomes(...outcomes);
  const recordHash = hash('sha256', JSON.stringify(record.spec));
  if (outcome.type === 'stalled') run.status.publishedName = undefined;
  if (outcome.type === 'done' && recordHash !== run.status.recordHash)
    Object.assign(run.status, { recordHash, lastUpdated: timestamp(run.now()) });
  return outcome;
}

export function controlRecords(context: Context): Wake['records'] {
  const { manager, caches, leadership, throttle } = context;
  const controllers = new Map(
    recordTypes.map((type) => {
      const { inNamespace } = caches.records[type];
      const controller: Controller<DnsRecord> = manager
        .control({
          kind: recordKinds[type],
          obsoleteFinalizers: [bindyFinalizer(`${type}Record`)],
          tenantOf: namespaceOf,
          concurrency: 16,
          namedInMetrics: false,
          reconcile: (record, run) =>
            throttle.holds(record.metadata.uid, () => controller.wake(record.metadata))
              ? deferred()
              : leadership.inTerm((term) => reconcile(record, run, { ...context, term })),
        })
        // A zone that has never been valid has no content through which to reach its records.
        .watch(caches.zones, (zone, change) =>
          isSubstantial(change) && !apexOf(zone).apex
            ? inNamespace(namespaceOf(zone))
                .filter((record) => selects(zone, record))
                .map(({ metadata }) => metadata)
            : [],
        );
      return [type, controller];
    }),
  );
  return (namespace, ids) => {
    for (const id of ids) {
      const { type, name } = parseRecordId(id);
      controllers.get(type)?.wake({ namespace, name });
    }
  };
}
