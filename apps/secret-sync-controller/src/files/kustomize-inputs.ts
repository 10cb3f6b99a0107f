// The two kinds of file that only Kustomize mode reads. Each gives its plaintext as one value.
import { isMap, isScalar, visit, type Document } from 'yaml';
import { FileError, type Warn } from '../formats/findings.ts';
import { valueOf } from '../formats/flatten-yaml.ts';
import { isBare, isNull, parseYaml, textOf, type YamlFile } from '../formats/yaml-documents.ts';
import { decryptDotenv, isEncryptedDotenv } from '../sops/dotenv.ts';
import type { Keyring } from '../sops/keyring.ts';
import { decryptYaml, isEncryptedYaml } from '../sops/yaml.ts';

export interface Plain {
  readonly text: string;
  readonly encrypted: boolean;
}

export async function readManifests(text: string, warn: Warn, keyring: Keyring): Promise<Plain> {
  const file = parseYaml(text);
  const encrypted = isEncryptedYaml(file);
  if (encrypted) await decryptYaml(file, keyring, warn);
  for (const document of file.documents) {
    refuseAliasBomb(document);
    quoteStringData(document);
  }
  return { encrypted, text: print(file) };
}

/** An entry of a generator's `files`. Only what sops encrypted as binary comes back byte for byte. */
export async function readWhole(text: string, warn: Warn, keyring: Keyring): Promise<Plain> {
  if (isEncryptedDotenv(text)) {
    const lines = await decryptDotenv(text, keyring, warn);
    return { encrypted: true, text: lines.map((line) => `${line.text}\n`).join('') };
  }
  const file = /^[ \t]*"?sops"?:/m.test(text) ? parseYaml(text) : undefined;
  if (file === undefined || !isEncryptedYaml(file)) return { encrypted: false, text };
  await decryptYaml(file, keyring, warn);
  const contents = file.documents[0]?.contents;
  if (!isMap(contents) || !contents.flow) {
    warn('is published without its comments and layout; to keep them, encrypt it with --input-type binary');
    return { encrypted: true, text: print(file) };
  }
  const data = contents.items.length === 1 ? contents.get('data', true) : undefined;
  if (isScalar(data)) return { encrypted: true, text: textOf(data) };
  throw new FileError('was encrypted as JSON; encrypt it with --input-type binary --output-type binary');
}

/** Comments are dropped, since SOPS has encrypted them. */
function print({ documents }: YamlFile): string {
  const printed = documents.map((document) => {
    document.comment = document.commentBefore = null;
    visit(document, {
      Node(_key, node) {
        node.comment = node.commentBefore = null;
        if (isScalar(node) && isBare(node) && !isNull(node)) node.value = valueOf(node);
      },
    });
    return document.toString({ lineWidth: 0, directives: false, doubleQuotedAsJSON: true });
  });
  return printed.join('---\n');
}

/** Kustomize would take `007` for a number, and print `7`. */
function quoteStringData(document: Document): void {
  visit(document, {
    Pair(_key, { key, value }) {
      if (!isScalar(key) || textOf(key) !== 'stringData' || !isMap(value)) return;
      for (const { value: scalar } of value.items) {
        if (!isScalar(scalar) || !isBare(scalar) || isNull(scalar)) continue;
        scalar.value = valueOf(scalar);
        scalar.type = 'QUOTE_DOUBLE';
      }
    },
  });
}

function refuseAliasBomb(document: Document): void {
  try {
    document.toJS({ maxAliasCount: 100, mapAsMap: true });
  } catch {
    throw new FileError('has an alias with no anchor, or aliases that expand too far');
  }
}
