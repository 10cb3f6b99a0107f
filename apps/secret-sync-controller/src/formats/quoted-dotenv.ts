// `.env` as Compose reads it. Variables are not expanded: the controller's environment is none of the file's business.
import { FileError, type Warn } from './findings.ts';
import { disabledKey } from './key-value-lines.ts';
import { addPair, checkKey, type Pair } from './pairs.ts';
import type { Line } from './text.ts';

const escapes: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\', $: '$' };
const variable = /(?<!\\)\$[{A-Za-z_]/;

export function parseQuotedDotenv(lines: readonly Line[], warn: Warn): Pair[] {
  const pairs = new Map<string, Pair>();
  const disabled = new Map<string, Pair>();
  const remaining = lines.values();
  for (const { text, number: line } of remaining) {
    const typed = text.trimStart().replace(/\r$/, '');
    if (typed === '' || typed.startsWith('#')) {
      const [, key, value = ''] = disabledKey.exec(typed) ?? [];
      if (key !== undefined) disabled.set(key, { key, value: value.trim(), line, disabled: true });
      continue;
    }
    const [, name, rest = ''] = /^(?:export[ \t]+)?([^=]+)=(.*)$/s.exec(typed) ?? [];
    if (name === undefined) throw new FileError('has no key and "="; write KEY=value', line);
    const key = name.trim();
    checkKey({ key, value: rest.trim(), line });

    const quote = /^[ \t]*(["'])/.exec(rest)?.[1];
    const raw =
      quote === undefined
        ? (rest.split(/[ \t]#/, 1)[0] ?? '').trim()
        : betweenQuotes(quote, { text: rest.trimStart().slice(1), number: line }, remaining);
    if (quote !== "'" && variable.test(raw))
      warn('has a variable, which is not expanded; put the value in single quotes if the "$" is meant', line);
    addPair(pairs, { key, value: unescaped(raw, quote), line });
  }
  return [...pairs.values(), ...disabled.values().filter(({ key }) => !pairs.has(key))];
}

function unescaped(raw: string, quote: string | undefined): string {
  if (quote === '"') return raw.replace(/\\(.)/gs, (all, character: string) => escapes[character] ?? all);
  return quote === undefined ? raw : raw.replaceAll("\\'", "'");
}

/** Takes further lines from `remaining` until the quote closes. */
function betweenQuotes(quote: string, first: Line, remaining: Iterator<Line, undefined>): string {
  const parts: string[] = [];
  for (let line: Line | undefined = first; line; line = remaining.next().value) {
    const text = line.text.replace(/\r$/, '');
    const end = text.matchAll(/\\.|["']/gs).find(([found]) => found === quote)?.index;
    parts.push(text.slice(0, end));
    if (end === undefined) continue;
    if (/^[ \t]*(#|$)/.test(text.slice(end + 1))) return parts.join('\n');
    throw new FileError('has text after the closing quote; put a backslash before a quote inside a value', line.number);
  }
  throw new FileError('opens a quote that is never closed', first.number);
}
