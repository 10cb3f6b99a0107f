import { z } from 'zod';
import type { Decryption } from '../api/decryption.ts';
import type { KeyService } from '../sops/keyring.ts';
import { SopsError } from '../sops/sops-error.ts';
import { StoreError, type Call } from '../stores/store.ts';
import { withoutSlashes, type VaultSession } from '../stores/vault/login.ts';
import { matching, parseEntry } from './entries.ts';

const transitKey = z.object({ engine_path: z.string(), key_name: matching(/^\w[\w.-]*$/), enc: z.string() });
const answer = z.object({ data: z.object({ plaintext: z.base64() }) });

/** The file's `vault_address` is never used, and its engine must be listed: the token may be good for other paths. */
export function vaultTransit(
  { mounts }: NonNullable<Decryption['vault']>,
  session: VaultSession,
  call: Call,
): KeyService {
  const send = session();
  return async (entry) => {
    const { engine_path: engine, key_name: name, enc: ciphertext } = parseEntry(transitKey, entry, 'Vault transit');
    const mount = mounts.map(withoutSlashes).find((each) => each === withoutSlashes(engine));
    if (mount === undefined)
      throw new SopsError(
        'wrong_key',
        `is encrypted by the engine ${engine.slice(0, 100)}, which spec.decryption.vault.mounts does not list`,
      );
    const body = await call('read', (signal) =>
      send({ method: 'POST', path: `${mount}/decrypt/${name}`, body: { ciphertext }, signal }),
    );
    const { data } = answer.safeParse(body);
    if (!data) throw new StoreError('refused', `${mount} does not answer as a transit engine does`);
    return Buffer.from(data.data.plaintext, 'base64');
  };
}
