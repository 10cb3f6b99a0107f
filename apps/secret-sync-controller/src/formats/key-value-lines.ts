// `.env` and `.properties`. A value is everything after the first `=`: no unquoting, escapes, inline comments or
// interpolation, since each of those silently changes some password.
import { FileError, type Warn } from './findings.ts';
import { addPair, checkKey, type Pair } from './pairs.ts';
import { byteOrderMark, type Line } from './text.ts';

export const disabledKey = /^#[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)=(.*)$/s;
const quotes = new Set(['"', "'", '`']);

export function parseDotenv(lines: readonly Line[], warn: Warn): Pair[] {
  const pairs = new Map<string, Pair>();
  const disabled = new Map<string, Pair>();
  for (const { text, number } of significantLines(lines, warn)) {
    if (text.startsWith('#')) {
      const [, key, value = ''] = disabledKey.exec(text) ?? [];
      if (key !== undefined) disabled.set(key, { key, value: value.trim(), line: number, disabled: true });
    } else {
      addPair(pairs, parseAssignment(text.replace(/^export[ \t]+(?=[^\s=])/, ''), number, warn));
    }
  }
  return [...pairs.values(), ...disabled.values().filter(({ key }) => !pairs.has(key))];
}

export function parseProperties(lines: readonly Line[], warn: Warn): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const { text, number } of significantLines(lines, warn)) {
    if (text.startsWith('#') || text.startsWith('!')) continue;
    if (text.endsWith('\\')) warn('ends in a backslash, which is published and does not continue the line', number);
    else if (/\\([:=#!\\]|u[\da-f]{4})/i.test(text))
      warn("has one of Java's escapes, which is published as typed; set configs.syntax to java to read it", number);
    addPair(pairs, parseAssignment(text, number, warn));
  }
  return [...pairs.values()];
}

function* significantLines(lines: readonly Line[], warn: Warn): Generator<Line> {
  if (lines[0]?.text.startsWith(byteOrderMark)) warn('starts with a byte-order mark, which was left out');
  if (lines.some(({ text }) => text.endsWith('\r'))) warn('has CRLF line ends; the CR was left out of the values');
  for (const { text, number } of lines) {
    const trimmed = text.trim();
    if (trimmed.includes('\r')) throw new FileError('has a CR inside the line; save it with LF line ends', number);
    if (trimmed !== '') yield { text: trimmed, number };
  }
}

function parseAssignment(text: string, line: number, warn: Warn): Pair {
  const equals = text.indexOf('=');
  // The end of a PEM block that was pasted in has an "=" too, and would become a key named after part of a secret.
  if (equals === -1 || /^[A-Za-z0-9+/]{16,}==$|^(?=.*[+/])[A-Za-z0-9+/]{16,}=$/.test(text)) {
    throw new FileError('has no "="; write KEY=value, and put values of several lines in the YAML file', line);
  }
  const key = text.slice(0, equals).trim();
  const value = text.slice(equals + 1).trim();
  if (key === '') throw new FileError('has no key before "="', line);

  checkKey({ key, value, line });

  const first = value.charAt(0);
  if (quotes.has(first)) {
    if (!value.includes(first, 1)) {
      throw new FileError(
        'opens a quote that the line does not close; put such a value in the YAML file, or set quotes to strip',
        line,
      );
    }
    warn('the value is in quotes, which are published as part of it', line);
  } else if (/\s#/.test(value)) {
    warn('the value holds " #", and what follows is published as part of it', line);
  }
  return { key, value, line };
}
