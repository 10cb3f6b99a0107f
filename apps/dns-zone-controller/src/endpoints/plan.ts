// The record objects that a zone keeps for other objects' endpoints. Pure.
import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import type { SourceOf } from '@trimtab/event-bus';
import { matchesSelector, type ManifestOf } from '@trimtab/reconcile-kit';
import type { RecordKind, RecordSpec, RecordType } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { attempt, InvalidData, isWithin, parseName, relativeTo, slugOf } from '../zone-data/names.ts';
import { apexOf, ENDPOINT_OF, isLive } from '../objects/selection.ts';

export interface PlannedRecord {
  readonly type: RecordType;
  readonly manifest: ManifestOf<RecordKind>;
}

export function sourceId({ kind, name }: { kind: string; name: string }): string {
  return `${kind}/${name}`;
}

function specsFor(name: string, targets: readonly string[]): [RecordType, RecordSpec][] {
  const ofVersion = (version: number): string[] =>
    [...new Set(targets.filter((target) => isIP(target) === version))].sort();
  const [ipv4Addresses, ipv6Addresses, [target]] = [ofVersion(4), ofVersion(6), ofVersion(0)];
  const specs: [RecordType, RecordSpec][] = [];
  if (ipv4Addresses.length > 0) specs.push(['A', { name, ipv4Addresses }]);
  if (ipv6Addresses.length > 0) specs.push(['AAAA', { name, ipv6Addresses }]);
  return specs.length === 0 && target !== undefined
    ? [['CNAME', { name, target: target.replace(/\.?$/, '.') }]]
    : specs;
}

export function planRecords(zone: Zone, source: SourceOf<'endpoints.changed'>): PlannedRecord[] {
  const origin = apexOf(zone).apex?.name;
  const isSelected = zone.spec.endpointsFrom?.some(
    ({ kind, selector = {} }) => kind === source.kind && matchesSelector(selector, source.metadata.labels),
  );
  if (origin === undefined || !isSelected || !isLive(source)) return [];
  const { name, namespace, uid } = zone.metadata;
  const id = sourceId({ kind: source.kind, name: source.metadata.name });
  const byHost = Map.groupBy(source.status?.endpoints ?? [], ({ hostname }) =>
    attempt(() => parseName(hostname, { wildcard: true })),
  );
  return [...byHost].flatMap(([host, endpoints]) => {
    if (host instanceof InvalidData || !isWithin(host, origin)) return [];
    const metadata = {
      name: `${slugOf(host)}-${hash('sha256', `${uid} ${id} ${host}`).slice(0, 10)}`,
      namespace,
      annotations: { [ENDPOINT_OF]: id },
      ownerReferences: [{ apiVersion: zone.apiVersion, kind: zone.kind, name, uid, controller: true }],
    };
    const specs = specsFor(
      relativeTo(host, origin),
      endpoints.flatMap(({ targets }) => targets),
    );
    return specs.map(([type, spec]) => ({ type, manifest: { metadata, spec } }));
  });
}
