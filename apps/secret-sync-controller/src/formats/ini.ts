// INI has no standard. This is the dialect that sops reads and writes, so a file gives the same keys once encrypted.
import { FileError, type Warn } from './findings.ts';
import { addPair, checkKey, notAKey, type Pair } from './pairs.ts';
import type { Line } from './text.ts';

/** The section of the keys before the first heading. */
const defaultSection = 'DEFAULT';

/** Git's files have a quoted second word, as in `[remote "origin"]`. */
const plainHeading = /^\[[\p{L}\p{N}_.:/ -]+(?<! )(?: "[\w./-]+")? ?\]\s*([#;]|$)/u;

export interface IniEntry extends Pair {
  readonly section: string;
  readonly line: number;
}

export function parseIni(lines: readonly Line[], warn: Warn): IniEntry[] {
  const entries: IniEntry[] = [];
  let section = defaultSection;
  const remaining = lines.values();
  for (const { text, number: line } of remaining) {
    const typed = text.trim();
    // With CR for line ends the file is one line, which a leading comment would swallow.
    if (typed.includes('\r')) throw new FileError('has a CR inside the line; save it with LF line ends', line);
    if (/^([#;]|$)/.test(typed)) continue;
    const heading = /^\[([^\]]+)\]/.exec(typed)?.[1];
    if (heading !== undefined) {
      if (!plainHeading.test(typed)) throw notAKey(line, 'write [section]');
      section = heading;
      continue;
    }
    const [, name, rest = ''] = /^([^=:]+)[=:](.*)$/s.exec(text.replace(/\r$/, '')) ?? [];
    if (name === undefined) throw new FileError('has no "="; write key = value', line);
    if (rest.startsWith('//')) throw notAKey(line, 'write key = value');
    const entry = {
      section,
      key: name.trim(),
      value: valueOf({ text: rest.trimStart(), number: line }, remaining, warn),
      line,
    };
    // Samba, PHP and others have keys of several words.
    checkKey({ ...entry, key: entry.key.replaceAll(' ', '_') });
    entries.push(entry);
  }
  return entries;
}

function valueOf({ text, number }: Line, remaining: Iterator<Line, undefined>, warn: Warn): string {
  const fence = /^("""|`)/.exec(text)?.[1];
  if (fence !== undefined) {
    const parts: string[] = [];
    for (
      let part: string | undefined = text.slice(fence.length);
      part !== undefined;
      part = remaining.next().value?.text
    ) {
      const end = part.lastIndexOf(fence);
      if (end !== -1) return [...parts, part.slice(0, end)].join('\n');
      parts.push(part.replace(/\r$/, ''));
    }
    throw new FileError('opens a quote that is never closed', number);
  }
  if (text.trimEnd().endsWith('\\')) throw new FileError('ends in a backslash; put the value in backticks', number);
  const [before = ''] = text.split(/[#;]/, 1);
  if (before !== text && !/\s$/.test(before))
    warn('what follows "#" or ";" is a comment, also in quotes; put the value in backticks to keep it', number);
  return before.trim().replace(/^"([^"]*)"$|^'([^']*)'$/, '$1$2');
}

/** A section joins its keys with `.`. */
export function flattenIni(entries: readonly IniEntry[]): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const { section, key, value, line } of entries)
    addPair(pairs, { key: section === defaultSection ? key : `${section}.${key}`, value, line });
  return [...pairs.values()];
}
