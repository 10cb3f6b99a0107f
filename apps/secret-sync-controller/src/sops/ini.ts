import { isUtf8 } from 'node:buffer';
import { FileError } from '../formats/findings.ts';
import type { IniEntry } from '../formats/ini.ts';
import { Decryption } from './decryption.ts';
import type { Keyring } from './keyring.ts';
import { unflattenMetadata } from './metadata.ts';

const isMetadata = ({ section }: IniEntry): boolean => section === 'sops';

export function isEncryptedIni(entries: readonly IniEntry[]): boolean {
  return entries.some((entry) => isMetadata(entry) && ['mac', 'lastmodified', 'version'].includes(entry.key));
}

export async function decryptIni(entries: readonly IniEntry[], keyring: Keyring): Promise<IniEntry[]> {
  // Older releases of sops write a line break in the metadata as `\n`.
  const metadata = entries.filter(isMetadata).map(({ key, value }) => [key, value.replaceAll('\\n', '\n')] as const);
  const decryption = await Decryption.begin(unflattenMetadata(metadata), keyring);
  const plain = entries
    .filter((entry) => !isMetadata(entry))
    .map((entry) => {
      const bytes = decryption.value(entry.value, [entry.section, entry.key], entry.line)?.bytes;
      if (bytes && !isUtf8(bytes)) throw new FileError('was not UTF-8 text when it was encrypted', entry.line);
      return { ...entry, value: bytes?.toString() ?? entry.value };
    });
  decryption.verify();
  return plain;
}
