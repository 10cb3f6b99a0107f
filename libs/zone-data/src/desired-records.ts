import { encodeRecords, MAX_SET_BYTES, type RecordData } from './record-data.ts';
import type { WireRecord } from './wire-record.ts';

/** BIND's own default limit. It rejects a whole transfer that holds a larger set. */
export const MAX_RECORDS_PER_SET = 100;

/** BIND takes 100 types at a name, and counts the signatures of each as another. */
export const MAX_TYPES_PER_NAME = 40;

/** An object's wish to have some data in a zone. */
export interface DesiredRecord {
  /** Unique in the zone, and shown to users: `ARecord/www`. */
  readonly id: string;
  /** An RFC 3339 time. Of two desired records in conflict, the older wins. */
  readonly createdAt: string;
  /** Set on a record made for `endpointsFrom`: the object whose endpoint it is. */
  readonly endpointOf?: string | undefined;
  readonly data: RecordData;
}

/** Why a record is not answered. */
export interface Fault {
  readonly reason: 'InvalidRecord' | 'Conflict' | 'Overridden' | 'LimitExceeded' | 'MissingGlue' | 'Delegated';
  readonly message: string;
}

/** What one name holds once the desired records on it are settled. */
export interface Settlement {
  readonly records: ReadonlySet<WireRecord>;
  readonly accepted: readonly DesiredRecord[];
  readonly refused: ReadonlyMap<string, Fault>;
}

/** Explicit records come before generated ones, then the older first. */
export function byPrecedence(a: DesiredRecord, b: DesiredRecord): number {
  const rank = (desired: DesiredRecord): string =>
    `${desired.endpointOf === undefined ? 0 : 1} ${desired.createdAt} ${desired.id}`;
  return rank(a) < rank(b) ? -1 : 1;
}

export function isAddress({ data }: DesiredRecord): boolean {
  return data.type === 'A' || data.type === 'AAAA';
}

function conflict(desired: DesiredRecord, winners: readonly DesiredRecord[]): Fault | undefined {
  const { owner, type, values } = desired.data;
  for (const winner of winners) {
    const aliases = [type, winner.data.type].filter((each) => each === 'CNAME').length;
    const aliasClash = aliases === 1 || (aliases === 2 && winner.data.values[0] !== values[0]);
    if (
      desired.endpointOf !== undefined &&
      desired.endpointOf !== winner.endpointOf &&
      (aliasClash || (isAddress(winner) && isAddress(desired)))
    ) {
      return { reason: 'Overridden', message: `${winner.id} already gives ${owner} its data` };
    }
    if (aliasClash) {
      return { reason: 'Conflict', message: `a CNAME must be alone at its name, and ${winner.id} had ${owner} first` };
    }
    if (type === 'DNAME' && winner.data.type === 'DNAME' && winner.data.values[0] !== values[0])
      return { reason: 'Conflict', message: `a name can have only one DNAME, and ${winner.id} had ${owner} first` };
  }
  return undefined;
}

function oversize({ data }: DesiredRecord, merged: ReadonlySet<WireRecord>): Fault | undefined {
  const bytes = merged.values().reduce((sum, record) => sum + record.length, 0);
  if (merged.size <= MAX_RECORDS_PER_SET && bytes <= MAX_SET_BYTES) return undefined;
  const limit = merged.size > MAX_RECORDS_PER_SET ? `${MAX_RECORDS_PER_SET} records` : `${MAX_SET_BYTES} bytes`;
  return { reason: 'LimitExceeded', message: `${data.owner} would hold more than ${limit} of type ${data.type}` };
}

function strayDs({ data }: DesiredRecord, isDelegated: boolean): Fault | undefined {
  if (data.type !== 'DS' || isDelegated) return undefined;
  return { reason: 'InvalidRecord', message: `a DS record stands at a delegation, and ${data.owner} has no NS record` };
}

function crowding({ data }: DesiredRecord, types: readonly string[]): Fault | undefined {
  if (types.length < MAX_TYPES_PER_NAME || types.includes(data.type)) return undefined;
  return {
    reason: 'LimitExceeded',
    message: `${data.owner} would hold more than ${MAX_TYPES_PER_NAME} types of record`,
  };
}

/** Settles the desired records on one name. Those of one type merge into a set, which takes their lowest TTL. */
export function settle(candidates: Iterable<DesiredRecord>, defaultTtl: number): Settlement {
  const accepted: DesiredRecord[] = [];
  const refused = new Map<string, Fault>();
  const sets = new Map<string, { first: DesiredRecord; distinct: Set<WireRecord>; ttl: number }>();
  const isDs = ({ data }: DesiredRecord): number => Number(data.type === 'DS');
  for (const desired of [...candidates].sort((a, b) => isDs(a) - isDs(b) || byPrecedence(a, b))) {
    const set = sets.get(desired.data.type);
    const distinct = new Set([...(set?.distinct ?? []), ...encodeRecords(desired.data, 0)]);
    const winners = [...sets.values()].map(({ first }) => first);
    const fault =
      conflict(desired, winners) ??
      oversize(desired, distinct) ??
      strayDs(desired, sets.has('NS')) ??
      crowding(desired, [...sets.keys()]);
    if (fault) {
      refused.set(desired.id, fault);
      continue;
    }
    accepted.push(desired);
    const ttl = Math.min(set?.ttl ?? Infinity, desired.data.ttl ?? defaultTtl);
    sets.set(desired.data.type, { first: set?.first ?? desired, distinct, ttl });
  }
  const records = accepted.flatMap(({ data }) => encodeRecords(data, sets.get(data.type)?.ttl ?? defaultTtl));
  return { records: new Set(records), accepted, refused };
}
