// Which namespace has each name of a zone. Pure.
import { attempt, InvalidData, parseOwner, type DomainName } from '@trimtab/zone-data/names';
import { codeOf, mnemonicOf } from '@trimtab/zone-data/rdata/types';
import type { DnsRecord } from '../api/records.ts';
import type { Zone } from '../api/zone.ts';
import { apexOf, byAge, endpointOf } from '../objects/selection.ts';
import { sourceId, type PlannedRecord } from './plan.ts';

/** These decide for all names below theirs. */
const FOR_THE_ZONE_ALONE = ['NS', 'DS', 'DNAME', 'DNSKEY', 'CDS', 'CDNSKEY', 'CAA'];

const isService = (host: DomainName): boolean => /(^|\.)_/.test(host);

/** `_acme-challenge.shop` gets certificates for `shop` and `*.shop`, and `a._domainkey.shop` signs mail. So all count as one name. */
const claimOf = (host: DomainName): DomainName => host.replace(/^((.*\.)?_[^.]*|\*)\./, '');

/** Empty for a source that is in no namespace. */
function namespaceOfSource(record: DnsRecord): string {
  const [, namespace = '', name] = endpointOf(record)?.split('/') ?? [];
  return name === undefined ? '' : namespace;
}

export interface Claims {
  readonly zone: Zone;
  readonly planned: readonly PlannedRecord[];
  /** The generated records that `planned` is to replace. */
  readonly replaced: readonly DnsRecord[];
  /** The generated records of other sources. */
  readonly staying: readonly DnsRecord[];
  /** The zone's other records. */
  readonly declared: () => readonly DnsRecord[];
}

/** A name stays with the namespace that has it. A free one goes to the oldest object that asks. */
export function settleClaims({ zone, planned, replaced, staying, declared }: Claims): {
  granted: PlannedRecord[];
  refusals: string[];
} {
  const { name: origin = '', records: own = [] } = apexOf(zone).apex ?? {};
  const home = zone.metadata.namespace ?? '';
  const ownerOf = (record: DnsRecord): DomainName[] => {
    const owner = attempt(() => parseOwner(record.spec.name, origin));
    return owner instanceof InvalidData ? [] : [owner];
  };
  const claimsOf = (records: readonly DnsRecord[]): [DomainName, string][] =>
    records
      .toSorted(byAge)
      .flatMap((record) =>
        ownerOf(record).map((owner): [DomainName, string] => [claimOf(owner), namespaceOfSource(record)]),
      );
  const isForeign = ({ source }: PlannedRecord): boolean => (source.metadata.namespace ?? home) !== home;
  const owners = planned.some(isForeign) ? [...declared().flatMap(ownerOf), ...own.map(({ owner }) => owner)] : [];
  // The zone may answer a challenge for a team's site, and must not take the site's name by that.
  const ofZone = new Set(owners.map((owner) => (isService(owner) ? owner : claimOf(owner))));
  const isBarred = (record: PlannedRecord): boolean => {
    const { host, type } = record;
    // The apex always has records of the zone's. Another namespace may only add the address of a web site there.
    if (!isForeign(record) || (claimOf(host) === origin && !isService(host) && type === undefined)) return false;
    return (
      ofZone.has(host) ||
      ofZone.has(claimOf(host)) ||
      FOR_THE_ZONE_ALONE.includes(String(attempt(() => type && mnemonicOf(codeOf(type)))))
    );
  };

  const asking = planned.toSorted((a, b) => byAge(a.source, b.source));
  const asked = asking
    .filter((record) => !isBarred(record))
    .map(({ host, source }): [DomainName, string] => [claimOf(host), source.metadata.namespace ?? '']);
  const stillAsked = new Set(asked.map(String));
  const holders = new Map(
    [...claimsOf(staying), ...claimsOf(replaced).filter((claim) => stillAsked.has(String(claim))), ...asked].reverse(),
  );

  const [granted, refusals] = [[] as PlannedRecord[], new Set<string>()];
  for (const record of asking) {
    const {
      kind,
      metadata: { namespace, name },
    } = record.source;
    const holder = isBarred(record) ? home : holders.get(claimOf(record.host));
    if (holder === (namespace ?? '')) granted.push(record);
    // A SupabaseInstance and its own Ingress ask for the same names.
    else if (holder)
      refusals.add(
        `${record.host} for ${sourceId({ kind, namespace, name })}, as it belongs to the namespace ${holder}`,
      );
  }
  return { granted, refusals: [...refusals] };
}
