import { z } from 'zod';
import { Decryption } from './decryption.ts';
import type { Keyring } from './keyring.ts';
import { SopsError } from './sops-error.ts';

const envelope = z.strictObject({ data: z.string(), sops: z.looseObject({ mac: z.string() }) });

/** Whether this is what sops writes for JSON, and for a file of any type that it does not know. */
export function isEncryptedJson(text: string): boolean {
  return text.trimStart().startsWith('{') && /"sops"\s*:\s*\{/.test(text);
}

/** The bytes of a file that sops took as binary, and `undefined` for JSON with other keys than `data`. */
export async function decryptBinary(text: string, keyring: Keyring): Promise<Buffer | undefined> {
  const parsed = envelope.safeParse(parseJson(text));
  if (!parsed.success) return undefined;
  const { data, sops } = parsed.data;
  // `Decryption` takes metadata as the other formats give it, with every scalar as text.
  const decryption = await Decryption.begin(
    { ...sops, mac_only_encrypted: String(sops.mac_only_encrypted === true) },
    keyring,
  );
  const bytes = decryption.value(data, ['data'], 2)?.bytes ?? Buffer.from(data);
  decryption.verify();
  return bytes;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch {
    throw new SopsError('corrupted_file', 'is not the JSON that sops writes; restore it from Git');
  }
}
