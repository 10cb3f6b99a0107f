// From what a source holds to what each store should hold. Everything that can be refused is refused here,
// before any write.
import { posix } from 'node:path';
import { describeFinding, type Finding } from '../formats/findings.ts';
import { type RefusedFile, type Content, type Entry } from '../files/content.ts';
import { canonicalName, violation, type StoreKind } from '../stores/rules.ts';
import { planKubernetes } from './kubernetes.ts';
import { remoteName, templatedName } from './names.ts';
import type { Target } from './target.ts';
import { byDocument, collision, contenders, jsonOf, type Failure, type Plan, type Wanted } from './wanted.ts';

export const maxKeys = 25_000;

export function describeFailure(failure: Failure): string {
  return describeFinding({ ...failure, message: [failure.name, failure.message].filter(Boolean).join(': ') });
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A live key beats a comment, so a comment must not win only because the file with that key cannot be read. */
function withoutDoubtfulComments(content: Content, { secretStore }: Target): Content {
  if (content.errors.length === 0) return content;
  // Profiles in the other stores are held back by their prefix.
  const isDoubtful = ({ disabled, placement }: Entry): boolean =>
    disabled === true && (placement !== undefined || secretStore === 'kubernetes');
  return { ...content, secrets: content.secrets.filter((entry) => !isDoubtful(entry)) };
}

export function planSync(found: Content, target: Target): Plan {
  const content = withoutDoubtfulComments(found, target);
  const { warnings } = content;
  const keys = content.secrets.length + content.properties.length;
  if (keys > maxKeys) {
    const message = `the source has ${keys} keys, and one config takes up to ${maxKeys}; split it by secrets.basePath`;
    return { wanted: [], failures: [{ message }], warnings };
  }

  const place = (store: StoreKind, group: Wanted['group']) => (entry: Entry) => {
    const { prefix, key, placement } = entry;
    const name = placement
      ? templatedName(store, prefix, placement.name, target)
      : remoteName(store, prefix, key, target);
    return { ...entry, store, group, name };
  };
  const properties = target.propertyStore ? { ...content, errors: [] } : bundleProperties(content);
  if (target.secretStore === 'kubernetes') {
    const errors = [...content.errors, ...properties.errors];
    return planKubernetes({ ...content, properties: properties.properties, errors }, target);
  }
  const candidates: Wanted[] = [
    ...groupFiles(content.secrets, target.secretStore).map(place(target.secretStore, 'secrets')),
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
  const encoded = content.secrets
    .filter(({ binary }) => binary)
    .map(({ file, line }) => ({ file, line, message: 'the value is not text, and is published as Base64' }));
  return { wanted, failures, warnings: [...warnings, ...encoded] };
}

/** `groupBy: file` gives Vault a secret with fields, and other stores a JSON object. */
function groupFiles(entries: readonly Entry[], store: StoreKind): Omit<Wanted, 'store' | 'name' | 'group'>[] {
  const { single = [], grouped = [] } = Object.groupBy(entries, ({ placement }) =>
    placement?.isGrouped ? 'grouped' : 'single',
  );
  const groups = byDocument(grouped.filter(({ disabled }) => !disabled)).flatMap((members) => {
    const [first] = members;
    if (first === undefined) return [];
    const fields = Object.fromEntries(members.map(({ key, value }) => [key, value]));
    const structure = store === 'vault' ? { fields } : undefined;
    return { ...first, value: jsonOf(members), json: true, keys: Object.keys(fields), structure };
  });
  return [...single, ...groups];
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
    properties.push({ prefix, key: 'properties', value: jsonOf(byKey.flat()), file: entries[0]?.file, json: true });
  }
  return { properties, errors };
}
