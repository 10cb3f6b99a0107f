// The objects that serve a zone file's content. Pure.
import { hash } from 'node:crypto';
import type { ManifestMetadata } from '@trimtab/reconcile-kit';
import { parseApex } from '../apex.ts';
import { attempt, InvalidData, relativeTo, slugOf, type DomainName } from '../names.ts';
import { parseRecord, type RecordData } from '../record-data.ts';
import { apexSchema, GROUP, VERSION, type ApexSpec, type RecordSpec, type RecordType } from '../specs.ts';
import { ZoneCompiler } from '../zone-compiler.ts';
import { dataOf } from './record-specs.ts';
import { OF_THE_SIGNER, type FileRecord, type ZoneFile } from './zone-file.ts';

export interface Destination {
  readonly namespace?: string | undefined;
  /** Each as `name` or `namespace/name`. */
  readonly instances?: readonly string[] | undefined;
}

export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ManifestMetadata;
  readonly spec: object;
}

export interface Conversion {
  /** The zone comes last, so that it is never served with only some of its records. */
  readonly manifests: Manifest[];
  readonly leftOut: { readonly line: string; readonly cause: string }[];
}

/** One object, and the lines that it stands for. */
interface Entry {
  readonly id: string;
  readonly type: RecordType;
  readonly spec: RecordSpec;
  readonly data: RecordData;
  readonly lines: readonly FileRecord[];
}

function apexSpecOf(zoneName: DomainName, soa: FileRecord, nameServers: readonly FileRecord[]): ApexSpec {
  const [primaryNs = '', adminEmail, ...numbers] = soa.fields;
  const [serial, refresh, retry, expire, negativeTtl] = numbers.map(Number);
  const ttl = nameServers[0]?.ttl;
  const hosts = nameServers.map(({ fields: [host = ''] }) => host);
  const isListed = hosts.some((host) => host.toLowerCase() === primaryNs.toLowerCase());
  const soaRecord = {
    ...{ primaryNs, adminEmail, serial, refresh, retry, expire, negativeTtl },
    ...(soa.ttl !== ttl && { ttl: soa.ttl }),
    ...(!isListed && { publishPrimaryNs: false }),
  };
  const { data, error } = apexSchema.safeParse({
    zoneName,
    soaRecord,
    ttl,
    nameServers: hosts.map((hostname) => ({ hostname })),
  });
  if (data) return data;
  throw new InvalidData(error.issues.map(({ path, message }) => `spec.${path.join('.')}: ${message}`).join('; '));
}

/** The addresses of one name share an object, as do the records of a type that has no kind. Any other is an object by itself. */
function identityOf({ owner, type, line }: FileRecord): string {
  return type === 'A' || type === 'AAAA' || !Object.hasOwn(dataOf, type)
    ? `${owner.toLowerCase()} ${type}`
    : line.replace(/ \d+ /, ' ');
}

/** A record goes into the kind of its type if that takes it, and otherwise into a DNSRecord. */
function entryOf(identity: string, lines: readonly FileRecord[], apex: ApexSpec): Entry {
  const { owner, ttl, type } = lines[0] as FileRecord;
  const name = relativeTo(owner.slice(0, -1).toLowerCase(), apex.zoneName);
  // The hash keeps a name the same from one import to the next, and apart from every other zone's.
  const id = `${slugOf(owner)}-${hash('sha256', `${apex.zoneName} ${identity}`).slice(0, 10)}`.replace(/^-/, '');
  function as(kind: RecordType, fields: object): Entry {
    const spec = { name, ...fields, ...(ttl !== apex.ttl && { ttl }) } as RecordSpec;
    return { id, type: kind, lines, spec, data: parseRecord(kind, spec, apex.zoneName) };
  }
  const own = type as keyof typeof dataOf;
  const typed =
    Object.hasOwn(dataOf, type) && attempt(() => as(own, dataOf[own](lines.flatMap(({ fields }) => fields))));
  return typed && !(typed instanceof InvalidData)
    ? typed
    : as('DNS', { type, values: lines.map(({ fields }) => fields.join(' ')) });
}

export function isSigned({ name, records }: ZoneFile): boolean {
  return records.some(({ owner, type }) => type === 'DNSKEY' && owner.toLowerCase() === `${name}.`);
}

/** The old signer's keys stay, since resolvers hold its signatures. Its requests to the parent do not. */
export function ownRecords({ name, records }: ZoneFile): FileRecord[] {
  return records.filter(
    ({ owner, type }) =>
      !OF_THE_SIGNER.includes(type) && !(/^CD(S|NSKEY)$/.test(type) && owner.toLowerCase() === `${name}.`),
  );
}

/** Throws `InvalidData` if the SOA or the apex NS records cannot be carried over, since no zone can do without them. */
export function convert(file: ZoneFile, { namespace, instances }: Destination): Conversion {
  const { name } = file;
  const records = ownRecords(file);
  const isApexNs = ({ type, owner }: FileRecord): boolean => type === 'NS' && owner.toLowerCase() === `${name}.`;
  const soa = records.find(({ type }) => type === 'SOA') as FileRecord;
  const apex = apexSpecOf(name, soa, records.filter(isApexNs));
  const compiler = new ZoneCompiler(parseApex(apex));
  const leftOut: Conversion['leftOut'] = [];
  const leaveOut = (lines: readonly FileRecord[], cause: string): void => {
    for (const { line } of lines) leftOut.push({ line, cause });
  };

  const entries: Entry[] = [];
  const others = records.filter((record) => record !== soa && !isApexNs(record));
  for (const [identity, lines] of Map.groupBy(others, identityOf)) {
    const problem = attempt(() => {
      const entry = entryOf(identity, lines, apex);
      compiler.put({ id: entry.id, createdAt: '', data: entry.data });
      entries.push(entry);
    });
    if (problem) leaveOut(lines, problem.message);
  }
  compiler.compile();
  const accepted = entries.filter(({ id, lines }) => {
    const refusal = compiler.refusalOf(id);
    if (refusal) leaveOut(lines, refusal.message);
    return !refusal;
  });

  const zoneId = /^[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?$/.test(name)
    ? name
    : `${slugOf(name)}-${hash('sha256', name).slice(0, 10)}`;
  const manifest = (kind: string, id: string, spec: object): Manifest => ({
    apiVersion: `${GROUP}/${VERSION}`,
    kind,
    metadata: { name: id, namespace, labels: { zone: zoneId } },
    spec,
  });
  const zone = manifest('DNSZone', zoneId, {
    ...apex,
    dnssecPolicy: isSigned(file) ? 'default' : undefined,
    recordsFrom: [{ selector: { matchLabels: { zone: zoneId } } }],
    instances: instances?.map((key) => ({ name: key.split('/').at(-1), namespace: key.split('/').at(-2) })),
  });
  return { manifests: [...accepted.map(({ id, type, spec }) => manifest(`${type}Record`, id, spec)), zone], leftOut };
}
