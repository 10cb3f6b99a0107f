import { isUtf8 } from 'node:buffer';
import { archiveLimits } from '@trimtab/flux-sources';
import { FileError } from './findings.ts';

const maxFileBytes = archiveLimits.fileBytes;
export const byteOrderMark = '\uFEFF';

export function checkSize(bytes: Buffer): void {
  if (bytes.length > maxFileBytes) throw new FileError(`is larger than ${maxFileBytes / 2 ** 20} MiB; split it`);
}

/** Keeps a byte-order mark, because SOPS may have authenticated it as part of the first key. */
export function decodeText(bytes: Buffer): string {
  checkSize(bytes);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new FileError('is not UTF-8 text; save it as UTF-8');
  return bytes.toString('utf8');
}

export interface Line {
  readonly number: number;
  readonly text: string;
}

export function splitLines(text: string): Line[] {
  return text.split('\n').map((line, index) => ({ number: index + 1, text: line }));
}
