// The record objects that a zone keeps for other objects' endpoints. Pure.
import { hash } from 'node:crypto';
import { isIP } from 'node:net';
import type { KubeObject, ManifestOf } from '@trimtab/reconcile-kit';
import {
  attempt,
  InvalidData,
  isWithin,
  parseName,
  relativeTo,
  slugOf,
  type DomainName,
} from '@trimtab/zone-data/names';
import { quoted } from '@trimtab/zone-data/rdata/tokens';
import type { RecordSpec, RecordType } from '@trimtab/zone-data/specs';
import type { RecordKind } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { apexOf, ENDPOINT_OF, ownedBy } from '../objects/selection.ts';

export interface Endpoint {
  readonly hostname: string;
  readonly targets: readonly string[];
  readonly ttl?: number | undefined;
  /** Unset: addresses, or else a host name. */
  readonly type?: string | undefined;
}

export interface PlannedRecord {
  readonly kind: RecordType;
  readonly source: KubeObject;
  readonly host: DomainName;
  /** That of a DNSRecord. */
  readonly type: string | undefined;
  readonly manifest: ManifestOf<RecordKind>;
}

export function sourceId({
  kind,
  namespace,
  name,
}: {
  kind: string;
  namespace?: string | undefined;
  name: string;
}): string {
  return [kind, namespace ?? [], name].flat().join('/');
}

const absolute = (name: string): string => name.replace(/\.?$/, '.');

function addressSpecs(name: string, targets: readonly string[]): [RecordType, RecordSpec][] {
  const ofVersion = (version: number): string[] => targets.filter((target) => isIP(target) === version);
  const [ipv4Addresses, ipv6Addresses, [target]] = [ofVersion(4), ofVersion(6), ofVersion(0)];
  const specs: [RecordType, RecordSpec][] = [];
  if (ipv4Addresses.length > 0) specs.push(['A', { name, ipv4Addresses }]);
  if (ipv6Addresses.length > 0) specs.push(['AAAA', { name, ipv6Addresses }]);
  return specs.length === 0 && target !== undefined ? [['CNAME', { name, target: absolute(target) }]] : specs;
}

/** external-dns writes a text without its quotes, and a host without its final dot. */
function asInZoneFile(type: string, target: string): string {
  if (type === 'TXT') return /^".*"$/s.test(target) ? target : quoted(Buffer.from(target));
  return ['MX', 'NS', 'SRV', 'PTR', 'NAPTR', 'DNAME'].includes(type) ? absolute(target.trim()) : target;
}

export function planRecords(zone: Zone, source: KubeObject, endpoints: readonly Endpoint[]): PlannedRecord[] {
  const origin = apexOf(zone).apex?.name;
  if (origin === undefined) return [];
  const { namespace, uid } = zone.metadata;
  const id = sourceId({ kind: source.kind, namespace: source.metadata.namespace, name: source.metadata.name });
  const within = endpoints.flatMap((endpoint) => {
    const host = attempt(() => parseName(endpoint.hostname, { wildcard: true }));
    return host instanceof InvalidData || !isWithin(host, origin) || endpoint.targets.length === 0
      ? []
      : { ...endpoint, host };
  });
  return [...Map.groupBy(within, ({ host, type }) => [host, type ?? []].flat().join(' '))].flatMap(([set, members]) => {
    const [{ host, type, ttl }] = members as [(typeof members)[number]];
    const metadata = {
      name: `${slugOf(host)}-${hash('sha256', `${uid} ${id} ${set}`).slice(0, 10)}`,
      namespace,
      annotations: { [ENDPOINT_OF]: id },
      ownerReferences: [ownedBy(zone)],
    };
    const [name, targets] = [relativeTo(host, origin), [...new Set(members.flatMap((each) => each.targets))].sort()];
    const specs: [RecordType, RecordSpec][] =
      type === undefined
        ? addressSpecs(name, targets)
        : [['DNS', { name, type, values: targets.map((target) => asInZoneFile(type, target)) }]];
    // Where a kind has no way to give a TTL, a user may add one to the record.
    const own = source.metadata.namespace === undefined ? {} : { ttl };
    return specs.map(([kind, spec]) => ({
      kind,
      source,
      host,
      type,
      manifest: { metadata, spec: { ...spec, ...own } },
    }));
  });
}
