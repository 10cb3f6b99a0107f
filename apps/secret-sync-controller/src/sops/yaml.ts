import { isUtf8 } from 'node:buffer';
import { isMap, isNode, isScalar, isSeq, type Document, type Scalar, type YAMLMap } from 'yaml';
import { FileError, type Warn } from '../formats/findings.ts';
import { isBare, isNull, maxNesting, textOf, type YamlFile } from '../formats/yaml-documents.ts';
import { Decryption } from './decryption.ts';
import type { Keyring } from './keyring.ts';
import { SopsError } from './sops-error.ts';

const rewrittenTypes: Partial<Record<string, string>> = { int: 'a number', float: 'a number', time: 'a date' };

export function isEncryptedYaml({ documents }: YamlFile): boolean {
  return documents.some((document) => metadataOf(document) !== undefined);
}

function metadataOf({ contents }: Document): YAMLMap | undefined {
  const metadata = isMap(contents) ? contents.get('sops') : undefined;
  return isMap(metadata) && ['mac', 'lastmodified', 'version'].some((key) => metadata.has(key)) ? metadata : undefined;
}

/** Decrypts in place and removes the metadata. It walks the syntax tree, since the MAC depends on the keys' order. */
export async function decryptYaml(file: YamlFile, keyring: Keyring, warn: Warn): Promise<void> {
  const decryption = await Decryption.begin(file.documents.map(metadataOf).find(isMap)?.toJSON(), keyring);

  function decryptScalar(scalar: Scalar, path: readonly string[]): void {
    const line = file.lineOf(scalar);
    const plaintext = decryption.value(textOf(scalar), path, line, authenticatedForm(scalar));
    if (plaintext === undefined) return;
    if (!isUtf8(plaintext.bytes)) throw new FileError('the value is binary, not text; encode it as Base64', line);
    const kind = rewrittenTypes[plaintext.type];
    if (kind !== undefined) {
      warn(`sops read the value as ${kind} and may have rewritten it, as 007 to 7; quote it to keep it exact`, line);
    }
    scalar.value = plaintext.bytes.toString();
    scalar.type = kind !== undefined || plaintext.type === 'bool' ? 'PLAIN' : 'QUOTE_DOUBLE';
  }

  function walk(node: unknown, path: readonly string[], depth: number): void {
    if (!isNode(node) || isNull(node)) return;
    if (depth > maxNesting) throw new FileError(`nests deeper than ${maxNesting} levels`, file.lineOf(node));
    if (isScalar(node)) {
      decryptScalar(node, path);
    } else if (isSeq(node)) {
      // SOPS stores a comment inside a list as an item. Its type is not authenticated, but the MAC notices a
      // value that was relabelled as a comment, since it then goes uncounted.
      node.items = node.items.filter((item) => !(isScalar(item) && /^ENC\[.*,type:comment\]$/.test(textOf(item))));
      for (const item of node.items) walk(item, path, depth + 1);
    } else if (isMap(node)) {
      for (const { key, value } of node.items) walk(value, [...path, isScalar(key) ? textOf(key) : ''], depth + 1);
    } else {
      throw new SopsError('corrupted_file', 'has an alias, which sops never writes', file.lineOf(node));
    }
  }

  for (const { contents } of file.documents) {
    if (isMap(contents)) contents.delete('sops');
    walk(contents, [], 0);
  }
  decryption.verify();
}

/** A value in the clear enters the MAC as SOPS spells its type, which is not always as YAML does. */
function authenticatedForm(scalar: Scalar): string {
  const text = textOf(scalar);
  if (!isBare(scalar)) return text;
  const special = specialForms.get(text);
  if (special !== undefined) return special;
  if (!/^-?\d+(\.\d+)?e[-+]\d+$/.test(text)) return text;
  return Number(text).toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 });
}

const specialForms = new Map([
  ['true', 'True'],
  ['false', 'False'],
  ['.inf', '+Inf'],
  ['-.inf', '-Inf'],
  ['.nan', 'NaN'],
]);
