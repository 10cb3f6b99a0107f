import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { databaseAddress } from '../stack/database-address.ts';
import { keyWarning } from './key-warnings.ts';
import { planKeys, type KeyFacts } from './plan-keys.ts';
import { readSuppliedKeys } from './supplied-keys.ts';

const database = databaseAddress('db', undefined);
const fresh = { stored: {}, supplied: {}, hasData: false, rotationsAsked: {}, rotationsDone: {}, asymmetric: true };
const plan = (facts: Partial<KeyFacts>) =>
  planKeys({ ...fresh, database, apiUrl: 'http://api', now: new Date(), ...facts });
const keysOf = async (facts: Partial<KeyFacts> = {}) => ((await plan(facts)) as { keys }).keys;
const years = (count: number) => new Date(Date.now() + count * 365 * 86_400_000);

test('new keys have the forms that the services demand', async () => {
  const keys = await keysOf();
  expect(keys['publishable-key']).toMatch(/^sb_publishable_[\w-]{22}_[\w-]{8}$/);
  expect([keys['realtime-encryption-key'].length, keys['pooler-encryption-key'].length]).toEqual([16, 32]);
  expect(keys['vault-root-key']).toMatch(/^[0-9a-f]{64}$/);
  const published = JSON.parse(keys['jwt-jwks']);
  expect(published.keys[0].d).toBeUndefined();
  expect((await jwtVerify(keys['anon-key-es256'], createLocalJWKSet(published))).payload.role).toBe('anon');
});

test('stored keys stay as they are, even when expired, which is reported instead', async () => {
  const stored = await keysOf();
  expect(await keysOf({ stored, hasData: true, now: years(6) })).toEqual(stored);
  expect(keyWarning(stored, years(4))).toBeUndefined();
  expect(keyWarning(stored, years(4.9))?.reason).toBe('KeysExpiring');
});

test.each(['postgres-password', 'jwt-secret', 'vault-root-key', 'anon-key'])(
  'a lost %s is not made anew',
  async (name) => {
    expect(await plan({ stored: { ...(await keysOf()), [name]: '' }, hasData: true })).toEqual({
      type: 'lost',
      missing: [name],
    });
  },
);

test('supplying the irreplaceable keys replaces no other, unless that is asked for', async () => {
  const supplied = { 'postgres-password': 'a', 'jwt-secret': 'b'.repeat(32), 'vault-root-key': 'c'.repeat(64) };
  expect(await plan({ supplied, hasData: true })).toMatchObject({
    type: 'lost',
    missing: expect.arrayContaining(['anon-key']),
  });
  expect(await keysOf({ supplied, hasData: true, replaceLost: true })).toMatchObject(supplied);
});

test('a supplied key cannot be rotated, replace one that encrypts data, or contradict the JWT secret', async () => {
  const stored = await keysOf();
  const supplied = { 'postgres-password': 'mine' };
  expect(await plan({ stored, supplied, rotationsAsked: { databasePassword: 1 } })).toMatchObject({
    keys: supplied,
    notices: [expect.stringContaining('keys.rotate.databasePassword has no effect')],
  });
  const wrong = { 'vault-root-key': 'a'.repeat(64), 'anon-key': stored['service-role-key'] };
  expect(await plan({ stored, supplied: wrong, hasData: true })).toEqual({
    type: 'invalid',
    problems: [
      expect.stringContaining('vault-root-key encrypts'),
      expect.stringContaining('anon-key must be a JWT for'),
    ],
  });
});

test.each(['secret\n', 'secret\r\n', '\uFEFFsecret'])('a value saved as %j is the same key', (value) => {
  expect(readSuppliedKeys({ 'postgres-password': value, typo: '' })).toEqual({
    keys: { 'postgres-password': 'secret' },
    ignored: ['typo'],
  });
});

test('any password comes back out of the database URL', async () => {
  const stored = await keysOf();
  const comesBack = async (password: string) => {
    const url = new URL((await keysOf({ stored, supplied: { 'postgres-password': password } }))['database-url']);
    expect([decodeURIComponent(url.password), url.hostname]).toEqual([password, 'db']);
  };
  await fc.assert(fc.asyncProperty(fc.string({ minLength: 1, unit: 'grapheme-ascii' }), comesBack), {
    seed: 1,
    numRuns: 50,
  });
});
