import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseImportUrl } from './import-url.ts';

test.each([
  [
    'postgresql://postgres.abcdefgh:p%2Fw%40+@aws-0-us-east-1.pooler.supabase.com:5432/postgres',
    'postgresql://aws-0-us-east-1.pooler.supabase.com:5432/postgres',
    { PGUSER: 'postgres.abcdefgh', PGPASSWORD: 'p/w@+', PGSSLMODE: 'require' },
  ],
  [
    'postgres://app:a@b@[2001:db8::1]:6543',
    'postgresql://[2001:db8::1]:6543/app',
    { PGHOST: '2001:db8::1', PGPASSWORD: 'a@b' },
  ],
  [
    'postgres://db.test/my%20app?user=u&password=a+b&sslmode=verify-full&sslrootcert=system&options=endpoint%3Dx&schema=public',
    'postgresql://db.test/my%20app',
    { PGDATABASE: 'my app', PGPORT: '5432', PGPASSWORD: 'a+b', PGSSLMODE: 'verify-full', SOURCE_OPTIONS: 'endpoint=x' },
  ],
])('%s is read', (url, location, login) => {
  expect(parseImportUrl(url)).toEqual({ location, login: expect.objectContaining(login) });
});

test.each([
  ['host=db.test user=app', 'must start with'],
  ['https://abcdefgh.supabase.co', 'must start with'],
  ['postgresql://postgres:[YOUR-PASSWORD]@db.abcdefgh.supabase.co:5432/postgres', 'in place of the password'],
  ['postgresql://postgres.abcdefgh:pw@aws-0-us-east-1.pooler.supabase.com:6543/postgres', 'session pooler'],
  ['postgres://app:12/34@db.test/app', 'is malformed'],
  ['postgres://app:100%@db.test/app', 'is malformed'],
  ['postgres://app@one.test,two.test/app', 'one host'],
  ['postgres://app@%2Fvar%2Frun/app', 'one host'],
  ['postgres://db.test/app', 'a user'],
  ['postgres://app@db.test/app?sslrootcert=/inputs/PGPASSWORD', 'names a file'],
])('%s is refused', (url, problem) => {
  expect(parseImportUrl(url)).toEqual({ problem: expect.stringContaining(problem) });
});

test('an encoded password arrives as it is, and no password is ever in what status shows', async () => {
  await fc.assert(
    fc.property(fc.string(), fc.string(), (start, end) => {
      const password = `${start}s3cret${end}`;
      const [raw, encoded] = [password, encodeURIComponent(password)].map((text) =>
        parseImportUrl(`postgres://app:${text}@db.test/app`),
      );
      expect(encoded).toMatchObject({ login: { PGPASSWORD: password } });
      expect('problem' in raw! ? raw.problem : raw!.location).not.toContain('s3cret');
    }),
    { seed: 14, numRuns: 500 },
  );
});
