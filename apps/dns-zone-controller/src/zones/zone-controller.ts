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
import { namespaceOf } from '../objects/caches.ts';
import { setFindings } from '../objects/conditions.ts';
import type { Context, TermContext } from '../leader/context.ts';
import type { Wake } from '../leader/term.ts';
import type { EndpointRecords } from '../endpoints/endpoint-records.ts';
import { serialsIn } from '../leader/fleet.ts';
import { isServing, instanceOf } from '../objects/pods.ts';
import { chooseSerial, contradicts } from '../zone-data/serial.ts';
import { apexOf, isSubstantial } from '../objects/selection.ts';
import type { ZoneContent } from '../leader/zone-content.ts';
import { reportOn } from './zone-status.ts';

/** Pods usually have a change well within this time. */
const CONFIRMATION_WAIT_MS = 250;

/** Brings the status draft up to date with what the pods answer now. */
function report(
  zone: Zone,
  content: ZoneContent,
  serial: number,
  run: Run<Zone>,
  { caches, term: { placement, fleet } }: TermContext,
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

async function reconcile(
  zone: Zone,
  run: Run<Zone>,
  context: TermContext,
  endpoints: EndpointRecords,
): Promise<Outcome> {
  const { manager, term, throttle } = context;
  const { publications, fleet } = term;
  const { apex, problem } = apexOf(zone);
  if (!apex) return stalled('InvalidSpec', problem ?? '');
  const gatheringMs = throttle.gatheringMs(publications.of(zone)?.publishedAt ?? -Infinity);
  if (gatheringMs > 0) return deferred({ recheckAfterMs: gatheringMs });
  await endpoints.ensureFresh(zone, run);

  const publication = publications.compile(zone, apex);
  const { content } = publication;
  const versions = { recorded: run.status, served: publication.servedVersion };
  let asked: number[] = [];
  if (contradicts(content.compiler.contentHash, versions)) {
    await term.ensureFresh(run.signal);
    // If status was restored from a backup, only the pods know which serials have been used.
    asked = await fleet.askSerials(run.status.servedBy ?? [], apex.name);
    publications.compile(zone, apex);
  }
  const { contentHash } = content.compiler;
  const serial = chooseSerial(contentHash, {
    ...versions,
    seen: [...asked, ...serialsIn(publications.readings(publication))],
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
  publications.publish(publication, serial, manager.clock.now());
  publications.reviewUnconfirmed(publication);

  // Each pod's answer wakes the zone. Reporting them one by one would cost a write for each.
  const patienceMs = publication.publishedAt + CONFIRMATION_WAIT_MS - manager.clock.now();
  const isPending = patienceMs > 0 && publications.confirmation(publication, serial) === 'pending';
  return isPending ? deferred({ recheckAfterMs: patienceMs }) : report(zone, content, serial, run, context);
}

export function controlZones(context: Context, endpoints: EndpointRecords): Wake['zone'] {
  const { manager, caches, leadership, throttle } = context;
  const zonesOn = (instance: { name: string; namespace?: string | undefined }): Zone[] => [
    ...(leadership.term?.placement.current.catalogs.get(keyOf(instance))?.values() ?? []),
  ];
  const controller = manager
    .control({
      kind: DNSZone,
      obsoleteFinalizers: [bindyFinalizer('DNSZone')],
      tenantOf: namespaceOf,
      reconcile: (zone, run) => leadership.inTerm((term) => reconcile(zone, run, { ...context, term }, endpoints)),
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
      for (const zone of [...(leadership.term?.publications.notice(change.object) ?? []), ...endpoints.notice(change)])
        controller.wakeAfter(change, zone.metadata);
    });
  }
  return (zone) => controller.wake(zone);
}
