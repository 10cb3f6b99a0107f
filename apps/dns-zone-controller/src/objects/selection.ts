import { matchesSelector, sameJson, type Change, type KubeObject } from '@trimtab/reconcile-kit';
import { parseApex, type Apex } from '@trimtab/zone-data/apex';
import { attempt, InvalidData } from '@trimtab/zone-data/names';
import { GROUP } from '@trimtab/zone-data/specs';
import type { Selectors } from '../api/group.ts';
import type { DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';

/** On a record made for `endpointsFrom`: the object whose endpoint it is, as `kind/name` or `kind/namespace/name`. */
export const ENDPOINT_OF = `${GROUP}/endpoint-of`;

/** On a record that a dynamic update made: the name of its key. */
export const UPDATED_WITH = `${GROUP}/updated-with`;

export function isLive({ metadata }: KubeObject): boolean {
  return metadata.deletionTimestamp === undefined;
}

/** Whether anything but status changed. */
export function isSubstantial({ object, previous }: Change<KubeObject>): boolean {
  const substance = ({ metadata }: KubeObject): unknown => [
    [metadata.generation, metadata.deletionTimestamp],
    [metadata.labels, metadata.annotations, metadata.ownerReferences],
  ];
  return !previous || !sameJson(substance(previous), substance(object));
}

/** The older first, and of two that were made in one second, the lower namespace and name. */
export function byAge(a: KubeObject, b: KubeObject): number {
  const rank = ({ metadata }: KubeObject): string =>
    `${metadata.creationTimestamp} ${metadata.namespace ?? ''} ${metadata.name}`;
  return rank(a) < rank(b) ? -1 : 1;
}

export function matchesAny(selectors: Selectors | undefined, { metadata }: KubeObject): boolean {
  return selectors?.some(({ selector }) => matchesSelector(selector, metadata.labels)) ?? false;
}

export function endpointOf(record: DnsRecord): string | undefined {
  return record.metadata.annotations?.[ENDPOINT_OF];
}

export function isOwnedBy({ metadata }: KubeObject, owner: KubeObject): boolean {
  return metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid) ?? false;
}

export function ownedBy({
  apiVersion,
  kind,
  metadata: { name, uid },
}: Zone): NonNullable<KubeObject['metadata']['ownerReferences']>[number] {
  return { apiVersion, kind, name, uid, controller: true };
}

/** A generated record belongs to the zone that it was made for, whatever other zones' selectors match. */
export function selects(zone: Zone, record: DnsRecord): boolean {
  if (record.metadata.namespace !== zone.metadata.namespace || !isLive(record)) return false;
  const isGenerated = (endpointOf(record) ?? record.metadata.annotations?.[UPDATED_WITH]) !== undefined;
  return isGenerated ? isOwnedBy(record, zone) : matchesAny(zone.spec.recordsFrom, record);
}

export interface ApexInService {
  /** The spec's, or else the last that was published. Undefined if there never was a valid one. */
  readonly apex: Apex | undefined;
  /** What is wrong with the spec. */
  readonly problem: string | undefined;
}

const apexes = new WeakMap<Zone, ApexInService>();

/** A bad edit to a zone's own fields must not take it out of service, also across a restart. */
export function apexOf(zone: Zone): ApexInService {
  const known = apexes.get(zone);
  if (known) return known;
  const published = zone.status?.publishedApex;
  const wanted = attempt(() => parseApex(zone.spec));
  const apex = wanted instanceof InvalidData ? published && attempt(() => parseApex(published)) : wanted;
  const found = {
    apex: apex instanceof InvalidData ? undefined : apex,
    problem: wanted instanceof InvalidData ? wanted.message : undefined,
  };
  apexes.set(zone, found);
  return found;
}
