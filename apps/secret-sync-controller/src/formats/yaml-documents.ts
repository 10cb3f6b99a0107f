import { isScalar, LineCounter, parseAllDocuments, type Document, type Node, type Scalar } from 'yaml';
import { FileError } from './findings.ts';

export const maxNesting = 64;

export interface YamlFile {
  readonly documents: readonly Document.Parsed[];
  lineOf(node: Node): number;
}

/**
 * Parses with every scalar as text, so that `007` and `1.10` stay as they were typed. JSON is YAML too, so `language` only
 * words the errors.
 */
export function parseYaml(text: string, language: 'YAML' | 'JSON' = 'YAML'): YamlFile {
  // The parser does not take a lone CR for a line end, so a leading comment would swallow the file.
  if (/\r(?!\n)/.test(text)) throw new FileError('has a CR inside a line; save it with LF line ends');
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // The parser's own check for repeated keys takes quadratic time; `addPair` finds them.
  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error !== undefined) {
    const noBreakSpace = /(:|^ *)\u00a0/m.exec(text);
    if (noBreakSpace)
      throw new FileError(
        `has a no-break space (U+00A0) where ${language} needs a plain one`,
        lineAt(noBreakSpace.index),
      );
    throw new FileError(
      `is not valid ${language} (${error.code.toLowerCase().replaceAll('_', ' ')})`,
      lineAt(error.pos[0]),
    );
  }
  return { documents, lineOf: (node) => lineAt(node.range?.[0] ?? 0) };
}

/** Whether YAML would read the scalar as a null, boolean or number if it looked like one. */
export function isBare(scalar: Scalar): boolean {
  return scalar.type === 'PLAIN' && scalar.tag === undefined;
}

export function isNull(node: unknown): boolean {
  if (!isScalar(node)) return node === null;
  return node.value === null || (isBare(node) && /^(|~|null|Null|NULL)$/.test(textOf(node)));
}

export function textOf(scalar: Scalar): string {
  return typeof scalar.value === 'string' ? scalar.value : (scalar.source ?? '');
}
