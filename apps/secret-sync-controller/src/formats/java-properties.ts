// `.properties` as `java.util.Properties.load` reads it.
import { FileError } from './findings.ts';
import { addPair, checkKey, type Pair } from './pairs.ts';
import type { Line } from './text.ts';

const escapes: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t', f: '\f' };

export function parseJavaProperties(lines: readonly Line[]): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const { text, number: line } of logicalLines(lines)) {
    const end = text.matchAll(/\\.|[=: \t\f]/gs).find(([found]) => found.length === 1)?.index ?? text.length;
    const [key, value] = [text.slice(0, end), text.slice(end).replace(/^[ \t\f]*[=:]?[ \t\f]*/, '')];
    const pair = { key: unescaped(key, line), value: unescaped(value, line), line };
    checkKey(pair);
    addPair(pairs, pair);
  }
  return [...pairs.values()];
}

/** A line that ends in an odd number of backslashes goes on in the next. */
function* logicalLines(lines: readonly Line[]): Generator<Line> {
  let open: Line | undefined;
  for (const { text, number } of lines) {
    const part = text.trimStart().replace(/\r$/, '');
    if (open === undefined && /^([#!]|$)/.test(part)) continue;
    const goesOn = part.replaceAll('\\\\', '').endsWith('\\');
    const joined = { text: (open?.text ?? '') + (goesOn ? part.slice(0, -1) : part), number: open?.number ?? number };
    open = goesOn ? joined : undefined;
    if (!goesOn) yield joined;
  }
  if (open) yield open;
}

function unescaped(text: string, line: number): string {
  return text.replace(/\\(u[\da-fA-F]{4}|.)/gs, (_all, escape: string) => {
    if (escape === 'u') throw new FileError('has a "\\u" without four hexadecimal digits', line);
    return escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (escapes[escape] ?? escape);
  });
}
