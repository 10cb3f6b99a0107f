import type { KeyGroup } from './metadata.ts';
import { SopsError } from './sops-error.ts';

/** Opens the data key, or the share of it, that a key group holds. */
type Opener = (group: KeyGroup) => Promise<Uint8Array | undefined>;

/** The private keys of one namespace: any number of age identities and armoured PGP keys, in one text. */
export class Keyring {
  /** Where the keys come from, or should, for messages. */
  readonly origin: string;
  readonly #text: string | undefined;
  #openers: Promise<Opener[]> | undefined;

  constructor(text: string | undefined, origin: string) {
    this.#text = text;
    this.origin = origin;
  }

  async open(group: KeyGroup): Promise<Uint8Array | undefined> {
    for (const opener of await (this.#openers ??= this.#parse())) {
      const opened = await opener(group);
      if (opened !== undefined) return opened;
    }
    return undefined;
  }

  async #parse(): Promise<Opener[]> {
    if (this.#text === undefined) throw new SopsError('key_not_found', `is encrypted, and there is no ${this.origin}`);
    const age = (this.#text.match(/^[\uFEFF \t]*AGE-SECRET-KEY-[0-9A-Z-]+/gm) ?? []).map((line) => line.trim());
    const pgp = this.#text
      .split(/(?=-----BEGIN PGP )/)
      .filter((block) => block.startsWith('-----BEGIN PGP PRIVATE KEY BLOCK-----'));
    const unusable = (cause: string): SopsError =>
      new SopsError('invalid_key_format', `cannot be decrypted: ${this.origin} holds ${cause}`);
    if (age.length + pgp.length === 0) throw unusable('neither an age identity nor an armoured PGP private key');
    return Promise.all([
      ...age.map((identity) => ageOpener(identity).catch(() => Promise.reject(unusable('a damaged age identity')))),
      ...pgp.map((armoured) =>
        pgpOpener(armoured).catch(() => Promise.reject(unusable('a PGP key that is damaged or has a passphrase'))),
      ),
    ]);
  }
}

async function ageOpener(identity: string): Promise<Opener> {
  const { armor, Decrypter, identityToRecipient } = await import('age-encryption');
  const ours = await identityToRecipient(identity);
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  return async ({ age }) => {
    const stanza = age.find(({ recipient }) => recipient.trim() === ours);
    return stanza && unwrap(() => decrypter.decrypt(armor.decode(stanza.enc)));
  };
}

async function pgpOpener(armoredKeys: string): Promise<Opener> {
  const { decrypt, readMessage, readPrivateKeys } = await import('openpgp');
  const decryptionKeys = await readPrivateKeys({ armoredKeys });
  if (!decryptionKeys.every((key) => key.isDecrypted())) throw new Error('locked');
  const ours = decryptionKeys.flatMap((key) => key.getKeyIDs());
  const config = { maxDecompressedMessageSize: 4096 };
  return async ({ pgp }) => {
    for (const { enc } of pgp) {
      const message = await unwrap(() => readMessage({ armoredMessage: enc, config }));
      if (!message.getEncryptionKeyIDs().some((id) => ours.some((key) => key.equals(id)))) continue;
      return (await unwrap(() => decrypt({ message, decryptionKeys, format: 'binary', config }))).data as Uint8Array;
    }
    return undefined;
  };
}

async function unwrap<Result>(attempt: () => Promise<Result>): Promise<Result> {
  try {
    return await attempt();
  } catch {
    throw new SopsError('corrupted_file', 'has a damaged data key in its SOPS metadata; restore it from Git');
  }
}
