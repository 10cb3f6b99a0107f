import { decodeJwt } from 'jose';
import type { KeyName, Keys } from '../api/key-names.ts';

/** Values from Supabase's and the community chart's examples, which anyone can look up. */
const publicValues: Partial<Record<KeyName, string[]>> = {
  'jwt-secret': [
    'your-super-secret-jwt-token-with-at-least-32-characters-long',
    'super-secret-jwt-token-with-at-least-32-characters-long',
  ],
  'postgres-password': ['your-super-secret-and-long-postgres-password', 'example123456', 'postgres'],
  'dashboard-password': ['this_password_is_insecure_and_should_be_updated'],
};

const warnBeforeMs = 90 * 24 * 3600 * 1000;

export interface KeyWarning {
  reason: 'PublicDemoKeys' | 'KeysExpiring';
  message: string;
}

export function keyWarning(keys: Keys, now: Date): KeyWarning | undefined {
  const known = Object.entries(publicValues).filter(([name, values]) => values.includes(keys[name as KeyName] ?? ''));
  if (known.length > 0) {
    const names = known.map(([name]) => name).join(', ');
    const message = `Anyone can look up the demo values of ${names}. Replace them with spec.keys.rotate or spec.keys.secretRef.`;
    return { reason: 'PublicDemoKeys', message };
  }
  const expiry = Math.min(...[keys['anon-key'], keys['service-role-key']].map((key) => decodeJwt(key).exp ?? Infinity));
  if (expiry * 1000 - now.getTime() > warnBeforeMs) return undefined;
  const date = new Date(expiry * 1000).toISOString();
  return {
    reason: 'KeysExpiring',
    message: `An API key is valid only until ${date}. Raise spec.keys.rotate.jwtSecret.`,
  };
}
