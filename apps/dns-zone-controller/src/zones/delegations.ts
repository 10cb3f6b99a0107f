// What a signed zone holds for the zones of ours below it. Anyone can make a DNSZone of any name, and a DS for a zone that
// someone else really serves would make that bogus. So a child must share an instance with its parent, or be of the same
// namespace and have a name server that the parent delegates to.
import type { Apex } from '@trimtab/zone-data/apex';
import { ancestorsOf, type DomainName } from '@trimtab/zone-data/names';
import type { RecordData } from '@trimtab/zone-data/record-data';
import { signingState } from '../api/dnssec.ts';
import { isRecordId } from '../api/records.ts';
import type { Instance } from '../api/servers.ts';
import type { Zone } from '../api/zone.ts';
import { dsOf } from '../dnssec/keys.ts';
import { keysForParent, type ParentDs } from '../dnssec/plan.ts';
import type { TermContext } from '../leader/context.ts';
import type { Publication } from '../leader/publication.ts';
import { namespaceOf } from '../objects/caches.ts';
import { apexOf, isLive } from '../objects/selection.ts';

function instancesOf({ metadata }: Zone, { term }: TermContext): Instance[] {
  const { assigned = [], leaving = [] } = term.placement.current.zones.get(metadata.uid) ?? {};
  return [...assigned, ...leaving];
}

/** An instance that merely matched the parent's selector from elsewhere does not count. */
function shareInstance(parent: Zone, child: Zone, context: TermContext): boolean {
  const { instances = [], instanceNamespaces = [] } = parent.spec;
  const isChosen = (instance: Instance): boolean =>
    instances.length > 0 ||
    [namespaceOf(child), namespaceOf(instance)].includes(namespaceOf(parent)) ||
    instanceNamespaces.includes(namespaceOf(instance));
  return !new Set(instancesOf(parent, context).filter(isChosen)).isDisjointFrom(new Set(instancesOf(child, context)));
}

function dsRecordsOf({ status }: Zone, owner: DomainName): RecordData[] {
  const state = signingState.safeParse(status?.dnssec).data;
  const values = (state ? keysForParent(state) : []).map((key) => dsOf(owner, key));
  return values.length === 0 ? [] : [{ owner, type: 'DS', ttl: undefined, values }];
}

/** The children's DS records, and the NS records of those with none, whose names the parent would otherwise deny. */
export function delegationsOf(
  { content: { zone: parent, compiler } }: Publication,
  context: TermContext,
): Map<Zone, RecordData[]> {
  const isDelegated = (name: DomainName): boolean =>
    name !== compiler.apex.name && compiler.at(name).some(({ id, data }) => data.type === 'NS' && isRecordId(id));
  const below = context.caches
    .zonesBelow(compiler.apex.name)
    .filter(isLive)
    .map((zone) => ({ zone, apex: apexOf(zone).apex as Apex }));
  const [found, cuts] = [new Map<Zone, RecordData[]>(), new Set<DomainName>()];
  for (const { zone, apex } of below.sort(
    (a, b) => a.apex.name.length - b.apex.name.length || (a.zone.metadata.uid < b.zone.metadata.uid ? -1 : 1),
  )) {
    const hosts = compiler
      .at(apex.name)
      .flatMap(({ id, data }) => (data.type === 'NS' && isRecordId(id) ? (data.hosts ?? []) : []));
    const isDelegatedTo =
      instancesOf(zone, context).length > 0 &&
      apex.records.some((record) => record.hosts?.some((host) => hosts.includes(host)));
    const isChild =
      shareInstance(parent, zone, context) || (namespaceOf(zone) === namespaceOf(parent) && isDelegatedTo);
    if (!isChild || ancestorsOf(apex.name).some((name) => cuts.has(name) || isDelegated(name))) continue;
    cuts.add(apex.name);
    found.set(zone, [...(isDelegated(apex.name) ? [] : apex.records), ...dsRecordsOf(zone, apex.name)]);
  }
  return found;
}

/** What the zone's parent serves, if that is a signed zone of ours. `unsure` means that its pods have yet to confirm it. */
export function dsInOwnParent(
  child: Zone,
  name: DomainName,
  now: number,
  context: TermContext,
): ParentDs | 'unsure' | undefined {
  const {
    caches,
    term: { publications },
  } = context;
  const parents = [...ancestorsOf(name)]
    .flatMap(caches.zonesNamed)
    .filter(
      (zone) =>
        zone.status?.dnssec?.signed &&
        (namespaceOf(zone) === namespaceOf(child) || shareInstance(zone, child, context)),
    )
    .map((zone) => publications.of(zone))
    .filter((parent) => !parent?.served || parent.children.has(child.metadata.uid));
  if (parents.length === 0) return undefined;
  const sure = parents.filter(
    (parent): parent is Publication => parent !== undefined && publications.isEverywhere(parent),
  );
  if (sure.length < parents.length) return 'unsure';
  const held = sure.map(({ content: { compiler } }) => ({
    ttl: compiler.apex.defaultTtl,
    all: compiler
      .at(name)
      .map(({ data }) => data)
      .filter(({ type }) => type === 'DS'),
  }));
  return {
    sets: held.map(({ all }) => all.flatMap(({ values }) => values)),
    ttl: Math.max(...held.flatMap(({ ttl, all }) => [ttl, ...all.map((data) => data.ttl ?? 0)])),
    askedAt: now,
  };
}
