// Which instances serve which zones. Pure: the same objects always give the same answer.
import { keyOf, MultiMap, type ObjectRef } from '@trimtab/reconcile-kit';
import { ancestorsOf, attempt, parseName, type DomainName } from '@trimtab/zone-data/names';
import { ALLOW_ZONE_NAMESPACES } from '../api/group.ts';
import type { Instance } from '../api/servers.ts';
import type { Zone } from '../api/zone.ts';
import { apexOf, byAge, isLive, matchesAny } from '../objects/selection.ts';

export interface Refusal {
  readonly instance: ObjectRef;
  readonly reason:
    'InstanceNotFound' | 'NamespaceNotAllowed' | 'InstanceNotAccepted' | 'DuplicateZone' | 'NotDelegated';
  readonly message: string;
}

export interface ZonePlacement {
  /** `zonesFrom`: the instances chose the zone. Otherwise the zone chose them. */
  readonly method: 'instances' | 'references' | 'bind9InstancesFrom' | 'zonesFrom';
  readonly assigned: Instance[];
  /** No longer wanted, but still serving until the assigned ones do. The zone's status records them. */
  readonly leaving: Instance[];
  readonly refusals: Refusal[];
}

export interface Placement {
  /** By the zone's uid. */
  readonly zones: ReadonlyMap<string, ZonePlacement>;
  /** By the instance's `namespace/name`. */
  readonly catalogs: ReadonlyMap<string, ReadonlyMap<DomainName, Zone>>;
}

/** Whether a zone holds an NS record for a name. */
export type Delegates = (parent: Zone, child: DomainName) => boolean;

interface Candidate {
  readonly zone: Zone;
  readonly name: DomainName;
  readonly isLeaving: boolean;
  readonly placement: ZonePlacement;
}

function allows({ metadata }: Instance, zone: Zone): boolean {
  const allowed = (metadata.annotations?.[ALLOW_ZONE_NAMESPACES] ?? '').split(',').map((entry) => entry.trim());
  return [metadata.namespace, ...allowed].includes(zone.metadata.namespace) || allowed.includes('*');
}

function notAllowed({ metadata }: Instance, zone: Zone): Refusal {
  const message = `${keyOf(metadata)} must list ${zone.metadata.namespace ?? ''} in its annotation ${ALLOW_ZONE_NAMESPACES}`;
  return { instance: metadata, reason: 'NamespaceNotAllowed', message };
}

/** Anyone can make an instance that matches a selector, and would then get the zone's content. */
function accepts({ metadata, spec }: Zone, instance: Instance, mustListNamespaces: boolean): boolean {
  const listed = spec.instanceNamespaces ?? (mustListNamespaces ? [] : ['*']);
  return [metadata.namespace, ...listed].includes(instance.metadata.namespace) || listed.includes('*');
}

function notAccepted({ metadata }: Instance): Refusal {
  const message = `the zone must list ${metadata.namespace ?? ''} in spec.instanceNamespaces, to be served by ${keyOf(metadata)}`;
  return { instance: metadata, reason: 'InstanceNotAccepted', message };
}

function methodOf({ spec }: Zone): ZonePlacement['method'] {
  if (spec.instances?.length) return 'instances';
  if (spec.bind9InstancesFrom?.length) return 'bind9InstancesFrom';
  return spec.clusterRef || spec.clusterProviderRef ? 'references' : 'zonesFrom';
}

function choose(
  zone: Zone,
  instances: ReadonlyMap<string, Instance>,
  mustListNamespaces: boolean,
): { wanted: Instance[]; refusals: Refusal[] } {
  const { metadata, spec } = zone;
  const method = methodOf(zone);
  if (method === 'instances') {
    const refs = (spec.instances ?? []).map(({ name, namespace }) => ({
      name,
      namespace: namespace || metadata.namespace,
    }));
    const wanted: Instance[] = [];
    const refusals: Refusal[] = [];
    for (const [key, ref] of new Map(refs.map((each) => [keyOf(each), each]))) {
      const instance = instances.get(key);
      if (!instance)
        refusals.push({ instance: ref, reason: 'InstanceNotFound', message: `there is no Bind9Instance ${key}` });
      else if (allows(instance, zone)) wanted.push(instance);
      else refusals.push(notAllowed(instance, zone));
    }
    return { wanted, refusals };
  }

  const isReferred = ({ spec: { clusterRef }, metadata: { namespace } }: Instance): boolean =>
    Boolean(clusterRef) &&
    (clusterRef === spec.clusterProviderRef || (clusterRef === spec.clusterRef && namespace === metadata.namespace));
  const matching = [...instances.values()].filter((instance) =>
    method === 'zonesFrom'
      ? matchesAny(instance.spec.zonesFrom, zone)
      : matchesAny(spec.bind9InstancesFrom, instance) || isReferred(instance),
  );
  const willing = matching.filter((instance) => allows(instance, zone));
  const wanted = willing.filter((instance) => accepts(zone, instance, mustListNamespaces));
  if (wanted.length === 0 && willing.length > 0) return { wanted, refusals: willing.map(notAccepted) };
  // A selector may match other teams' instances by chance. That is worth a word only if it matches nothing else.
  const isShutOut = wanted.length === 0 && method !== 'zonesFrom';
  return { wanted, refusals: isShutOut ? matching.map((instance) => notAllowed(instance, zone)) : [] };
}

function objection(
  { zone, name }: Candidate,
  catalog: ReadonlyMap<DomainName, Zone>,
  delegates: Delegates,
): Omit<Refusal, 'instance'> | undefined {
  const holder = catalog.get(name);
  if (holder) return { reason: 'DuplicateZone', message: `the older DNSZone ${keyOf(holder.metadata)} serves ${name}` };
  const parentName = ancestorsOf(name).find((ancestor) => catalog.has(ancestor));
  const parent = parentName === undefined ? undefined : catalog.get(parentName);
  if (!parent || parent.metadata.namespace === zone.metadata.namespace || delegates(parent, name)) return undefined;
  return { reason: 'NotDelegated', message: `DNSZone ${keyOf(parent.metadata)} must hold an NSRecord for ${name}` };
}

/** By name, the zones that the instance serves already and that a new zone of that name would become the parent of. */
function incumbentsBelow(instance: Instance, candidates: readonly Candidate[]): MultiMap<DomainName, Candidate> {
  const incumbents = candidates.filter(({ zone, name }) => isServedAs(zone, name, instance));
  const taken = new Set(incumbents.map(({ name }) => name));
  const below = new MultiMap<DomainName, Candidate>();
  for (const incumbent of incumbents) {
    for (const ancestor of ancestorsOf(incumbent.name)) {
      if (taken.has(ancestor)) break;
      below.add(ancestor, incumbent);
    }
  }
  return below;
}

function isServedAs({ status }: Zone, name: DomainName, { metadata }: Instance): boolean {
  const isListed = status?.servedBy?.some((ref) => keyOf(ref) === keyOf(metadata)) ?? false;
  return isListed && attempt(() => parseName(status?.publishedApex?.zoneName ?? '')) === name;
}

/** Otherwise a new zone `com` would take the names of every other namespace on its instance. */
function eviction(
  { zone }: Candidate,
  below: Iterable<Candidate>,
  delegates: Delegates,
): Omit<Refusal, 'instance'> | undefined {
  const [victim] = [...below]
    .filter((child) => child.zone.metadata.namespace !== zone.metadata.namespace && !delegates(zone, child.name))
    .sort((a, b) => byAge(a.zone, b.zone));
  if (!victim) return undefined;
  const message = `DNSZone ${keyOf(victim.zone.metadata)} already serves ${victim.name}, so this zone must hold an NSRecord for it`;
  return { reason: 'NotDelegated', message };
}

function admit(instance: Instance, candidates: Iterable<Candidate>, delegates: Delegates): Map<DomainName, Zone> {
  // A parent's name is shorter than its child's, so it is decided first.
  const ordered = [...candidates].sort(
    (a, b) => a.name.length - b.name.length || Number(a.isLeaving) - Number(b.isLeaving) || byAge(a.zone, b.zone),
  );
  const below = incumbentsBelow(instance, ordered);
  const catalog = new Map<DomainName, Zone>();
  for (const candidate of ordered) {
    const { zone, name, isLeaving, placement } = candidate;
    const refusal = objection(candidate, catalog, delegates) ?? eviction(candidate, below.get(name), delegates);
    if (!refusal) {
      catalog.set(name, zone);
      (isLeaving ? placement.leaving : placement.assigned).push(instance);
    } else if (!isLeaving) {
      const message = `on ${keyOf(instance.metadata)}, ${refusal.message}`;
      placement.refusals.push({ instance: instance.metadata, reason: refusal.reason, message });
    }
  }
  return catalog;
}

export function place(
  allZones: readonly Zone[],
  allInstances: readonly Instance[],
  delegates: Delegates,
  mustListNamespaces = false,
): Placement {
  const entries = allInstances.filter(isLive).map((instance) => [keyOf(instance.metadata), instance] as const);
  const instances = new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  const zones = new Map<string, ZonePlacement>();
  const candidates = new MultiMap<Instance, Candidate>();
  for (const zone of allZones.filter(isLive)) {
    const name = apexOf(zone).apex?.name;
    if (name === undefined) continue;
    const { wanted, refusals } = choose(zone, instances, mustListNamespaces);
    const placement = { method: methodOf(zone), assigned: [], leaving: [], refusals };
    zones.set(zone.metadata.uid, placement);
    const serving = (zone.status?.servedBy ?? []).flatMap((ref) => instances.get(keyOf(ref)) ?? []);
    for (const instance of new Set([...wanted, ...serving.filter((each) => allows(each, zone))])) {
      candidates.add(instance, { zone, name, placement, isLeaving: !wanted.includes(instance) });
    }
  }
  const catalogs = [...instances].map(
    ([key, instance]) => [key, admit(instance, candidates.get(instance), delegates)] as const,
  );
  return { zones, catalogs: new Map(catalogs) };
}
