import type { RecordType } from '../api/records.ts';
import { encodeRecords, MAX_SET_BYTES, type RecordData } from './record-data.ts';
import type { WireRecord } from './wire-record.ts';

/** BIND's own default limit. It rejects a whole transfer that holds a larger set. */
const MAX_RECORDS_PER_SET = 100;

/** An object's wish to have some data in a zone. */
export interface Claim {
  /** Unique in the zone, and shown to users: `ARecord/www`. */
  readonly id: string;
  /** An RFC 3339 time. Of two claims in conflict, the older wins. */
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

/** What one name holds once the claims on it are settled. */
export interface Settlement {
  readonly records: ReadonlySet<WireRecord>;
  readonly accepted: readonly Claim[];
  readonly refused: ReadonlyMap<string, Fault>;
}

/** Explicit records come before generated ones, then the older first. */
export function byPrecedence(a: Claim, b: Claim): number {
  const rank = (claim: Claim): string => `${claim.endpointOf === undefined ? 0 : 1} ${claim.createdAt} ${claim.id}`;
  return rank(a) < rank(b) ? -1 : 1;
}

export function isAddress({ data }: Claim): boolean {
  return data.type === 'A' || data.type === 'AAAA';
}

function conflict(claim: Claim, winners: readonly Claim[]): Fault | undefined {
  const { owner, type, values } = claim.data;
  for (const winner of winners) {
    const aliases = [type, winner.data.type].filter((each) => each === 'CNAME').length;
    const aliasClash = aliases === 1 || (aliases === 2 && winner.data.values[0] !== values[0]);
    if (claim.endpointOf !== undefined && claim.endpointOf !== winner.endpointOf && (aliasClash || isAddress(winner))) {
      return { reason: 'Overridden', message: `${winner.id} already gives ${owner} its data` };
    }
    if (aliasClash) {
      return { reason: 'Conflict', message: `a CNAME must be alone at its name, and ${winner.id} had ${owner} first` };
    }
  }
  return undefined;
}

function oversize({ data }: Claim, merged: ReadonlySet<WireRecord>): Fault | undefined {
  const bytes = merged.values().reduce((sum, record) => sum + record.length, 0);
  if (merged.size <= MAX_RECORDS_PER_SET && bytes <= MAX_SET_BYTES) return undefined;
  const limit = merged.size > MAX_RECORDS_PER_SET ? `${MAX_RECORDS_PER_SET} records` : `${MAX_SET_BYTES} bytes`;
  return { reason: 'LimitExceeded', message: `${data.owner} would hold more than ${limit} of type ${data.type}` };
}

/** Settles the claims on one name. Those of one type merge into a set, which takes their lowest TTL. */
export function settle(claims: Iterable<Claim>, defaultTtl: number): Settlement {
  const accepted: Claim[] = [];
  const refused = new Map<string, Fault>();
  const sets = new Map<RecordType, { first: Claim; distinct: Set<WireRecord>; ttl: number }>();
  for (const claim of [...claims].sort(byPrecedence)) {
    const set = sets.get(claim.data.type);
    const distinct = new Set([...(set?.distinct ?? []), ...encodeRecords(claim.data, 0)]);
    const winners = [...sets.values()].map(({ first }) => first);
    const fault = conflict(claim, winners) ?? oversize(claim, distinct);
    if (fault) {
      refused.set(claim.id, fault);
      continue;
    }
    accepted.push(claim);
    const ttl = Math.min(set?.ttl ?? Infinity, claim.data.ttl ?? defaultTtl);
    sets.set(claim.data.type, { first: set?.first ?? claim, distinct, ttl });
  }
  const records = accepted.flatMap(({ data }) => encodeRecords(data, sets.get(data.type)?.ttl ?? defaultTtl));
  return { records: new Set(records), accepted, refused };
}
