import { compactDecrypt, CompactEncrypt } from 'jose';
import { z } from 'zod';
import { manifestSchema } from '../backups/manifest.ts';

const projectFileSchema = z.object({
  formatVersion: z.literal(1),
  manifest: manifestSchema.pick({ projectName: true, hosts: true, chartVersion: true, rotations: true, adopted: true }),
  keys: z.record(z.string(), z.string()),
});

/** What a restore needs beside the database. It is JSON, or with a passphrase a JWE of that. */
export type ProjectFile = z.infer<typeof projectFileSchema>;

/** Returns nothing for a wrong passphrase, or for a file that is not valid. The cause would quote keys. */
export async function openProjectFile(
  stored: string,
  passphrase: string | undefined,
): Promise<ProjectFile | undefined> {
  try {
    const opened = passphrase && (await compactDecrypt(stored, Buffer.from(passphrase, 'hex')));
    return projectFileSchema.parse(JSON.parse(opened ? Buffer.from(opened.plaintext).toString() : stored));
  } catch {
    return undefined;
  }
}

/** Each encryption differs, so `stored` is returned as long as it has this content. */
export async function sealProjectFile(file: ProjectFile, passphrase: string | undefined, stored = ''): Promise<string> {
  const text = JSON.stringify(projectFileSchema.parse(file));
  if (passphrase === undefined) return text;
  if (JSON.stringify(await openProjectFile(stored, passphrase)) === text) return stored;
  const encryption = new CompactEncrypt(Buffer.from(text)).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' });
  return encryption.encrypt(Buffer.from(passphrase, 'hex'));
}
