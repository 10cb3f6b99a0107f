// Record objects as people know records: a name, a type, and values as a zone file writes them.
import { matchesSelector, type Kind, type KubeObject } from '@trimtab/reconcile-kit/objects';
import { trimtabKinds, type DNSZone } from './kinds.ts';
import type * as api from './kinds.ts';
import type { Manifest } from './manifests.ts';

interface ByType {
  A: api.ARecord;
  AAAA: api.AAAARecord;
  CAA: api.CAARecord;
  CNAME: api.CNAMERecord;
  DNS: api.DNSRecord;
  MX: api.MXRecord;
  NS: api.NSRecord;
  PTR: api.PTRRecord;
  SRV: api.SRVRecord;
  TXT: api.TXTRecord;
}

export type DnsRecord = ByType[keyof ByType];
export type RecordManifest = Manifest<DnsRecord['spec']>;

export const recordKinds = trimtabKinds.filter(({ kind }) => kind.endsWith('Record')) as Kind<DnsRecord>[];

const endpointOf = 'bindy.firestoned.io/endpoint-of';
const updatedWith = 'bindy.firestoned.io/updated-with';

function quoted(text: string): string {
  const numbered = (control: string): string => `\\${String(control.charCodeAt(0)).padStart(3, '0')}`;
  // eslint-disable-next-line no-control-regex -- These are what a zone file cannot hold as they are.
  return `"${text.replaceAll(/["\\]/g, '\\$&').replaceAll(/[\0-\x1F\x7F]/g, numbered)}"`;
}

/** One string stands with no quotes, as providers give it, unless it would then be read back as something else. */
const isPlain = (text: string): boolean => text !== '' && text === text.trim() && !/^"|\p{Cc}/u.test(text);

const spellings: { [Type in keyof ByType]: (spec: ByType[Type]['spec']) => string[] } = {
  A: ({ ipv4Addresses = [], ipv4Address }) => ipv4Addresses.concat(ipv4Address ?? []),
  AAAA: ({ ipv6Addresses = [], ipv6Address }) => ipv6Addresses.concat(ipv6Address ?? []),
  CAA: ({ flags, tag, value }) => [`${flags} ${tag} ${quoted(value)}`],
  CNAME: ({ target }) => [target],
  DNS: ({ values }) => values,
  MX: ({ priority, mailServer }) => [`${priority} ${mailServer}`],
  NS: ({ nameserver }) => [nameserver],
  PTR: ({ target }) => [target],
  SRV: ({ priority, weight, port, target }) => [`${priority} ${weight} ${port} ${target}`],
  TXT: ({ text }) => (text.length === 1 && text.every(isPlain) ? text : [text.map(quoted).join(' ')]),
};

/** A kind's name without `Record`. That is its type of record, but for `DNS`, which takes any. */
export function shortKind({ kind }: { kind: string }): keyof ByType {
  return kind.slice(0, -'Record'.length) as keyof ByType;
}

export function typeOf({ kind, spec }: Pick<RecordManifest, 'kind' | 'spec'>): string {
  return 'type' in spec ? spec.type.toUpperCase() : shortKind({ kind });
}

export function valuesOf({ kind, spec }: Pick<RecordManifest, 'kind' | 'spec'>): string[] {
  const spell = spellings[shortKind({ kind })] as (spec: DnsRecord['spec']) => string[];
  return spell(spec);
}

/** In lower case, and with no final dot. */
export function domainOf({ spec }: DNSZone): string {
  return spec.zoneName.toLowerCase().replace(/\.$/, '');
}

export function fullName(name: string, zone: DNSZone): string {
  const given = name.trim().toLowerCase();
  if (given === '' || given === '@') return domainOf(zone);
  return given.endsWith('.') ? given.slice(0, -1) : `${given}.${domainOf(zone)}`;
}

/** What a record was made for, if the controller made it. The controller would undo an edit of such a record. */
export function generatorOf({ metadata: { annotations = {} } }: KubeObject): string | undefined {
  const { [endpointOf]: source, [updatedWith]: key } = annotations;
  return source?.replace('/', ' ') ?? (key && `Dynamic update with the key ${key}`);
}

export function selectsLabels({ spec }: DNSZone, labels: Record<string, string> | undefined): boolean {
  return (spec.recordsFrom ?? []).some(({ selector }) => matchesSelector(selector, labels));
}

/** As the controller decides it. A record's status names only one of the zones that select it. */
export function isInZone(record: DnsRecord, zone: DNSZone): boolean {
  const { namespace, labels, ownerReferences = [] } = record.metadata;
  if (generatorOf(record)) return ownerReferences.some(({ uid }) => uid === zone.metadata.uid);
  return namespace === zone.metadata.namespace && selectsLabels(zone, labels);
}

/** Labels with which the zone selects a new record. Unset if it selects none. */
export function labelsFor({ spec }: DNSZone): Record<string, string> | undefined {
  for (const { selector } of spec.recordsFrom ?? []) {
    const needed = (selector.matchExpressions ?? []).filter(
      ({ operator }) => operator === 'In' || operator === 'Exists',
    );
    const labels = {
      ...Object.fromEntries(needed.map(({ key, values }) => [key, values?.[0] ?? ''])),
      ...selector.matchLabels,
    };
    if (matchesSelector(selector, labels)) return labels;
  }
  return undefined;
}
