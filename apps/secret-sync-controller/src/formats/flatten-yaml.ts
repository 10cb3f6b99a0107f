import { isAlias, isMap, isNode, isScalar, isSeq, visit, type Node, type Scalar, type YAMLMap } from 'yaml';
import { FileError, type Warn } from './findings.ts';
import { addPair, notAKey, type Pair } from './pairs.ts';
import { isBare, isNull, maxNesting, textOf, type YamlFile } from './yaml-documents.ts';

/** Aliases can make a small file stand for an enormous one. */
const maxNodes = 500_000;
const maxCharacters = 16 * 2 ** 20;
const maxKeyLength = 1024;
/** A line of a `.env` file, a URL with a password, several lines, or a no-break space in place of a space. */
const misplacedValue = /[=\n\u00a0]|:\/\/[^/]*@/;
/** `{password:secret}` is a key with no value. */
const joinedValue = /^[A-Za-z_][\w.-]+:[^\s:#]{4}/;
const textTags = /^tag:yaml\.org,2002:(str|int|float|bool|timestamp|map|seq|merge)$/;

/** Maps join with `.` and lists add `[i]`: `db.hosts[0]`. */
export function flattenYaml(file: YamlFile, warn: Warn): Pair[] {
  const pairs = new Map<string, Pair>();
  const aliased = resolveAliases(file);
  let [nodes, characters] = [0, 0];

  function enter(raw: unknown, depth: number): Node | undefined {
    if (!isNode(raw)) return undefined;
    const refuse = (message: string): FileError => new FileError(message, file.lineOf(raw));
    if (depth > maxNesting) throw refuse(`nests deeper than ${maxNesting} levels`);
    if (++nodes > maxNodes) throw refuse(`expands to more than ${maxNodes} nodes`);
    const node = isAlias(raw) ? aliased.get(raw) : raw;
    if (node === undefined) throw refuse('has an alias with no anchor; quote a value that starts with "*"');
    if (isScalar(node) && (characters += textOf(node).length) > maxCharacters)
      throw refuse('expands to more than 16 MiB');
    if (node.tag !== undefined && !textTags.test(node.tag)) {
      throw refuse('has a YAML tag that does not stand for text; quote a value that starts with "!"');
    }
    return node;
  }

  /** A map's own entries, then those that `<<` merges in under keys that it lacks. */
  function entriesOf(map: YAMLMap, depth: number): [string, unknown][] {
    const entries: [string, unknown][] = [];
    const merged: unknown[] = [];
    for (const { key, value } of map.items) {
      const name = enter(key, depth);
      if (!isScalar(name)) throw new FileError('has a key that is not text', file.lineOf(name ?? map));
      if (misplacedValue.test(textOf(name)) || (joinedValue.test(textOf(name)) && isNull(value)))
        throw notAKey(file.lineOf(name), 'write "key: value", with a plain space after the colon');
      if (textOf(name) === '<<' && name.type === 'PLAIN') merged.push(isSeq(value) ? value.items : value);
      else entries.push([textOf(name), value]);
    }
    const taken = new Set(entries.map(([name]) => name));
    for (const source of merged.flat().map((raw) => enter(raw, depth + 1))) {
      if (!isMap(source)) throw new FileError('merges something that is not a map', file.lineOf(source ?? map));
      for (const entry of entriesOf(source, depth + 1).filter(([name]) => !taken.has(name))) {
        taken.add(entry[0]);
        entries.push(entry);
      }
    }
    return entries;
  }

  function walk(raw: unknown, key: string, depth: number): void {
    const node = enter(raw, depth);
    const line = node && file.lineOf(node);
    if (key.length > maxKeyLength) throw new FileError(`has a key of more than ${maxKeyLength} characters`, line);
    if (isMap(node)) {
      for (const [name, value] of entriesOf(node, depth)) walk(value, depth === 0 ? name : `${key}.${name}`, depth + 1);
    } else if (isSeq(node)) {
      node.items.forEach((item, index) => walk(item, `${key}[${index}]`, depth + 1));
    } else {
      if (isNull(node) && (node?.anchor ?? node?.comment) !== undefined) {
        warn('the value is empty; quote a value that starts with "#" or "&"', line);
      } else if (isScalar(node) && isBare(node) && /^\S/.test(node.comment ?? '')) {
        warn('what follows " #" is a comment; quote the value if that is part of it', line);
      }
      addPair(pairs, { key, value: isScalar(node) ? valueOf(node) : '', line });
    }
  }

  for (const { contents } of file.documents) {
    if (contents === null || isNull(contents)) continue;
    if (!isMap(contents)) throw new FileError('is not a YAML map; write "key: value"', file.lineOf(contents));
    walk(contents, '', 0);
  }
  return [...pairs.values()];
}

/** One pass for all aliases: the library searches the document anew for each. */
function resolveAliases({ documents }: YamlFile): Map<Node, Node | undefined> {
  const aliased = new Map<Node, Node | undefined>();
  for (const document of documents) {
    const anchors = new Map<string, Node>();
    visit(document, {
      Node(_key, node) {
        if (isAlias(node)) aliased.set(node, anchors.get(node.source));
        else if (node.anchor !== undefined) anchors.set(node.anchor, node);
      },
    });
  }
  return aliased;
}

export function valueOf(scalar: Scalar): string {
  if (isNull(scalar)) return '';
  const text = textOf(scalar);
  // SOPS keeps only a boolean's truth, and a file must give the same secret before and after it is encrypted.
  return isBare(scalar) && /^(True|TRUE|False|FALSE)$/.test(text) ? text.toLowerCase() : text;
}
