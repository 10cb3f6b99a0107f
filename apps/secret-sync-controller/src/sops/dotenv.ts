import { isUtf8 } from 'node:buffer';
import { FileError, type Warn } from '../formats/findings.ts';
import { disabledKey } from '../formats/key-value-lines.ts';
import { byteOrderMark, splitLines, type Line } from '../formats/text.ts';
import { Decryption } from './decryption.ts';
import type { Keyring } from './keyring.ts';
import { unflattenMetadata } from './metadata.ts';
import { SopsError } from './sops-error.ts';

const metadataPrefix = 'sops_';

export function isEncryptedDotenv(text: string): boolean {
  return /^sops_(mac|version|lastmodified|\w{1,64}__list_\w{1,128})=/m.test(text);
}

/** The lines as their author typed them, numbered as in the encrypted file. Comments in the clear are left out. */
export async function decryptDotenv(text: string, keyring: Keyring, warn: Warn): Promise<Line[]> {
  // SOPS ends its own lines with LF, so a CR there came later, from Git or an editor, and is on every line.
  const converted = /^sops_mac=.*\r/m.test(text);
  const lines = splitLines(converted ? text.replaceAll('\r\n', '\n') : text).map(withoutLateSpace);
  const metadata = lines.filter(isMetadata).map(splitAssignment);
  const decryption = await Decryption.begin(
    unflattenMetadata(metadata.map(([key, value]) => [key.slice(metadataPrefix.length), value])),
    keyring,
  );
  const typed = lines
    .filter((line) => !isMetadata(line))
    .map((line) => withoutLateByteOrderMark(line, decryption))
    .flatMap((line) => decryptLine(line, decryption, warn) ?? []);
  decryption.verify();
  return typed;
}

/** Only a value in the clear can have ended in white space when it was encrypted. */
function withoutLateSpace(line: Line): Line {
  return isMetadata(line) || line.text.includes('ENC[AES256_GCM,') ? { ...line, text: line.text.trimEnd() } : line;
}

function isMetadata({ text }: Line): boolean {
  return text.startsWith(metadataPrefix);
}

/** A mark that was there at encryption is authenticated with the first key; one that an editor added is not. */
function withoutLateByteOrderMark(line: Line, decryption: Decryption): Line {
  if (!line.text.startsWith(byteOrderMark)) return line;
  const [key, value] = line.text.includes('=') ? splitAssignment(line) : ['', ''];
  return decryption.peek(value, [key]) ? line : { ...line, text: line.text.slice(1) };
}

function decryptLine(line: Line, decryption: Decryption, warn: Warn): Line | undefined {
  const { number } = line;
  if (line.text.trim() === '') return undefined;
  if (line.text.startsWith('#')) {
    // The MAC does not cover comments. Only an encrypted one is known to come from someone who had the key.
    const comment = decryption.peek(line.text.slice(1), []);
    if (comment === undefined && disabledKey.test(line.text)) {
      warn('is a comment in the clear, which disables nothing; nothing is pruned until it is removed', number, {
        holdsPruning: true,
      });
    }
    return comment && { number, text: `#${comment.bytes.toString()}` };
  }
  const [key, stored] = splitAssignment(line);
  const bytes = decryption.value(stored, [key], number)?.bytes ?? Buffer.from(stored);
  if (!isUtf8(bytes)) throw new FileError('was not UTF-8 text when it was encrypted', number);
  if (bytes.includes('\n') && !/^\s*["']/.test(bytes.toString()))
    warn(
      'the value is published with "\\n", where "sops exec-env" gives a line break; use YAML for several lines',
      number,
    );
  // SOPS turned each typed `\n` into a line break, as in `C:\new`.
  return { number, text: `${key}=${bytes.toString().replaceAll('\n', '\\n')}` };
}

function splitAssignment({ text, number }: Line): [string, string] {
  const equals = text.indexOf('=');
  if (equals === -1) throw new SopsError('corrupted_file', 'has no "="; edit the file only with sops', number);
  return [text.slice(0, equals), text.slice(equals + 1).replaceAll('\\n', '\n')];
}
