// A Kubernetes Secret has many keys, so this plan is by Secret where the others are by key.
import type { Content, Entry } from '../files/content.ts';
import type { Finding } from '../formats/findings.ts';
import { secretKey } from '../formats/secret-manifests.ts';
import { storeRules, tokenTypes, violation } from '../stores/rules.ts';
import { templatedName } from './names.ts';
import type { Target } from './target.ts';
import { byDocument, collision, contenders, jsonOf, type Failure, type Plan, type Wanted } from './wanted.ts';

interface Draft {
  readonly name: string;
  readonly entries: readonly Entry[];
}

export function planKubernetes(content: Content, target: Target): Plan {
  const { own = [], loose = [] } = Object.groupBy(
    [...content.secrets, ...content.properties],
    ({ manifest, placement }) => ((manifest ?? placement?.isGrouped) ? 'own' : 'loose'),
  );
  const failures: Failure[] = [...content.errors];
  const shared = { name: target.secretName ?? '', entries: sharedKeys(loose, failures) };
  const drafts: Draft[] = byDocument(own).map((entries) => ({ name: secretNameOf(entries, target), entries }));
  // A key that is missing from a partial view has not been removed by anyone.
  const prunesKeys =
    target.prunes && failures.length === 0 && !content.warnings.some(({ holdsPruning }) => holdsPruning);

  const wanted: Wanted[] = [];
  for (const [name, rivals] of Map.groupBy(
    shared.entries.length > 0 ? [...drafts, shared] : drafts,
    (draft) => draft.name,
  )) {
    const [first, ...others] = rivals.map((draft) => secretOf(draft, draft === shared, prunesKeys));
    if (first === undefined) continue;
    const rival = others.find(
      ({ value, structure }) => value !== first.value || structure?.type !== first.structure?.type,
    );
    const message = rival
      ? `${rival.file ?? 'another part of the source'} gives a Secret of the same name; rename one`
      : refusalOf(first);
    if (message === undefined) wanted.push(first);
    else failures.push({ name, file: first.file, line: first.line, message });
  }
  return { wanted, failures, warnings: [...content.warnings, ...drafts.flatMap((draft) => elsewhere(draft, target))] };
}

/** A Secret's keys cannot have brackets, so `hosts[0]` becomes `hosts.0`. */
const keyOf = (key: string): string => key.replace(/\[(\d+)\]/g, '.$1');

function secretNameOf([first]: readonly Entry[], target: Target): string {
  const { manifest, placement, prefix = '' } = first ?? {};
  if (manifest && !(placement?.isGrouped && placement.isNamed)) return manifest.name;
  return templatedName('kubernetes', prefix, placement?.name ?? '', target);
}

/** The keys that name no Secret share one. A bad key is refused by itself. */
function sharedKeys(entries: readonly Entry[], failures: Failure[]): Entry[] {
  const named = entries.map((entry) => ({
    ...entry,
    key: keyOf(entry.placement?.isNamed ? entry.placement.name.replaceAll('/', '_') : entry.key),
  }));
  return [...Map.groupBy(named, ({ key }) => key).values()].flatMap((rivals) => {
    const [first, rival] = contenders(rivals);
    if (first === undefined) return [];
    const message = rival ? collision(rival) : badKey(first.key);
    if (message === undefined) return first;
    failures.push({ file: first.file, line: first.line, message });
    return [];
  });
}

function badKey(key: string): string | undefined {
  return secretKey.test(key)
    ? undefined
    : `the key ${key} does not suit a Secret, which takes letters, digits and "-_."`;
}

function secretOf({ name, entries }: Draft, isShared: boolean, prunesKeys = false): Wanted {
  const { live = [], disabled = [] } = Object.groupBy(entries, (entry) => (entry.disabled ? 'disabled' : 'live'));
  const encoded = live.map(({ key, value, binary }) => ({
    key: keyOf(key),
    value: binary ? value : Buffer.from(value).toString('base64'),
  }));
  const { file, line, manifest } = entries[0] ?? {};
  const fields = Object.fromEntries(encoded.map(({ key, value }) => [key, value]));
  return {
    ...{ store: 'kubernetes', group: 'secrets', name, key: name, prefix: '', file, line },
    value: jsonOf(encoded),
    keys: encoded.map(({ key }) => key),
    structure: { fields, type: manifest?.type ?? 'Opaque', labels: manifest?.labels ?? {} },
    ...(isShared && (prunesKeys ? { prunesKeys } : { keepsAllBut: disabled.map(({ key }) => key) })),
  };
}

function refusalOf({ name, keys = [], structure }: Wanted): string | undefined {
  const { type = '', fields = {} } = structure ?? {};
  if (tokenTypes.includes(type)) return `a Secret of the type ${type} is never made`;
  if (new Set(keys).size < keys.length) return 'has two keys that differ only in brackets; rename one';
  const bytes = Object.values(fields).reduce((sum, value) => sum + Buffer.byteLength(value, 'base64'), 0);
  if (bytes > storeRules.kubernetes.maxBytes) return 'Kubernetes takes up to 1 MiB in one Secret';
  return violation('kubernetes', name, undefined) ?? keys.map(badKey).find(Boolean);
}

function elsewhere({ name, entries: [first] }: Draft, { namespace }: Target): Finding[] {
  const named = first?.manifest?.namespace;
  if (!named || !namespace || named === namespace) return [];
  return [
    {
      file: first.file,
      message: `the Secret ${name} names the namespace ${named}, and is written to the config's own, ${namespace}`,
    },
  ];
}
