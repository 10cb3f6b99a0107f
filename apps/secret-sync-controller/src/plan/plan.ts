// From what a source holds to what each store should hold. Everything that can be refused is refused here,
// before any write.
import { posix } from 'node:path';
import { describeFinding, type Finding } from '../formats/findings.ts';
import { type RefusedFile, type Content, type Entry } from '../files/content.ts';
import { canonicalName, violation, type StoreKind } from '../stores/rules.ts';
import { remoteName } from './names.ts';
import type { Target } from './target.ts';

export const maxKeys = 25_000;

export interface Wanted extends Entry {
  readonly store: StoreKind;
  readonly name: string;
  readonly group: 'secrets' | 'properties';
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

export function describeFailure(failure: Failure): string {
  return describeFinding({ ...failure, message: [failure.name, failure.message].filter(Boolean).join(': ') });
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function planSync(content: Content, target: Target): Plan {
  const { warnings } = content;
  const keys = content.secrets.length + content.properties.length;
  if (keys > maxKeys) {
    const message = `the source has ${keys} keys, and one config takes up to ${maxKeys}; split it by secrets.basePath`;
    return { wanted: [], failures: [{ message }], warnings };
  }

  const place = (store: StoreKind, group: Wanted['group']) => (entry: Entry) => {
    return { ...entry, store, group, name: remoteName(store, entry.prefix, entry.key, target) };
  };
  const properties = target.propertyStore ? { ...content, errors: [] } : bundleProperties(content);
  const candidates: Wanted[] = [
    ...content.secrets.map(place(target.secretStore, 'secrets')),
    ...properties.properties.map(place(target.propertyStore ?? target.secretStore, 'properties')),
  ];

  const heldBack = holdBack(content.refusedFiles, target);
  const wanted: Wanted[] = [];
  const failures: Failure[] = [...content.errors, ...properties.errors];
  for (const rivals of Map.groupBy(
    candidates,
    ({ store, name }) => `${store} ${canonicalName(store, name)}`,
  ).values()) {
    const [first, rival] = contenders(rivals);
    if (first === undefined) continue;
    const { store, name, file, line } = first;
    const message = rival
      ? collision(rival)
      : (heldBack(first) ?? violation(store, name, first.disabled ? undefined : first.value));
    if (message === undefined) wanted.push(first);
    else failures.push({ name, file, line, message });
  }
  return { wanted, failures, warnings };
}

/** A refused file still contends for its names. Otherwise another service's key or comment would win by default. */
function holdBack(refusedFiles: readonly RefusedFile[], target: Target): (wanted: Wanted) => string | undefined {
  const idOf = (store: StoreKind, name: string): string => `${store} ${canonicalName(store, name)}`;
  const stores = [...new Set([target.secretStore, target.propertyStore ?? target.secretStore])];
  const refusedKeys = refusedFiles.flatMap(({ file, prefix, keys }) =>
    stores.flatMap((store) => keys.map((key) => ({ file, id: idOf(store, remoteName(store, prefix, key, target)) }))),
  );
  const [byName, byPrefix] = [
    Map.groupBy(refusedKeys, ({ id }) => id),
    Map.groupBy(refusedFiles, ({ prefix }) => prefix),
  ];
  return ({ store, name, prefix, disabled, file = '' }) => {
    // Not every key of a damaged file can be made out, and disabling is too grave to risk.
    const rivals = (disabled ? byPrefix.get(prefix) : byName.get(idOf(store, name))) ?? [];
    const rival = rivals.find((refused) => posix.dirname(refused.file) !== posix.dirname(file));
    return rival && `is held back until ${rival.file}, which may give the same name, can be read`;
  };
}

/** The first entry for a name, and those that disagree with it. A live key beats a comment. */
function contenders<Item extends Entry>(entries: readonly Item[]): Item[] {
  const live = entries.filter(({ disabled }) => !disabled);
  const [first] = live;
  if (first === undefined) return entries.slice(0, 1);
  // Services under one prefix often repeat a key. With the same value, nothing is lost by writing it once.
  return [first, ...live.filter(({ key, value }) => key !== first.key || value !== first.value)];
}

function collision({ key, file, line }: Entry): string {
  const place = file === undefined ? '' : ` of ${file}${line === undefined ? '' : `:${line}`}`;
  return `the key ${key}${place} gives the same name; rename one`;
}

function bundleProperties(content: Content): Pick<Content, 'properties' | 'errors'> {
  const properties: Entry[] = [];
  const errors: Finding[] = [];
  for (const [prefix, entries] of Map.groupBy(content.properties, (entry) => entry.prefix)) {
    // Without one of its files, the bundle would be written with keys missing.
    if (content.incompleteBundles.includes(prefix)) continue;
    const byKey = [...Map.groupBy(entries, ({ key }) => key).values()].map(contenders);
    const [first, rival] = byKey.find((rivals) => rivals.length > 1) ?? [];
    if (first && rival) {
      errors.push({ file: first.file, line: first.line, message: collision(rival) });
      continue;
    }
    const members = byKey
      .flat()
      .sort((left, right) => (left.key < right.key ? -1 : 1))
      .map(({ key, value }) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
    properties.push({ prefix, key: 'properties', value: `{${members.join(',')}}`, file: entries[0]?.file, json: true });
  }
  return { properties, errors };
}
