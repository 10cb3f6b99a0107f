// The import of a zone file, which never replaces data that a zone has, or mixes it with other data.
import { KubeError, sameJson } from '@trimtab/reconcile-kit/objects';
import { create, type Cluster } from './edits.ts';
import type { DNSZone } from './kinds.ts';
import { kindOf } from './manifests.ts';
import type { ZonePreview } from './protocol.ts';
import { fullName, generatorOf, labelsFor, typeOf, valuesOf, type DnsRecord, type RecordManifest } from './records.ts';

export interface ImportPlan {
  added: RecordManifest[];
  /** Those of a name and type at which the zone has other data. They would merge with that, or override it. */
  conflicting: RecordManifest[];
}

const isAddress = (type: string): boolean => type === 'A' || type === 'AAAA';
const clash = (one: string, other: string): boolean => one === other || one === 'CNAME' || other === 'CNAME';

/** What a zone that exists gets of a file: with its labels, and with the TTL that each record had in the file. */
export function planImport(
  { zone, records }: ZonePreview,
  existing: DNSZone,
  present: readonly DnsRecord[],
): ImportPlan {
  const byName = Map.groupBy(present, ({ spec }) => fullName(spec.name, existing));
  const inFile = Map.groupBy(records, ({ spec }) => fullName(spec.name, existing));
  const dataOf = (record: RecordManifest): string[] =>
    valuesOf(record).map((value) => `${typeOf(record)} ${value.replace(/\.$/, '')}`);
  const plan: ImportPlan = { added: [], conflicting: [] };
  for (const record of records) {
    const [type, name] = [typeOf(record), fullName(record.spec.name, existing)];
    const there = byName.get(name) ?? [];
    const served = new Set(there.flatMap(dataOf));
    if (dataOf(record).every((data) => served.has(data))) continue;
    // An address of either family takes the place of all those that were made for an Ingress or a project.
    const overrides = (other: DnsRecord): boolean =>
      Boolean(generatorOf(other)) && isAddress(type) && isAddress(typeOf(other));
    // Each MX, TXT or the like is an object of its own, so an import that was cut short may have left part of a set.
    const rest = new Set(inFile.get(name)?.flatMap((each) => (each === record ? [] : dataOf(each))));
    const differs = (other: DnsRecord): boolean =>
      clash(type, typeOf(other)) && !dataOf(other).every((data) => rest.has(data));
    const metadata = { ...record.metadata, labels: labelsFor(existing) };
    const list = there.some((other) => differs(other) || overrides(other)) ? plan.conflicting : plan.added;
    list.push({ ...record, metadata, spec: { ...record.spec, ttl: record.spec.ttl ?? zone.spec.ttl } });
  }
  return plan;
}

/** An import gives a record the same object name each time, so one that was cut short can be made again. */
export async function createUnlessPresent(cluster: Cluster, record: RecordManifest): Promise<void> {
  try {
    await create(cluster, record);
  } catch (error) {
    if (!(error instanceof KubeError && error.reason === 'AlreadyExists')) throw error;
    const { metadata, spec } = await cluster.get(kindOf(record), record.metadata);
    const hasLabels = Object.entries(record.metadata.labels ?? {}).every(
      ([name, value]) => metadata.labels?.[name] === value,
    );
    if (!hasLabels || !sameJson(spec, record.spec))
      throw new Error(
        `The ${record.kind} ${metadata.name} exists already, and differs from the file. Delete it first.`,
        { cause: error },
      );
  }
}
