import { isMap, isScalar, type YAMLMap } from 'yaml';
import { FileError, type Warn } from './findings.ts';
import { valueOf } from './flatten-yaml.ts';
import { addPair, notAKey, valueOfBytes, type Manifest, type Pair } from './pairs.ts';
import { isNull, textOf, type YamlFile } from './yaml-documents.ts';

export const secretKey = /^(?!\.$|\.\.)[\w.-]{1,253}$/;

export function isManifests({ documents }: YamlFile): boolean {
  return documents.some((document) => isMap(document.contents) && document.has('apiVersion') && document.has('kind'));
}

/** The keys of each Secret. Other kinds are passed over, so that a glob may match a whole folder of manifests. */
export function secretPairs(file: YamlFile, warn: Warn): Pair[] {
  function textsIn(parent: YAMLMap, field: string): Pair[] {
    const map: unknown = parent.get(field, true);
    if (map === undefined || isNull(map)) return [];
    if (!isMap(map)) throw new FileError(`has a Secret whose ${field} is not a map`, file.lineOf(parent));
    const pairs = new Map<string, Pair>();
    for (const { key, value } of map.items) {
      const line = file.lineOf(isScalar(key) ? key : map);
      if (!isScalar(key) || !isScalar(value)) throw new FileError(`has an entry of ${field} that is not text`, line);
      addPair(pairs, { key: textOf(key), value: valueOf(value), line });
    }
    return [...pairs.values()];
  }

  return file.documents.flatMap(({ contents }) => {
    if (!isMap(contents)) return [];
    const root: YAMLMap = contents;
    if (textAt(root, 'kind') === 'List')
      throw new FileError('is a List; separate its items by "---"', file.lineOf(root));
    const kind = textAt(root, 'kind');
    if (kind?.toLowerCase() !== 'secret') return [];
    const passOver = (cause: string): Pair[] => {
      warn(`has a Secret ${cause}, so nothing is pruned`, file.lineOf(root), { holdsPruning: true });
      return [];
    };
    if (kind !== 'Secret') return passOver('whose kind is not spelled "Secret"');
    if (textAt(root, 'apiVersion') !== 'v1') return passOver('whose apiVersion is not v1');
    const metadata: unknown = root.get('metadata');
    const name = isMap(metadata) ? textAt(metadata, 'name') : undefined;
    if (!isMap(metadata) || !name) throw new FileError('has a Secret with no name', file.lineOf(root));
    const labels = Object.fromEntries(textsIn(metadata, 'labels').map(({ key, value }) => [key, value]));
    const manifest: Manifest = { name, namespace: textAt(metadata, 'namespace'), type: textAt(root, 'type'), labels };
    // As in the API server, `stringData` overrides `data`.
    const pairs = [...textsIn(root, 'data').map(decoded), ...textsIn(root, 'stringData')];
    if (pairs.length === 0) return passOver('with no key in data or stringData');
    const odd = pairs.find(({ key }) => !secretKey.test(key));
    if (odd) throw notAKey(odd.line, 'a Secret takes keys of letters, digits and "-_."');
    return [...new Map(pairs.map((pair) => [pair.key, { ...pair, manifest }])).values()];
  });
}

function textAt(map: YAMLMap, key: string): string | undefined {
  const node: unknown = map.get(key, true);
  return isScalar(node) && !isNull(node) ? textOf(node) : undefined;
}

function decoded(pair: Pair): Pair {
  // Ciphertext that has lost its metadata gets a better message later.
  if (pair.value.startsWith('ENC[')) return pair;
  const bytes = Buffer.from(pair.value, 'base64');
  if (bytes.toString('base64') !== pair.value.replace(/[\r\n]/g, ''))
    throw new FileError('the value is not Base64; put plain text in stringData', pair.line);
  return { ...pair, ...valueOfBytes(bytes) };
}
