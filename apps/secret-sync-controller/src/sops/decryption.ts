import { createDecipheriv, createHash, createSecretKey, type KeyObject } from 'node:crypto';
import { recoverDataKey } from './data-key.ts';
import { encryptionRule, type EncryptionRule } from './encryption-rules.ts';
import type { Keyring } from './keyring.ts';
import { parseMetadata, type Metadata } from './metadata.ts';
import { SopsError } from './sops-error.ts';

const envelope = /^ENC\[AES256_GCM,data:([^,]*),iv:([^,]+),tag:([^,]+),type:(\w+)\]$/;

export interface Plaintext {
  readonly bytes: Buffer;
  /** `str`, `int`, `float`, `bool`, `bytes`, `time` or `comment`. */
  readonly type: string;
}

/** The decryption of one file. Give it every value in document order, and use none until `verify` has returned. */
export class Decryption {
  readonly #metadata: Metadata;
  readonly #key: KeyObject;
  readonly #rule: EncryptionRule;
  readonly #mac = createHash('sha512');

  static async begin(metadataTree: unknown, keyring: Keyring): Promise<Decryption> {
    const metadata = parseMetadata(metadataTree);
    return new Decryption(metadata, await recoverDataKey(metadata, keyring), encryptionRule(metadata));
  }

  private constructor(metadata: Metadata, dataKey: Uint8Array, rule: EncryptionRule) {
    this.#metadata = metadata;
    if (dataKey.length !== 32) throw new SopsError('corrupted_file', 'has a damaged data key; restore it from Git');
    this.#key = createSecretKey(dataKey);
    this.#rule = rule;
    if (metadata.mac_only_encrypted) this.#mac.update(createHash('sha256').update('sops').digest());
  }

  /** Decrypts without counting the text toward the MAC. `undefined` unless it was encrypted under these keys. */
  peek(text: string, path: readonly string[]): Plaintext | undefined {
    return this.#decrypt(text, `${path.join(':')}:`);
  }

  /** The plaintext of a value, or `undefined` for one that is rightly stored in the clear. */
  value(text: string, path: readonly string[], line: number, clearForm = text): Plaintext | undefined {
    const sealed = envelope.test(text);
    if (text === '' || !(this.#rule(path) ?? sealed)) {
      if (!this.#metadata.mac_only_encrypted) this.#mac.update(clearForm);
      return undefined;
    }
    const plaintext = this.peek(text, path);
    if (plaintext === undefined) {
      const cause = sealed ? 'does not decrypt: it or its key was changed' : 'is not encrypted';
      throw new SopsError('corrupted_file', `the value ${cause}; edit the file only with sops`, line);
    }
    this.#mac.update(plaintext.bytes);
    return plaintext;
  }

  verify(): void {
    const { mac, lastmodified } = this.#metadata;
    if (this.#decrypt(mac, lastmodified)?.bytes.toString() === this.#mac.digest('hex').toUpperCase()) return;
    throw new SopsError('corrupted_file', 'fails its SOPS MAC: values were added, removed or moved without sops');
  }

  #decrypt(text: string, associatedData: string): Plaintext | undefined {
    const [, data = '', iv = '', tag = '', type] = envelope.exec(text) ?? [];
    if (type === undefined) return undefined;
    try {
      const cipher = createDecipheriv('aes-256-gcm', this.#key, Buffer.from(iv, 'base64'), { authTagLength: 16 });
      cipher.setAAD(Buffer.from(associatedData)).setAuthTag(Buffer.from(tag, 'base64'));
      return { bytes: Buffer.concat([cipher.update(data, 'base64'), cipher.final()]), type };
    } catch {
      return undefined;
    }
  }
}
