import { armor, Decrypter, identityToRecipient, type Identity } from 'age-encryption';
import type { KeyGroup } from './metadata.ts';
import { SopsError } from './sops-error.ts';

/** Opens the data key, or the share of it, that a key group holds. */
type Opener = (group: KeyGroup) => Promise<Uint8Array | undefined>;

/** Decrypts a data key or a share of it, given an entry of the file's metadata that nothing has checked yet. */
export type KeyService = (entry: unknown) => Promise<Uint8Array>;

/** By their fields in the metadata. */
export type KeyServices = Partial<Record<Exclude<keyof KeyGroup, 'age' | 'pgp'>, KeyService>>;

/** What one config can open files with: any number of age, SSH and armoured PGP keys in one text, and key services. */
export class Keyring {
  /** Where the keys come from, or should, for messages. */
  readonly origin: string;
  readonly services: KeyServices;
  readonly #text: string | undefined;
  #openers: Promise<Opener[]> | undefined;

  constructor(text: string | undefined, origin: string, services: KeyServices = {}) {
    this.services = services;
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
    const ssh = this.#text
      .split(/(?=-----BEGIN )/)
      .flatMap(
        (block) => /^-----BEGIN (OPENSSH|RSA) PRIVATE KEY-----[^]*?-----END \1 PRIVATE KEY-----/.exec(block)?.[0] ?? [],
      );
    const unusable = (cause: string): SopsError =>
      new SopsError('invalid_key_format', `cannot be decrypted: ${this.origin} holds ${cause}`);
    if (age.length + pgp.length + ssh.length === 0)
      throw unusable('neither an age identity nor an SSH or armoured PGP private key');
    return Promise.all([
      ...age.map((identity) => ageOpener(identity).catch(() => Promise.reject(unusable('a damaged age identity')))),
      ...ssh.map((pem) =>
        sshOpener(pem).catch(() =>
          Promise.reject(unusable('an SSH key that is damaged, has a passphrase, or is neither Ed25519 nor RSA')),
        ),
      ),
      ...pgp.map((armoured) =>
        pgpOpener(armoured).catch(() => Promise.reject(unusable('a PGP key that is damaged or has a passphrase'))),
      ),
    ]);
  }
}

async function ageOpener(identity: string): Promise<Opener> {
  return openerFor(await identityToRecipient(identity), identity);
}

async function sshOpener(pem: string): Promise<Opener> {
  const identity = (await import('./ssh-identity.ts')).sshIdentity(pem.replaceAll('\r', ''));
  return openerFor(identity.recipient, identity);
}

function openerFor(ours: string, identity: string | Identity): Opener {
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  return async ({ age }) => {
    // An SSH key may have a comment after it.
    const stanza = age.find(({ recipient }) => recipient.trim().split(/\s+/, 2).join(' ') === ours);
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
