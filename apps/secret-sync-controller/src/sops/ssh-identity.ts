// age's recipient types `ssh-ed25519` and `ssh-rsa`, which its TypeScript library leaves out.
import { createDecipheriv, createHash, hkdfSync, privateDecrypt } from 'node:crypto';
import { x25519 } from '@noble/curves/ed25519.js';
import type { Identity, Stanza } from 'age-encryption';
import sshpk from 'sshpk';

/** `recipient` is the public key as in `authorized_keys`, with no comment. Throws for a key with a passphrase. */
export function sshIdentity(pem: string): Identity & { recipient: string } {
  const key = sshpk.parsePrivateKey(pem, 'pem');
  if (key.type !== 'ed25519' && key.type !== 'rsa') throw new Error('age takes no such key');
  const type = `ssh-${key.type}`;
  const publicKey = key.toPublic().toBuffer('rfc4253');
  const label = `age-encryption.org/v1/${type}`;
  const derive = (secret: Uint8Array, salt: Uint8Array): Buffer =>
    Buffer.from(hkdfSync('sha256', secret, salt, label, 32));

  function unwrapRsa({ body }: Stanza): Uint8Array {
    return privateDecrypt({ key: key.toString('pkcs1'), oaepHash: 'sha256', oaepLabel: Buffer.from(label) }, body);
  }

  function unwrapEd25519({ args: [, , share = ''], body }: Stanza): Uint8Array {
    const seed = key.parts.find(({ name }) => name === 'k')?.data ?? Buffer.alloc(0);
    const scalar = createHash('sha512').update(seed).digest().subarray(0, 32);
    const ephemeral = Buffer.from(share, 'base64');
    // The tweak binds the shared secret to the SSH form of the key.
    const tweak = derive(Buffer.alloc(0), publicKey);
    const shared = x25519.getSharedSecret(tweak, x25519.getSharedSecret(scalar, ephemeral));
    const wrappingKey = derive(shared, Buffer.concat([ephemeral, x25519.getPublicKey(scalar)]));
    const cipher = createDecipheriv('chacha20-poly1305', wrappingKey, Buffer.alloc(12), { authTagLength: 16 });
    cipher.setAuthTag(body.subarray(-16));
    return Buffer.concat([cipher.update(body.subarray(0, -16)), cipher.final()]);
  }

  return {
    recipient: `${type} ${publicKey.toString('base64')}`,
    // SOPS encrypts the data key for each recipient by itself, so there is one stanza.
    unwrapFileKey: ([stanza]) =>
      stanza?.args[0] === type ? (key.type === 'rsa' ? unwrapRsa : unwrapEd25519)(stanza) : null,
  };
}
