import { randomBytes, randomInt } from 'node:crypto';

const alphanumerics = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

const word = (length: number) => (): string =>
  Array.from({ length }, () => alphanumerics[randomInt(alphanumerics.length)]).join('');
const hex = (length: number) => (): string => randomBytes(length / 2).toString('hex');

/** The keys that depend on no other, and how each is made. */
export const generators = {
  'postgres-password': word(32),
  'jwt-secret': word(48),
  'dashboard-username': (): string => 'supabase',
  'dashboard-password': word(32),
  'vault-root-key': hex(64),
  'secret-key-base': word(64),
  'realtime-encryption-key': word(16),
  'pooler-encryption-key': word(32),
  'meta-crypto-key': word(32),
  's3-access-key-id': hex(32),
  's3-secret-access-key': hex(64),
  'gateway-token': word(40),
  'initdb-password': word(32),
};

export const legacyApiKeys = { 'anon-key': 'anon', 'service-role-key': 'service_role' } as const;
export const opaqueApiKeys = { 'publishable-key': 'sb_publishable_', 'secret-key': 'sb_secret_' } as const;
export const asymmetricApiKeys = { 'anon-key-es256': 'anon', 'service-role-key-es256': 'service_role' } as const;

type Always =
  keyof typeof generators | keyof typeof legacyApiKeys | 'postgres-password-encoded' | 'api-url' | 'database-url';
type Asymmetric = keyof typeof opaqueApiKeys | keyof typeof asymmetricApiKeys | 'signing-key' | 'jwt-keys' | 'jwt-jwks';

/** The contents of an instance's Secret. */
export type Keys = Record<Always, string> & Partial<Record<Asymmetric, string>>;
export type KeyName = keyof Keys;

/** Clients or stored data depend on these, so one that goes missing is never made anew. */
export const irreplaceableKeys: KeyName[] = ['postgres-password', 'jwt-secret', 'vault-root-key'];

/** New ones lock clients out, or lose stored settings, so they are made only if the owner says so. */
export const costlyKeys: KeyName[] = [
  'anon-key',
  'service-role-key',
  'realtime-encryption-key',
  'pooler-encryption-key',
];

/** These encrypt stored data, so not even a supplied value may replace them. */
export const encryptionKeys: KeyName[] = ['vault-root-key', 'realtime-encryption-key', 'pooler-encryption-key'];

export function exportedKeys(options: { asymmetric: boolean; jwtSecret: boolean }): KeyName[] {
  return [
    'anon-key',
    'service-role-key',
    ...(options.asymmetric ? (['publishable-key', 'secret-key'] as const) : []),
    'api-url',
    'database-url',
    'postgres-password',
    ...(options.jwtSecret ? (['jwt-secret'] as const) : []),
  ];
}
