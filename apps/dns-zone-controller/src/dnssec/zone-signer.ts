import { ancestorsOf, type DomainName } from '@trimtab/zone-data/names';
import { typeBitmap } from '@trimtab/zone-data/rdata/fields';
import { codeOf } from '@trimtab/zone-data/rdata/types';
import { nameToWire, pack, unpack, type Changes, type WireRecord } from '@trimtab/zone-data/wire-record';
import { signerOfSets, type Signing, type SignSet } from './signatures.ts';

const [NS, SOA, DNAME, DS, RRSIG, NSEC] = ['NS', 'SOA', 'DNAME', 'DS', 'RRSIG', 'NSEC'].map(codeOf) as [
  number,
  number,
  number,
  number,
  number,
  number,
];

/** Few enough that another zone's change waits only some milliseconds for a thread. */
const NAMES_AT_ONCE = 128;
/** Up to this many new names are put into the order one by one, and more by sorting it again. */
const MOST_INSERTIONS = 100;

interface Node {
  readonly name: DomainName;
  /** Sorts in the canonical order of names (RFC 4034, section 6.1), in which those below a name follow it at once. */
  readonly key: string;
  readonly sets: Map<number, WireRecord[]>;
  nsec?: WireRecord | undefined;
  /** By the type that they cover. A set that changes loses its entry. */
  readonly signatures: Map<number, WireRecord[]>;
}

const keyOf = (name: DomainName): string => `${name.split('.').reverse().join('\0')}\0`;

/**
 * Adds NSEC and RRSIG records to a zone. A change costs only the signatures of its own name and of the one before it.
 * The SOA changes with every version, so the caller signs that by `signSet`.
 */
export class ZoneSigner {
  readonly signSet: SignSet;
  readonly #apex: DomainName;
  readonly #nsecTtl: number;
  readonly #nodes = new Map<DomainName, Node>();
  #order: Node[] = [];

  constructor(apex: DomainName, nsecTtl: number, signing: Signing) {
    this.#apex = apex;
    this.#nsecTtl = nsecTtl;
    this.signSet = signerOfSets(apex, signing);
  }

  /** Takes a change of the unsigned zone, and returns that of the signed one. Calls must not overlap. */
  async apply(changes: Changes): Promise<Changes> {
    const result = { removed: [...changes.removed], added: [...changes.added] };
    const stale = this.#takeIn(changes, result.removed);
    for (let start = 0; start < stale.length; start += NAMES_AT_ONCE)
      await Promise.all(stale.slice(start, start + NAMES_AT_ONCE).map((node) => this.#sign(node, result)));
    return result;
  }

  /** The whole signed zone, but for its SOA. */
  *records(): Generator<WireRecord> {
    for (const { sets, nsec, signatures } of this.#order) {
      for (const records of [...sets.values(), ...signatures.values()]) yield* records;
      if (nsec) yield nsec;
    }
  }

  /** Returns the nodes whose NSEC or signatures may be out of date. */
  #takeIn({ removed, added }: Changes, withdrawn: WireRecord[]): Node[] {
    const [touched, cuts, created] = [new Set<Node>(), new Set<Node>(), [] as Node[]];
    const edit = (record: WireRecord, change: (set: WireRecord[]) => WireRecord[]): void => {
      const { owner: name, code } = unpack(record);
      const node: Node = this.#nodes.get(name) ?? { name, key: keyOf(name), sets: new Map(), signatures: new Map() };
      if (!this.#nodes.has(name)) created.push(node);
      this.#nodes.set(name, node);
      const set = change(node.sets.get(code) ?? []);
      if (set.length > 0) node.sets.set(code, set);
      else node.sets.delete(code);
      this.#withdraw(node, code, withdrawn);
      touched.add(node);
      if (code === DNAME || (code === NS && name !== this.#apex)) cuts.add(node);
    };
    for (const record of removed) edit(record, (set) => set.filter((each) => each !== record));
    for (const record of added) edit(record, (set) => [...set, record]);

    if (created.length > MOST_INSERTIONS)
      this.#order = [...this.#order, ...created].sort((a, b) => (a.key < b.key ? -1 : 1));
    else for (const node of created) this.#order.splice(this.#indexOf(node.key), 0, node);
    for (const { key } of cuts) {
      for (let index = this.#indexOf(key); this.#order[index]?.key.startsWith(key); index += 1)
        touched.add(this.#order[index] as Node);
    }
    const emptied = [...touched].filter(({ sets }) => sets.size === 0);
    for (const { name } of emptied) this.#nodes.delete(name);
    if (emptied.length > MOST_INSERTIONS) this.#order = this.#order.filter(({ sets }) => sets.size > 0);
    else for (const { key } of emptied) this.#order.splice(this.#indexOf(key), 1);
    // Only a name that enters or leaves the chain changes the NSEC before it.
    const moved = [...touched].filter((node) => this.#isAuthoritative(node) !== (node.nsec !== undefined));
    return [...new Set([...touched, ...moved.flatMap((node) => this.#neighbour(node, -1) ?? [])])];
  }

  #withdraw({ signatures }: Node, code: number, withdrawn: WireRecord[]): void {
    withdrawn.push(...(signatures.get(code) ?? []));
    signatures.delete(code);
  }

  /** Where a key is in the order, or would be. */
  #indexOf(key: string): number {
    let [low, high] = [0, this.#order.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#order[middle] as Node).key < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The nearest name before or after a node that this zone answers for. */
  #neighbour({ key }: Node, step: 1 | -1): Node | undefined {
    let index = this.#indexOf(key) + step;
    while (this.#order[index] && !this.#isAuthoritative(this.#order[index] as Node)) index += step;
    return this.#order[index];
  }

  #isDelegation({ name, sets }: Node): boolean {
    return name !== this.#apex && sets.has(NS);
  }

  /** What lies below a delegation or a DNAME is neither signed nor in the chain. */
  #isAuthoritative({ name, sets }: Node): boolean {
    for (const ancestor of ancestorsOf(name)) {
      const node = this.#nodes.get(ancestor);
      if (node && (this.#isDelegation(node) || node.sets.has(DNAME))) return false;
    }
    return sets.size > 0;
  }

  /** The sets to sign at a name, with its NSEC. Of a delegation's, only the DS is the parent's own. */
  #setsToSign(node: Node): Map<number, WireRecord[]> {
    if (!this.#isAuthoritative(node)) return new Map();
    const isDelegation = this.#isDelegation(node);
    const sets = new Map(node.sets.entries().filter(([code]) => !isDelegation || code === DS));
    const others = isDelegation ? [NS] : node.name === this.#apex ? [SOA] : [];
    const types = typeBitmap([...sets.keys(), ...others, RRSIG, NSEC]).toString('latin1');
    const rdata = nameToWire(this.#neighbour(node, 1)?.name ?? this.#apex) + types;
    return sets.set(NSEC, [pack({ owner: node.name, code: NSEC, ttl: this.#nsecTtl, rdata })]);
  }

  async #sign(node: Node, { removed, added }: Record<keyof Changes, WireRecord[]>): Promise<void> {
    const sets = this.#setsToSign(node);
    const [nsec] = sets.get(NSEC) ?? [];
    if (nsec !== node.nsec) {
      if (node.nsec) removed.push(node.nsec);
      if (nsec) added.push(nsec);
      node.nsec = nsec;
      this.#withdraw(node, NSEC, removed);
    }
    for (const code of node.signatures.keys()) if (!sets.has(code)) this.#withdraw(node, code, removed);
    const unsigned = [...sets].filter(([code]) => !node.signatures.has(code));
    await Promise.all(
      unsigned.map(async ([code, set]) => {
        const signatures = await this.signSet(set);
        node.signatures.set(code, signatures);
        added.push(...signatures);
      }),
    );
  }
}
