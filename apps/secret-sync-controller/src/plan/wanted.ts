import type { Entry } from '../files/content.ts';
import type { Finding } from '../formats/findings.ts';
import type { StoreKind } from '../stores/rules.ts';
import type { Structure } from '../stores/store.ts';

export interface Wanted extends Entry {
  readonly store: StoreKind;
  readonly name: string;
  readonly group: 'secrets' | 'properties';
  /** The keys of the source that this one secret holds, if there are several. */
  readonly keys?: readonly string[];
  readonly structure?: Structure;
  /** Keys of the stored secret that the source lacks stay, except these. Unset: none stays. */
  readonly keepsAllBut?: readonly string[];
  /** Keys that go from this secret count toward `pruneLimit`. */
  readonly prunesKeys?: boolean;
}

export interface Failure extends Finding {
  /** The name in the store. Unset when a whole file is refused. */
  readonly name?: string;
}

export interface Plan {
  readonly wanted: readonly Wanted[];
  readonly failures: readonly Failure[];
  readonly warnings: readonly Finding[];
}

/** The first entry for a name, and those that disagree with it. A live key beats a comment. */
export function contenders<Item extends Entry>(entries: readonly Item[]): Item[] {
  const live = entries.filter(({ disabled }) => !disabled);
  const [first] = live;
  if (first === undefined) return entries.slice(0, 1);
  // Services under one prefix often repeat a key. With the same value, nothing is lost by writing it once.
  return [first, ...live.filter(({ key, value }) => key !== first.key || value !== first.value)];
}

export function collision({ key, file, line }: Entry): string {
  const place = file === undefined ? '' : ` of ${file}${line === undefined ? '' : `:${line}`}`;
  return `the key ${key}${place} gives the same name; rename one`;
}

/** In the order of its keys, so that the same keys always give the same text. */
export function jsonOf(entries: readonly Pick<Entry, 'key' | 'value'>[]): string {
  const members = entries
    .toSorted((left, right) => (left.key < right.key ? -1 : 1))
    .map(({ key, value }) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
  return `{${members.join(',')}}`;
}

/** The keys of each manifest, and those of each file that is none. */
export function byDocument(entries: readonly Entry[]): Entry[][] {
  return [...Map.groupBy(entries, ({ manifest, file }) => manifest ?? file).values()];
}

/** A key that is missing from a failed, doubtful or empty read has not been removed by anyone. */
export function isWholeView({ wanted, failures, warnings }: Plan): boolean {
  return (
    !warnings.some(({ holdsPruning }) => holdsPruning) &&
    wanted.length > 0 &&
    failures.every(({ name }) => name !== undefined)
  );
}
