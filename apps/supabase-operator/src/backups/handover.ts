import { randomBytes, scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { xsalsa20poly1305 } from '@noble/ciphers/salsa.js';

/** What a Job encrypts a backup's keys with, on their way to the operator. It is made for that one Job. */
export type HandoverKey = Record<'HANDOVER_KEY' | 'HANDOVER_SALT', string>;

export function newHandoverKey(): HandoverKey {
  return { HANDOVER_KEY: randomBytes(32).toString('hex'), HANDOVER_SALT: randomBytes(16).toString('hex') };
}

/**
 * The files that inspect.sh serves. They come in the format of rclone's crypt: 8 bytes of magic, a nonce of 24, and a NaCl
 * secretbox under a key from scrypt, whose parameters are Node's defaults too. Throws if they were changed on the way.
 */
export async function openHandover(served: string, { HANDOVER_KEY, HANDOVER_SALT }: HandoverKey): Promise<string[]> {
  const file = Buffer.from(served, 'base64');
  const key = await promisify<string, string, number, Buffer>(scrypt)(HANDOVER_KEY, HANDOVER_SALT, 32);
  const plain = xsalsa20poly1305(key, file.subarray(8, 32)).decrypt(file.subarray(32));
  return Buffer.from(plain).toString().split('\0');
}
