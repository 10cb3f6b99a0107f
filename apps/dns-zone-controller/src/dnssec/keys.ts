// Keys for ECDSA P-256 with SHA-256 (RFC 6605). Each signs both the zone's keys and its other records.
import { createECDH, createPrivateKey, createPublicKey, generateKeyPairSync, hash, type KeyObject } from 'node:crypto';
import type { DomainName } from '@trimtab/zone-data/names';
import type { Rdata } from '@trimtab/zone-data/rdata/rdata';
import { nameToWire, uint16 } from '@trimtab/zone-data/wire-record';

export const ALGORITHM = { number: 13, name: 'ECDSAP256SHA256' } as const;
const CURVE = 'prime256v1';
/** A zone key that is a secure entry point. */
const FLAGS = 257;
const PROTOCOL = 3;
const SHA_256 = 2;

/** A curve point in base64, as a DNSKEY record ends with it. */
export type PublicKey = string;

export interface SigningKey {
  readonly privateKey: KeyObject;
  readonly publicKey: PublicKey;
}

function keyOf(privateKey: KeyObject): SigningKey {
  const point = createPublicKey(privateKey).export({ format: 'der', type: 'spki' });
  return { privateKey, publicKey: point.subarray(-64).toString('base64') };
}

export function generateKey(): SigningKey {
  return keyOf(generateKeyPairSync('ec', { namedCurve: CURVE }).privateKey);
}

export function toPem({ privateKey }: SigningKey): string {
  return privateKey.export({ format: 'pem', type: 'pkcs8' }).toString();
}

function fromScalar(scalar: Buffer): KeyObject {
  const pair = createECDH(CURVE);
  pair.setPrivateKey(scalar);
  const point = pair.getPublicKey();
  const [d, x, y] = [scalar, point.subarray(1, 33), point.subarray(33)].map((part) => part.toString('base64url'));
  return createPrivateKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', d, x, y } });
}

/** Takes PEM, or the private key file of BIND and PowerDNS. Returns nothing for any other text, or another kind of key. */
export function parseKey(text: string): SigningKey | undefined {
  const scalar = /^Algorithm: 13\b/m.test(text) ? /^PrivateKey: (\S+)/m.exec(text)?.[1] : undefined;
  try {
    const key = scalar === undefined ? createPrivateKey(text) : fromScalar(Buffer.from(scalar, 'base64'));
    const { d = '' } = key.export({ format: 'jwk' });
    // Made again from its scalar, since a file may hold the point in its short form.
    return key.asymmetricKeyDetails?.namedCurve === CURVE ? keyOf(fromScalar(Buffer.from(d, 'base64url'))) : undefined;
  } catch {
    return undefined;
  }
}

export function dnskeyOf(key: PublicKey): Rdata {
  return (
    uint16(FLAGS) + String.fromCharCode(PROTOCOL, ALGORITHM.number) + Buffer.from(key, 'base64').toString('latin1')
  );
}

/** RFC 4034, appendix B. */
export function tagOf(key: PublicKey): number {
  const sum = Buffer.from(dnskeyOf(key), 'latin1').reduce(
    (total, byte, index) => total + (index % 2 ? byte : byte << 8),
    0,
  );
  return (sum + (sum >> 16)) & 0xffff;
}

/** `digest` is that of the DS record's own field: 2 for SHA-256, or 4 for SHA-384. */
export function dsOf(zone: DomainName, key: PublicKey, digest: 2 | 4 = SHA_256): Rdata {
  const bytes = hash(
    digest === SHA_256 ? 'sha256' : 'sha384',
    Buffer.from(nameToWire(zone) + dnskeyOf(key), 'latin1'),
    'buffer',
  );
  return uint16(tagOf(key)) + String.fromCharCode(ALGORITHM.number, digest) + bytes.toString('latin1');
}
