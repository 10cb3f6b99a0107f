import {
  deferred,
  keyOf,
  sameJson,
  stalled,
  withOutcome,
  timestamp,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { bindyFinalizer } from '../api/group.ts';
import { apexSchema, DNSZone, type Zone } from '../api/zone.ts';
import { namespaceOf } from '../caches.ts';
import { setFindings } from '../conditions.ts';
import type { Context } from '../context.ts';
import type { EndpointRecords } from '../endpoints/endpoint-records.ts';
import { isServing, serialsIn } from '../servers/fleet.ts';
import { instanceOf } from '../servers/labels.ts';
import { chooseSerial, contradicts } from '../zone-data/serial.ts';
import type { Publications } from './publications.ts';
import type { BurstThrottle } from './burst-throttle.ts';
import { apexOf, isLive, isSubstantial } from './selection.ts';
import type { ZoneContent } from './zone-content.ts';
import { reportOn } from './zone-status.ts';

/** Pods usually have a change well within this time. */
const CONFIRMATION_WAIT_MS = 250;

export interface ZoneContext extends Context {
  readonly publications: Publications;
  readonly endpoints: EndpointRecords;
  readonly throttle: BurstThrottle;
}

/** Brings the status draft up to date with what the pods answer now. */
function report(
  zone: Zone,
  content: ZoneContent,
  serial: number,
  run: Run<Zone>,
  { caches, placement, fleet }: Context,
): Outcome {
  const { uid, generation } = zone.metadata;
  const { status, findings, outcome } = reportOn({
    zone,
    content,
    serial,
    placement: placement.current.zones.get(uid) ?? { method: 'instances', assigned: [], leaving: [], refusals: [] },
    readyPodsOf: ({ metadata }) =>
      fleet.readings(metadata, content.compiler.apex.name, uid).filter(({ pod }) => isServing(pod)),
    problem: apexOf(zone).problem,
    now: timestamp(run.now()),
  });
  const secondaries = (status.servedBy ?? [])
    .flatMap((ref) => caches.instances.get(ref) ?? [])
    .filter(({ spec }) => spec.role === 'secondary');
  const secondaryIps = secondaries.flatMap((instance) => instance.status?.serviceAddress ?? []);
  Object.assign(run.status, status, { secondaryIps, observedGeneration: generation });
  setFindings(run, findings);
  run.status.conditions = withOutcome(run.status.conditions ?? [], outcome, generation, run.now());
  return outcome;
}

async function reconcile(zone: Zone, run: Run<Zone>, context: ZoneContext): Promise<Outcome> {
  const { manager, publications, endpoints, fleet, cacheRefresh, throttle } = context;
  const { apex, problem } = apexOf(zone);
  if (!apex) return stalled('InvalidSpec', problem ?? '');
  const gatheringMs = throttle.gatheringMs(publications.contentOf(zone)?.publishedAt ?? -Infinity);
  if (gatheringMs > 0) return deferred({ recheckAfterMs: gatheringMs });
  await endpoints.ensureFresh(zone, run);

  const content = publications.compile(zone, apex);
  const versions = { recorded: run.status, served: content.servedVersion };
  let asked: number[] = [];
  if (contradicts(content.compiler.contentHash, versions)) {
    await cacheRefresh.ensureFresh(run.signal);
    // If status was restored from a backup, only the pods know which serials have been used.
    asked = await fleet.askSerials(run.status.servedBy ?? [], apex.name);
    publications.compile(zone, apex);
  }
  const { contentHash } = content.compiler;
  const serial = chooseSerial(contentHash, {
    ...versions,
    seen: [...asked, ...serialsIn(publications.readings(content))],
    floor: zone.spec.soaRecord.serial,
    unixTime: Math.floor(run.now().getTime() / 1000),
  });
  const publishedApex = problem === undefined ? apexSchema.parse(zone.spec) : run.status.publishedApex;
  const version = { serial, contentHash, publishedApex };
  if (!sameJson({ ...run.status, ...version }, run.status)) {
    Object.assign(run.status, version);
    report(zone, content, serial, run, context);
    // Of two leaders that chose one serial, only one gets past this.
    await run.checkpoint('PublishSerial', run.status);
  }
  run.signal.throwIfAborted();
  publications.publish(content, serial);
  publications.reviewUnconfirmed(content);

  // Each pod's answer wakes the zone. Reporting them one by one would cost a write for each.
  const patienceMs = content.publishedAt + CONFIRMATION_WAIT_MS - manager.clock.now();
  const isPending = patienceMs > 0 && publications.confirmation(content, serial) === 'pending';
  return isPending ? deferred({ recheckAfterMs: patienceMs }) : report(zone, content, serial, run, context);
}

export function controlZones(context: ZoneContext): void {
  const { manager, caches, placement, fleet, publications, endpoints, throttle } = context;
  const zonesOn = (instance: { name: string; namespace?: string | undefined }): Zone[] =>
    manager.leading ? [...(placement.current.catalogs.get(keyOf(instance))?.values() ?? [])] : [];
  const controller = manager
    .control({
      kind: DNSZone,
      obsoleteFinalizers: [bindyFinalizer('DNSZone')],
      tenantOf: namespaceOf,
      reconcile: (zone, run) => reconcile(zone, run, context),
    })
    .watch(caches.pods, (pod, { previous, object }) => {
      const hasJoinedOrLeft = previous ? isServing(previous) !== isServing(object) : isServing(object);
      return hasJoinedOrLeft ? zonesOn(instanceOf(pod)).map(({ metadata }) => metadata) : [];
    })
    .watch(caches.instances, (instance, change) => {
      const hasNewAddress = !sameJson(change.previous?.status?.serviceAddress, change.object.status?.serviceAddress);
      return isSubstantial(change) || hasNewAddress ? zonesOn(instance.metadata).map(({ metadata }) => metadata) : [];
    });
  for (const { informer } of Object.values(caches.records)) {
    informer.onChange((change) => {
      if (!isSubstantial(change)) return;
      if (!change.initial) throttle.noteChange();
      for (const zone of [...publications.notice(change.object), ...endpoints.notice(change)])
        controller.wakeAfter(change, zone.metadata);
    });
  }
  caches.zones.onChange(({ type, object }) => {
    if (type === 'deleted' || !isLive(object)) publications.remove(object);
  });
  placement.on('zoneMoved', (zone) => {
    controller.wake(zone.metadata);
    publications.emit('recordsAffected', namespaceOf(zone), publications.contentOf(zone)?.recordIds() ?? []);
  });
  fleet.on('reading', (pod, name) => {
    const zone = placement.current.catalogs.get(keyOf(instanceOf(pod)))?.get(name);
    if (zone) controller.wake(zone.metadata);
  });
}
