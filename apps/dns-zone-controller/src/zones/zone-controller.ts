import {
  deferred,
  done,
  isOutcome,
  keyOf,
  mergeOutcomes,
  sameJson,
  stalled,
  withOutcome,
  type Outcome,
  type Run,
} from '@trimtab/reconcile-kit';
import { ancestorsOf } from '@trimtab/zone-data/names';
import { bindyFinalizer } from '../api/group.ts';
import { DNSZone, type Zone } from '../api/zone.ts';
import type { EndpointRecords } from '../endpoints/endpoint-records.ts';
import type { Context, TermContext } from '../leader/context.ts';
import type { LocatePrimary } from '../leader/primary-service.ts';
import type { Publication } from '../leader/publication.ts';
import type { Wake } from '../leader/term.ts';
import { namespaceOf } from '../objects/caches.ts';
import { setFindings } from '../objects/conditions.ts';
import { instanceOf, isServing } from '../objects/pods.ts';
import { apexOf, isSubstantial } from '../objects/selection.ts';
import { publish } from './publish.ts';
import { signingFindings } from './signing-status.ts';
import { awaitsParent, type SigningPlan } from './signing.ts';
import { admitKeyHolders } from './zone-keys.ts';
import { reportOn, secondaryStandings } from './zone-status.ts';

/** Pods usually have a change well within this time. */
const CONFIRMATION_WAIT_MS = 250;

interface Parts {
  readonly endpoints: EndpointRecords;
  readonly locatePrimary: LocatePrimary;
}

type ZoneContext = TermContext & Parts & { readonly wake: Wake['zone'] };

/** Brings the status draft up to date with what the pods answer now. */
function report(
  zone: Zone,
  publication: Publication,
  plan: SigningPlan,
  keyProblems: string[],
  run: Run<Zone>,
  context: ZoneContext,
): Outcome {
  const {
    caches,
    term: { placement, fleet },
    endpoints,
    locatePrimary,
  } = context;
  const {
    metadata: { uid, generation },
    spec,
  } = zone;
  const { content } = publication;
  const serial = (plan.isFrozen ? publication.served?.serial : undefined) ?? run.status.serial ?? 0;
  const secondaries = secondaryStandings(zone, serial, publication.secondaries.readings());
  const {
    status,
    findings,
    outcome: served,
  } = reportOn({
    ...{ zone, content, serial, keyProblems, secondaries },
    placement: placement.current.zones.get(uid) ?? { method: 'instances', assigned: [], leaving: [], refusals: [] },
    readyPodsOf: ({ metadata }) =>
      fleet.readings(metadata, content.compiler.apex.name, uid).filter(({ pod }) => isServing(pod)),
    problem: apexOf(zone).problem,
    now: run.now(),
  });
  const secondaryIps = (status.servedBy ?? [])
    .flatMap((ref) => caches.instances.get(ref) ?? [])
    .flatMap((instance) => (instance.spec.role === 'secondary' ? (instance.status?.serviceAddress ?? []) : []));
  const addressFor = (entries: unknown[] | undefined): string | undefined => {
    const primary = entries?.length ? locatePrimary(run) : undefined;
    return isOutcome(primary) ? undefined : primary?.published;
  };
  const addresses = { updateAddress: addressFor(spec.dynamicUpdates), transferAddress: addressFor(spec.secondaries) };
  Object.assign(run.status, status, addresses, { secondaryIps, observedGeneration: generation });
  setFindings(run, [...findings, ...signingFindings(zone, plan, run.now().getTime()), ...endpoints.findingsOn(zone)]);
  // A copy to serve may come with any pod.
  const recheckAfterMs = plan.isFrozen && plan.state && !publication.served ? 1000 : plan.recheckAfterMs;
  const outcome = mergeOutcomes(
    plan.problem,
    served,
    recheckAfterMs === undefined ? undefined : done({ recheckAfterMs }),
  );
  run.status.conditions = withOutcome(run.status.conditions ?? [], outcome, generation, run.now());
  return outcome;
}

async function reconcile(zone: Zone, run: Run<Zone>, context: ZoneContext): Promise<Outcome> {
  const {
    manager,
    caches,
    term: { publications },
    throttle,
    endpoints,
  } = context;
  const { apex, problem } = apexOf(zone);
  if (!apex) return stalled('InvalidSpec', problem ?? '');
  const gatheringMs = throttle.gatheringMs(publications.of(zone)?.publishedAt ?? -Infinity);
  if (gatheringMs > 0) return deferred({ recheckAfterMs: gatheringMs });
  await endpoints.ensureFresh(zone, run);
  if (!caches.zones.get(zone.metadata)) return deferred();

  const publication = publications.obtain(zone, apex);
  const keyProblems = await admitKeyHolders(zone, publication, run, context);
  const describe = (plan: SigningPlan): Outcome => report(zone, publication, plan, keyProblems, run, context);
  const plan = await publication.inTurn(() => publish({ zone, publication, run, context, describe }, apex));
  publications.reviewUnconfirmed(publication);
  for (const child of caches.zonesBelow(apex.name))
    if (awaitsParent(child.status?.dnssec?.phase)) context.wake(child.metadata);

  // Each pod's answer wakes the zone. Reporting them one by one would cost a write for each.
  const patienceMs = publication.publishedAt + CONFIRMATION_WAIT_MS - manager.clock.now();
  const { serial = 0 } = run.status;
  const isPending =
    publications.confirmation(publication, serial) === 'pending' ||
    [...publication.secondaries.readings().values()].some((reading) => reading !== serial);
  return patienceMs > 0 && isPending ? deferred({ recheckAfterMs: patienceMs }) : describe(plan);
}

export function controlZones(context: Context, parts: Parts): Wake['zone'] {
  const { endpoints } = parts;
  const wake: Wake['zone'] = (zone) => controller.wake(zone);
  const { manager, caches, leadership, throttle } = context;
  const zonesOn = (instance: { name: string; namespace?: string | undefined }): Zone[] => [
    ...(leadership.term?.placement.current.catalogs.get(keyOf(instance))?.values() ?? []),
  ];
  const controller = manager
    .control({
      kind: DNSZone,
      obsoleteFinalizers: [bindyFinalizer('DNSZone')],
      tenantOf: namespaceOf,
      reconcile: (zone, run) => leadership.inTerm((term) => reconcile(zone, run, { ...context, ...parts, term, wake })),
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
  caches.zones.onChange(({ type, object, previous }) => {
    const seenByParent = (zone: Zone | undefined): unknown => [
      zone?.metadata.generation,
      zone?.status?.servedBy,
      zone?.status?.dnssec,
    ];
    if (type !== 'deleted' && sameJson(seenByParent(previous), seenByParent(object))) return;
    const above = [object, previous ?? object].flatMap((zone) => [...ancestorsOf(apexOf(zone).apex?.name ?? '')]);
    for (const { metadata, status } of above.flatMap(caches.zonesNamed)) if (status?.dnssec?.signed) wake(metadata);
  });
  endpoints.wakeWith(wake);
  return wake;
}
