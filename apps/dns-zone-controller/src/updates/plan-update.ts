// What a dynamic update (RFC 2136) comes to. Pure.
import { MAX_RECORDS_PER_SET, MAX_TYPES_PER_NAME } from '@trimtab/zone-data/desired-records';
import { attempt, InvalidData, isWithin, parseName, relativeTo, type DomainName } from '@trimtab/zone-data/names';
import { parseRdata, printRdata, type Rdata } from '@trimtab/zone-data/rdata/rdata';
import { Reader } from '@trimtab/zone-data/rdata/reader';
import { codeOf, mnemonicOf } from '@trimtab/zone-data/rdata/types';
import { MAX_SET_BYTES, parseRecord, spellValues } from '@trimtab/zone-data/record-data';
import type { UpdateRule } from '../api/zone.ts';
import { CLASS, RCODE, TYPE, type Message, type RecordSpan } from '../hidden-primary/message.ts';

export class UpdateRefused extends Error {
  readonly rcode: number;

  constructor(rcode: keyof typeof RCODE, cause: string) {
    super(cause);
    this.rcode = RCODE[rcode];
  }
}

export interface RecordSet {
  readonly owner: DomainName;
  readonly type: string;
  readonly ttl: number | undefined;
  readonly values: readonly Rdata[];
}

export interface ZoneData {
  readonly name: DomainName;
  /** The sets at a name that updates have made, and may change. */
  updatedAt: (owner: DomainName) => RecordSet[];
  /** The rest of what a name holds. */
  declaredAt: (owner: DomainName) => RecordSet[];
}

interface Entry {
  readonly owner: DomainName;
  /** Unset for all types. */
  readonly type: string | undefined;
  readonly class: number;
  readonly ttl: number;
  /** Unset for a whole set. */
  readonly rdata: Rdata | undefined;
}

function entryOf(
  { bytes }: Message,
  { name, type: code, class: klass, dataStart, end }: RecordSpan,
  zone: DomainName,
): Entry {
  if (!isWithin(name, zone)) throw new UpdateRefused('NOTZONE', `${name} is outside the zone`);
  if (parseName(name, { wildcard: true }) !== name) throw new InvalidData(`${name} is not in ASCII`);
  const hasData = klass === CLASS.IN || end > dataStart;
  const rdata = hasData ? parseRdata(code, printRdata(code, new Reader(bytes, dataStart, end)), zone) : undefined;
  const ttl = bytes.readUInt32BE(dataStart - 6);
  if (klass !== CLASS.IN && (ttl !== 0 || (klass !== CLASS.NONE && (klass !== CLASS.ANY || hasData))))
    throw new UpdateRefused('FORMERR', 'a record has the wrong class or TTL');
  return {
    owner: name,
    type: code === TYPE.ANY ? undefined : mnemonicOf(code),
    class: klass,
    ttl: ttl < 2 ** 31 ? ttl : 0,
    rdata,
  };
}

function checkPrerequisites(entries: readonly Entry[], zone: ZoneData): void {
  const held = ({ owner, type }: Entry): Rdata[] =>
    [...zone.declaredAt(owner), ...zone.updatedAt(owner)].flatMap((set) =>
      set.type === (type ?? set.type) ? set.values : [],
    );
  for (const entry of entries) {
    const { owner, type } = entry;
    if (entry.ttl !== 0 || (entry.class !== CLASS.IN && entry.rdata !== undefined))
      throw new UpdateRefused('FORMERR', 'a prerequisite has data or a TTL');
    const exists = held(entry).length > 0;
    if (entry.class === CLASS.ANY && !exists)
      throw new UpdateRefused(type ? 'NXRRSET' : 'NXDOMAIN', `${owner} lacks what must exist`);
    if (entry.class === CLASS.NONE && exists)
      throw new UpdateRefused(type ? 'YXRRSET' : 'YXDOMAIN', `${owner} has what must not exist`);
  }
  const exact = entries.filter((entry) => entry.class === CLASS.IN);
  for (const [set, wanted] of Map.groupBy(exact, ({ owner, type = '' }) => `${owner} ${type}`)) {
    const differences = new Set(wanted.map(({ rdata }) => rdata)).symmetricDifference(
      new Set(held(wanted[0] as Entry)),
    );
    if (differences.size > 0) throw new UpdateRefused('NXRRSET', `${set} has other values`);
  }
}

/** A pattern is relative to the zone unless it ends in a dot. Its `*` stands for one or more labels. */
function matches(pattern: string, owner: DomainName, zone: DomainName): boolean {
  const name = pattern.endsWith('.') ? `${owner}.` : relativeTo(owner, zone);
  const [start = '', end] = pattern.toLowerCase().split('*');
  if (end === undefined) return name === start;
  return name !== '@' && name.length > start.length + end.length && name.startsWith(start) && name.endsWith(end);
}

function checkRights(
  rules: readonly UpdateRule[],
  owner: DomainName,
  type: string | undefined,
  zone: DomainName,
): void {
  const isListed = (given: string): boolean => type === undefined || attempt(() => mnemonicOf(codeOf(given))) === type;
  if (!rules.some(({ names, types }) => names.some((pattern) => matches(pattern, owner, zone)) && types.some(isListed)))
    throw new UpdateRefused('REFUSED', `the key may not change ${owner} ${type ?? ''}`.trim());
}

/** The sets that updates hold at the entry's name, once it is applied. */
function apply(
  { owner, type, class: klass, ttl, rdata }: Entry,
  sets: readonly RecordSet[],
  declared: readonly RecordSet[],
): RecordSet[] {
  const isMeant = (set: RecordSet, value: Rdata): boolean =>
    set.type === (type ?? set.type) && value === (rdata ?? value);
  if (klass !== CLASS.IN) {
    if (declared.some((set) => set.values.some((value) => isMeant(set, value))))
      throw new UpdateRefused('REFUSED', `${owner} has data from an object that no update made`);
    return sets.map((set) => ({ ...set, values: set.values.filter((value) => !isMeant(set, value)) }));
  }
  const present = [...declared, ...sets].filter(({ values }) => values.length > 0);
  // The RFC has a clash with a CNAME ignored.
  if (present.some((set) => (set.type === 'CNAME') !== (type === 'CNAME'))) return [...sets];
  const isSingle = type === 'CNAME' || type === 'DNAME';
  if (isSingle && declared.some((set) => set.type === type))
    throw new UpdateRefused('REFUSED', `${owner} has a ${type} that no update made`);
  const kept = isSingle ? [] : (sets.find((set) => set.type === type)?.values ?? []);
  return [
    ...sets.filter((set) => set.type !== type),
    { owner, type: type ?? '', ttl, values: [...new Set([...kept, rdata ?? ''])] },
  ];
}

/** It must be served, once it is acknowledged. */
function checkSet(set: RecordSet, zone: ZoneData): void {
  const { owner, type } = set;
  parseRecord('DNS', { name: `${owner}.`, type, values: spellValues(set) }, zone.name);
  const all = [set, ...zone.declaredAt(owner).filter((each) => each.type === type)].flatMap(({ values }) => values);
  if (all.length > MAX_RECORDS_PER_SET || all.join('').length + all.length * (owner.length + 12) > MAX_SET_BYTES)
    throw new InvalidData(`${owner} would hold too much of type ${type}`);
}

/** Returns the sets that change. An empty one is to go. Throws `UpdateRefused`, or `InvalidData` for what cannot be stored. */
export function planUpdate(request: Message, rules: readonly UpdateRule[], zone: ZoneData): RecordSet[] {
  const [prerequisites = [], updates = []] = [request.answers, request.authorities].map((section) =>
    section.map((span) => entryOf(request, span, zone.name)),
  );
  if (updates.some((entry) => entry.class === CLASS.NONE && entry.rdata === undefined))
    throw new UpdateRefused('FORMERR', 'a record to delete has no data');
  checkPrerequisites(prerequisites, zone);
  const names = new Map<DomainName, RecordSet[]>();
  for (const entry of updates) {
    const { owner, type } = entry;
    checkRights(rules, owner, type, zone.name);
    names.set(owner, apply(entry, names.get(owner) ?? zone.updatedAt(owner), zone.declaredAt(owner)));
  }
  const summary = ({ type, ttl, values }: RecordSet): string =>
    values.length === 0 ? '' : JSON.stringify([type, ttl, values.toSorted()]);
  const changed = [...names.values()].flat().filter((set) => {
    const before = zone.updatedAt(set.owner).find(({ type }) => type === set.type);
    return summary(set) !== (before ? summary(before) : '');
  });
  for (const set of changed) {
    checkRights(rules, set.owner, set.type, zone.name);
    if (set.values.length === 0) continue;
    checkSet(set, zone);
    const beside = [...zone.declaredAt(set.owner), ...(names.get(set.owner) ?? [])].filter(
      ({ values }) => values.length > 0,
    );
    if (new Set(beside.map(({ type }) => type)).size > MAX_TYPES_PER_NAME)
      throw new InvalidData(`${set.owner} would hold too many types`);
  }
  return changed;
}
