import { createHash, generateKeyPairSync, randomBytes, randomUUID } from 'node:crypto';
import { compactVerify, decodeJwt, SignJWT, type JWK } from 'jose';

/** API keys are shipped in clients, so they must outlive a user's token by far. */
const apiKeyLifeSeconds = 5 * 365 * 24 * 3600;

function claims(role: string, now: Date): SignJWT {
  const issuedAt = Math.floor(now.getTime() / 1000);
  return new SignJWT({ role, iss: 'supabase', iat: issuedAt, exp: issuedAt + apiKeyLifeSeconds });
}

export function signWithSecret(role: string, secret: string, now: Date): Promise<string> {
  return claims(role, now).setProtectedHeader({ alg: 'HS256', typ: 'JWT' }).sign(Buffer.from(secret));
}

export function signWithKey(role: string, signingKey: string, now: Date): Promise<string> {
  const { key_ops, ...key } = JSON.parse(signingKey) as JWK;
  return claims(role, now).setProtectedHeader({ alg: 'ES256', typ: 'JWT', kid: key.kid }).sign(key);
}

/** Whether `secret` signed the token for this role. Expiry is not looked at: it is reported, never acted on. */
export async function isIssuedBy(secret: string, role: string, token: string): Promise<boolean> {
  try {
    await compactVerify(token, Buffer.from(secret), { algorithms: ['HS256'] });
    return decodeJwt(token).role === role;
  } catch {
    return false;
  }
}

/** A private P-256 key, as the JSON of a JWK. */
export function newSigningKey(): string {
  const jwk = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' });
  return JSON.stringify({ ...jwk, kid: randomUUID(), alg: 'ES256', use: 'sig', key_ops: ['sign', 'verify'] });
}

/** Auth's list, in which exactly one key may sign, and the set that the other services verify with. */
export function keySets(signingKey: string, secret: string): { 'jwt-keys': string; 'jwt-jwks': string } {
  const key = JSON.parse(signingKey) as JWK;
  const { d, ...publicKey } = key;
  const shared = { kty: 'oct', k: Buffer.from(secret).toString('base64url'), alg: 'HS256' };
  return {
    'jwt-keys': JSON.stringify([key, shared]),
    'jwt-jwks': JSON.stringify({ keys: [{ ...publicKey, key_ops: ['verify'] }, shared] }),
  };
}

export function newOpaqueKey(prefix: string): string {
  const body = prefix + randomBytes(17).toString('base64url').slice(0, 22);
  return `${body}_${createHash('sha256').update(`supabase-self-hosted|${body}`).digest('base64url').slice(0, 8)}`;
}
