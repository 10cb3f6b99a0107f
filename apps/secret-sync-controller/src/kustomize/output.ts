import { StringDecoder } from 'node:string_decoder';

// Kustomize prints every object anew in block style with its values indented, so only a separator or a field of the
// object itself can start a line.
const separator = '\n---\n';
const secretKind = /(^|\n)kind: Secret\n/;

/**
 * The Secrets of a build's output as YAML, or nothing if the output is over `maxBytes`. Other objects are dropped as they
 * arrive: parsing them takes many times their size, and a parsed value keeps alive all of the text that it was cut from.
 */
export async function keepSecrets(output: AsyncIterable<Buffer>, maxBytes: number): Promise<string | undefined> {
  const decoder = new StringDecoder('utf8');
  const secrets: string[] = [];
  let [bytes, pieces, tail] = [0, [] as string[], ''];
  const endDocument = (lastPiece: string): void => {
    const document = [...pieces, lastPiece].join('');
    if (secretKind.test(document)) secrets.push(document);
    pieces = [];
  };
  for await (const chunk of output) {
    if ((bytes += chunk.length) > maxBytes) return undefined;
    const parts = (tail + decoder.write(chunk)).split(separator);
    const open = parts.pop() ?? '';
    for (const part of parts) endDocument(`${part}\n`);
    // A separator may lie across two chunks.
    pieces.push(open.slice(0, -separator.length));
    tail = open.slice(-separator.length);
  }
  endDocument(tail);
  return secrets.join('---\n');
}
