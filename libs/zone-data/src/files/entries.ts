// The records of a zone file as they are written, so that a provider's additions can be dealt with before BIND reads it.
import { TOKEN } from '../rdata/tokens.ts';

export interface Entry {
  /** Of its first line, from 1. */
  readonly line: number;
  /** Where it lies in the file, without its last line break. */
  readonly start: number;
  readonly end: number;
  /** As written. Empty if it has the owner of the record before it. */
  readonly writtenOwner: string;
  /** In full, in lower case and with a final dot. */
  readonly owner: string;
  /** What a name with no final dot is relative to. */
  readonly origin: string;
  /** Its TTL and class, and whatever else stands before the type. */
  readonly prefix: readonly string[];
  /** In upper case. For a directive, such as `$ORIGIN`, that. */
  readonly type: string;
  readonly data: readonly string[];
  readonly comment: string;
}

/** cli53 and Azure put their own name where the class stands, and Windows a time stamp before the TTL. */
const BEFORE_TYPE = /^(\d[\dsmhdw]*|IN|AWS|AZURE|\[AGE:\d+\])$/i;

export function resolve(name: string, origin: string): string {
  if (name === '@') return origin;
  return (name.endsWith('.') ? name : `${name}.${origin === '.' ? '' : origin}`).toLowerCase();
}

export function readEntries(text: string, zone: string): Entry[] {
  const entries: Entry[] = [];
  let [origin, owner] = [`${zone}.`, `${zone}.`];
  let [line, firstLine, start, depth] = [1, 1, 0, 0];
  let [words, comment]: [string[], string] = [[], ''];
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN)) {
    line += Number(token === '\n');
    depth += Number(token === '(') - Number(token === ')');
    if (token.startsWith(';')) comment += token.trim();
    else if (!/^[()\n]$/.test(token)) words.push(token);
    if (token !== '\n' || depth > 0) continue;

    const isDirective = words[0]?.startsWith('$') ?? false;
    const writtenOwner = isDirective || /[ \t]/.test(text.charAt(start)) ? '' : (words.shift() ?? '');
    if (writtenOwner !== '') owner = resolve(writtenOwner.replace(/\.@$/, ''), origin);
    const typeAt = words.findIndex((word) => !BEFORE_TYPE.test(word));
    const [type, ...data] = typeAt === -1 ? [] : words.slice(typeAt);
    if (type !== undefined)
      entries.push({
        line: firstLine,
        start,
        end: index,
        writtenOwner,
        owner,
        origin,
        prefix: words.slice(0, typeAt),
        type: type.toUpperCase(),
        data,
        comment,
      });
    if (type?.toUpperCase() === '$ORIGIN')
      origin = data[0]?.toLowerCase() === zone ? `${zone}.` : resolve(data[0] ?? '@', origin);
    [words, comment, firstLine, start, depth] = [[], '', line, index + 1, 0];
  }
  return entries;
}
