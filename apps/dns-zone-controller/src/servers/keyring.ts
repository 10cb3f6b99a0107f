// The Secret that pods mount. Its entries are named by key, so a pod keeps the key that it started with for life,
// and the controller accepts each key for just as long as some pod has it.
import { createHmac } from 'node:crypto';
import { TSIG_ALGORITHM } from '../hidden-primary/tsig.ts';
import type { Instance } from '../api/servers.ts';
import { keyStatement, RNDC_KEY_NAME } from './named-conf.ts';
import { transferKeyName } from '../objects/pods.ts';
import { entryOf, type Key, type Secret } from './rndc-key.ts';

export interface Keyring {
  /** Names the entries of the current key. */
  readonly keyId: string;
  readonly files: Record<string, string>;
}

/** The current key's files, and the stored files of the older keys that are still in use. */
export function buildKeyring(
  instance: Instance,
  key: Key,
  stored: Secret | undefined,
  idsInUse: readonly (string | undefined)[],
): Keyring {
  // Derived, so that instances which share a user's key still cannot read each other's zones with what their pods send.
  const derive = (purpose: string): Buffer =>
    createHmac('sha256', key.secret).update(`${purpose} ${key.algorithm} ${instance.metadata.uid}`).digest();
  const keyId = derive('id').toString('hex', 0, 8);
  const kept = Object.keys(stored?.data ?? {}).filter((file) => idsInUse.includes(file.split('.')[0]));
  return {
    keyId,
    files: {
      ...Object.fromEntries(kept.map((file) => [file, entryOf(stored ?? {}, file) ?? ''])),
      [`${keyId}.rndc.key`]: keyStatement(RNDC_KEY_NAME, key.algorithm, key.secret),
      [`${keyId}.transfer.key`]: keyStatement(transferKeyName(instance.metadata), TSIG_ALGORITHM, derive('transfer')),
    },
  };
}

/** The secrets that the instance's pods may sign with. */
export function transferSecrets(keyring: Secret): Buffer[] {
  const files = Object.keys(keyring.data ?? {}).filter((file) => file.endsWith('.transfer.key'));
  const secrets = files.flatMap((file) => /secret "([^"]+)"/.exec(entryOf(keyring, file) ?? '')?.[1] ?? []);
  return secrets.map((secret) => Buffer.from(secret, 'base64'));
}
