// The words of a zone file (RFC 1035, section 5.1). Text here has one character for each byte.
import { InvalidData, quote, type DomainName } from '../names.ts';

const QUOTED = String.raw`"(?:\\[^]|[^"\\])*"`;
/** A word, a comment, a parenthesis, a line break, or a quote or backslash that is not closed. */
export const TOKEN = new RegExp(
  String.raw`${QUOTED}|(?:\\[^]|[^ \t\r\n"();\\])+(?:(?<==)${QUOTED})?|;[^\n]*|[()\n"\\]`,
  'g',
);

/** The bytes that a word stands for. */
export function unescape(word: string): Buffer {
  const bare = word.startsWith('"') ? word.slice(1, -1) : word;
  const text = bare.replaceAll(/\\(?:(\d{1,3})|([^]))/g, (_, code?: string, literal: string = '') => {
    if (code === undefined) return literal;
    if (code.length < 3 || Number(code) > 255) throw new InvalidData(`\\${code} is not an escape from \\000 to \\255`);
    return String.fromCharCode(Number(code));
  });
  return Buffer.from(text, 'latin1');
}

/** `special` matches the characters that get a backslash. */
export function escape(bytes: Buffer, special: RegExp = /["\\]/g): string {
  const numbered = (character: string): string => `\\${String(character.charCodeAt(0)).padStart(3, '0')}`;
  return bytes
    .toString('latin1')
    .replaceAll(special, '\\$&')
    .replaceAll(/[^ -~]/g, numbered);
}

export const quoted = (bytes: Buffer): string => `"${escape(bytes)}"`;

/** The words of one record's data, to be taken in turn. */
export class Tokens {
  readonly origin: DomainName;
  readonly #words: string[];
  #taken = 0;

  constructor(text: string, origin: DomainName) {
    this.origin = origin;
    const all: string[] = Buffer.from(text).toString('latin1').match(TOKEN) ?? [];
    if (all.includes('"') || all.includes('\\')) throw new InvalidData('a quote or an escape is not closed');
    // Taken for a comment, it would cut a DKIM or DMARC record short without a word.
    if (!all.includes('(') && all.some((word) => word.startsWith(';')))
      throw new InvalidData('";" would begin a comment. Put the text in double quotes');
    this.#words = all.filter((word) => !/^[;()\n]/.test(word));
  }

  peek(): string | undefined {
    return this.#words[this.#taken];
  }

  next(what: string): string {
    const word = this.peek();
    if (word === undefined) throw new InvalidData(`it ends where ${what} should follow`);
    this.#taken += 1;
    return word;
  }

  rest(): string[] {
    const words = this.#words.slice(this.#taken);
    this.#taken = this.#words.length;
    return words;
  }

  finish(): void {
    const word = this.peek();
    if (word !== undefined) throw new InvalidData(`${quote(word)} follows its end`);
  }
}
