// What a zone's status says, given where it is placed and what the pods answer. Pure.
import { done, keyOf, stalled, timestamp, wait, type Finding, type Outcome } from '@trimtab/reconcile-kit';
import { isAddress } from '@trimtab/zone-data/desired-records';
import type { DomainName } from '@trimtab/zone-data/names';
import { spellValues } from '@trimtab/zone-data/record-data';
import { referenceTo } from '../api/group.ts';
import { Bind9Instance, type Instance } from '../api/servers.ts';
import type { InstanceStanding, Zone, ZoneStatus } from '../api/zone.ts';
import { listSome, noteIfAny } from '../objects/conditions.ts';
import type { Refusal, ZonePlacement } from '../placement/placement.ts';
import type { Reading } from '../hidden-primary/secondary-client.ts';
import type { PodReading } from '../leader/fleet.ts';
import type { ZoneContent } from '../leader/zone-content.ts';

const DAY_SECONDS = 86_400;

export interface ZoneFacts {
  /** With its status as it was before this run. */
  readonly zone: Zone;
  readonly content: ZoneContent;
  readonly serial: number;
  readonly placement: ZonePlacement;
  readonly readyPodsOf: (instance: Instance) => PodReading[];
  /** What is wrong with the spec, while the last valid one stays in service. */
  readonly problem: string | undefined;
  /** What is wrong with the keys of `dynamicUpdates` and `secondaries`. */
  readonly keyProblems: readonly string[];
  readonly secondaries: ZoneStatus['secondaries'];
  readonly now: Date;
}

export interface ZoneReport {
  readonly status: ZoneStatus;
  readonly findings: Finding[];
  readonly outcome: Outcome;
}

function standingOn(
  instance: Instance,
  { zone, serial, readyPodsOf, now }: ZoneFacts,
): { standing: InstanceStanding; lagging: string[] } {
  const before = zone.status?.bind9Instances?.find((each) => keyOf(each) === keyOf(instance.metadata));
  // A new leader takes its predecessor's word until it has asked.
  const wasConfirmed = before?.status === 'Configured' && zone.status?.serial === serial;
  const pods = readyPodsOf(instance);
  const behind = pods.filter(({ reading }) => reading !== serial && !(reading === undefined && wasConfirmed));
  const lagging = behind.map(({ pod, reading }) => pod.metadata.name + (reading === 'silent' ? ' (no answer)' : ''));
  const isConfigured = pods.length > 0 && behind.length === 0;
  const obstacle = pods.length === 0 ? 'No pod is ready' : `Waiting for ${listSome(lagging)}`;
  const standing: InstanceStanding = {
    ...referenceTo(instance),
    status: isConfigured ? 'Configured' : 'Claimed',
    message: isConfigured ? undefined : obstacle,
    lastReconciledAt:
      before?.lastReconciledAt ?? (pods.some(({ hasLoaded }) => hasLoaded) ? timestamp(now) : undefined),
  };
  return { standing, lagging };
}

/** The instances that must go on serving the zone, because those that it is moving to do not yet. */
function stillNeeded({ placement: { assigned, leaving, refusals }, readyPodsOf }: ZoneFacts): Instance[] {
  const hasArrived = (instance: Instance): boolean => {
    const pods = readyPodsOf(instance);
    return pods.length > 0 && pods.every(({ hasLoaded }) => hasLoaded);
  };
  const running = assigned.filter(({ spec }) => spec.replicas > 0);
  const isWantedNowhere = assigned.length + refusals.length === 0;
  return isWantedNowhere || (running.length > 0 && running.every(hasArrived)) ? [] : leaving;
}

function refused({ instance: { name, namespace }, message }: Refusal): InstanceStanding {
  return { apiVersion: Bind9Instance.apiVersion, kind: Bind9Instance.kind, name, namespace, status: 'Failed', message };
}

function nameServersOf({ compiler }: ZoneContent): DomainName[] {
  const nsRecords = compiler.at(compiler.apex.name).filter(({ data }) => data.type === 'NS');
  return [...new Set(nsRecords.flatMap(({ data }) => data.hosts ?? []))].sort();
}

function delegationOf(content: ZoneContent): ZoneStatus['delegation'] {
  return nameServersOf(content).map((host) => {
    const addresses = content.compiler
      .at(host)
      .filter(isAddress)
      .flatMap(({ data }) => spellValues(data));
    return { hostname: `${host}.`, addresses: addresses.length === 0 ? undefined : [...new Set(addresses)].sort() };
  });
}

export function secondaryStandings(
  { spec, status }: Zone,
  serial: number,
  readings: ReadonlyMap<string, Reading | undefined>,
): ZoneStatus['secondaries'] {
  if (!spec.secondaries?.length) return undefined;
  return [...readings].map(([address, reading]) => {
    // A new leader takes its predecessor's word until it has asked.
    const known =
      reading === undefined && status?.serial === serial
        ? status.secondaries?.find((each) => each.address === address)
        : undefined;
    return known ?? { address, state: reading === serial ? 'Current' : reading === 'silent' ? 'NoAnswer' : 'Behind' };
  });
}

function strangers({ zone, placement: { method, assigned } }: ZoneFacts): string[] {
  const others = assigned
    .map(({ metadata }) => metadata.namespace ?? '')
    .filter((name) => name !== zone.metadata.namespace);
  if (method === 'instances' || zone.spec.instanceNamespaces || others.length === 0) return [];
  return [
    `An instance in any namespace can match this zone, and those in ${listSome([...new Set(others)])} do. Set spec.instanceNamespaces`,
  ];
}

function findingsOf(facts: ZoneFacts): Finding[] {
  const {
    zone: { spec },
    content,
    placement,
    readyPodsOf,
    keyProblems,
    secondaries = [],
  } = facts;
  const silent = secondaries.flatMap(({ address, state }) => (state === 'NoAnswer' ? address : []));
  const { apex } = content.compiler;
  const unready = placement.assigned.filter(
    (instance) => instance.spec.replicas > 0 && readyPodsOf(instance).length === 0,
  );
  const troubles = [
    ...(content.faultyRecords.size === 0
      ? []
      : [`These records are not served: ${listSome([...content.faultyRecords])}`]),
    ...(unready.length === 0 ? [] : [`No pod is ready in ${listSome(unready.map(({ metadata }) => keyOf(metadata)))}`]),
    ...keyProblems,
    ...(silent.length === 0
      ? []
      : [`These secondaries give no answer that is signed with their key: ${listSome(silent)}`]),
  ];
  const deprecated = (['clusterRef', 'clusterProviderRef'] as const).filter((field) => spec[field]);
  const effect =
    placement.method === 'instances'
      ? 'has no effect beside spec.instances'
      : 'was expanded to the instances in status.servedBy';
  const risks = [
    ...(apex.soa.expire < DAY_SECONDS
      ? [`soaRecord.expire is under a day: pods stop answering if the controller is away for ${apex.soa.expire} s`]
      : []),
    ...(spec.dnssecPolicy === 'default' && apex.soa.expire >= DAY_SECONDS && apex.soa.expire < 7 * DAY_SECONDS
      ? ['soaRecord.expire is under a week, so pods stop answering long before the signatures expire']
      : []),
    ...strangers(facts),
    ...nameServersOf(content).flatMap((host) => content.compiler.hostWarning(host) ?? []),
    ...apex.foreignGlue.map((host) => `${host} is outside the zone, so its address in nameServers has no effect`),
  ];
  return [
    ...noteIfAny('Degraded', 'ReconcileDegraded', troubles),
    ...noteIfAny(
      'Deprecated',
      'DeprecatedField',
      deprecated.map((field) => `spec.${field} is deprecated, and ${effect}`),
    ),
    ...noteIfAny('AtRisk', 'RiskySettings', risks),
  ];
}

function outcomeOf(
  { placement: { assigned, refusals }, problem, serial, readyPodsOf }: ZoneFacts,
  lagging: string[],
  kept: Instance[],
): Outcome {
  const keys = (instances: Instance[]): string => listSome(instances.map(({ metadata }) => keyOf(metadata)));
  const [refusal] = refusals;
  if (problem !== undefined)
    return stalled('InvalidSpec', `${problem}. The last valid SOA and name servers are still served`);
  if (refusal)
    return (refusal.reason === 'InstanceNotFound' ? wait : stalled)(
      refusal.reason,
      `Not served as asked: ${refusal.message}`,
    );
  if (assigned.length === 0) return wait('NoInstances', 'No Bind9Instance serves the zone. Name one in spec.instances');
  if (assigned.every((instance) => readyPodsOf(instance).length === 0))
    return wait('NoReadyPods', `No pod is ready in ${keys(assigned)}`);
  if (lagging.length > 0) return wait('Publishing', `Waiting for ${listSome(lagging)} to serve serial ${serial}`);
  if (kept.length > 0) return wait('Moving', `${keys(kept)} will serve the zone until all its new instances do`);
  return done({ reason: 'ReconcileSucceeded', message: `Every ready pod serves serial ${serial}` });
}

export function reportOn(facts: ZoneFacts): ZoneReport {
  const { content, placement } = facts;
  const kept = stillNeeded(facts);
  const serving = [...placement.assigned, ...kept];
  const assigned = placement.assigned.map((instance) => standingOn(instance, facts));
  const leaving = kept.map((instance) => ({
    ...standingOn(instance, facts).standing,
    status: 'Unclaimed' as const,
    message: 'Serving until the zone has moved',
  }));
  const isChosen = placement.method === 'zonesFrom';
  const status: ZoneStatus = {
    servedBy: serving.map(referenceTo),
    bind9Instances: [...assigned.map(({ standing }) => standing), ...leaving, ...placement.refusals.map(refused)],
    bind9InstancesCount: serving.length,
    selectionMethod: isChosen || placement.method === 'bind9InstancesFrom' ? 'label-selector' : 'explicit',
    selectedByInstance: isChosen ? placement.assigned[0]?.metadata.name : undefined,
    records: content
      .firstRecords()
      .map((record) => ({ ...referenceTo(record), recordName: record.spec.name.slice(0, 254) })),
    recordsCount: content.recordCount,
    recordCount: content.recordCount,
    delegation: delegationOf(content),
    secondaries: facts.secondaries,
  };
  return {
    status,
    findings: findingsOf(facts),
    outcome: outcomeOf(
      facts,
      assigned.flatMap(({ lagging }) => lagging),
      kept,
    ),
  };
}
