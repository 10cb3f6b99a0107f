import { isUtf8 } from 'node:buffer';
import { FileError } from './findings.ts';

/** One key of a file. A disabled key's value comes from a comment: it is compared, but never written. */
export interface Pair {
  readonly key: string;
  readonly value: string;
  readonly line?: number;
  readonly disabled?: boolean;
  /** The value is Base64 of bytes that are not text. */
  readonly binary?: boolean;
  /** The Kubernetes Secret that holds the key. Its keys share this one object. */
  readonly manifest?: Manifest;
}

export interface Manifest {
  readonly name: string;
  readonly namespace?: string;
  readonly type?: string;
  readonly labels?: Readonly<Record<string, string>>;
}

/** Text as it is, and other bytes as Base64. */
export function valueOfBytes(bytes: Buffer): Pick<Pair, 'value' | 'binary'> {
  return isUtf8(bytes) ? { value: bytes.toString() } : { value: bytes.toString('base64'), binary: true };
}

/** Keys are published and printed, so text that was split in the wrong place must not become one. */
export function notAKey(line: number | undefined, advice: string): FileError {
  return new FileError(`does not start with a key, and may hold a value in its place; ${advice}`, line);
}

const plainKey = /^[\p{L}\p{M}\p{N}_.\-/:[\]$*]+$/u;

/** For the formats that split a line at its first separator. `:` is in .NET's keys, as in `Db:Password=x`. */
export function checkKey({ key, value, line }: Pair): void {
  // Base64 ends in "=", so a line that is only that, or `KEY:` and that, splits into a key and next to nothing.
  const isPadded = /^=?$/.test(value) && looksLikeBase64(`${key}=${value}`);
  if (!plainKey.test(key) || key.includes(':/') || isPadded) throw notAKey(line, 'write KEY=value');
}

/** Wants enough of Base64's traits that a key with no value, such as `Db:Oauth2Key=`, hardly has them all. */
function looksLikeBase64(text: string): boolean {
  const last = text.slice(text.lastIndexOf(':') + 1);
  if (last.length % 4 !== 0 || !/\d/.test(last) || last.includes('__')) return false;
  const isMixed = /[a-z]/.test(last) && /[A-Z]/.test(last);
  return last === text ? isMixed && last.length >= (/[_-]/.test(last) ? 32 : 24) : !/^[A-Z][a-z]{2}/.test(last);
}

/** Adds a key to those of one file. With two values for one key, either choice could be the wrong one. */
export function addPair(pairs: Map<string, Pair>, pair: Pair): void {
  const earlier = pairs.get(pair.key);
  if (earlier === undefined) {
    pairs.set(pair.key, pair);
  } else if (earlier.value !== pair.value) {
    throw new FileError(`repeats the key of line ${earlier.line ?? 1} with another value; remove one`, pair.line);
  }
}
