import { X509Certificate } from 'node:crypto';
import { expect, it } from '@jest/globals';
import { currentAuthority, currentCertificate, loadingProblem } from './certificates.ts';

const [now, day] = [Date.parse('2027-01-01'), 24 * 3600_000];

it('renews a certificate before it expires and for a new name, under the authority that clients have', async () => {
  const authority = await currentAuthority({}, 'shop', now);
  const first = await currentCertificate({}, authority, ['db'], now);
  expect(await currentCertificate(first, authority, ['db'], now + 200 * day)).toBe(first);
  expect(await currentCertificate(first, authority, ['db', 'db.example.com'], now)).not.toBe(first);

  const later = now + 250 * day;
  expect(await currentAuthority(authority, 'shop', later)).toBe(authority);
  const renewed = new X509Certificate((await currentCertificate(first, authority, ['db'], later)).certificate);
  expect(renewed.validToDate.getTime()).toBe(later + 365 * day);
  expect(renewed.verify(new X509Certificate(authority.certificate).publicKey)).toBe(true);
});

it('says why Postgres could not start with a supplied pair', async () => {
  const authority = await currentAuthority({}, 'shop', now);
  const { certificate, key } = await currentCertificate({}, authority, ['db'], now);
  expect(loadingProblem({ certificate: `${certificate}\n${authority.certificate}`, key })).toBeUndefined();
  expect(loadingProblem({ certificate })).toContain('lacks');
  expect(loadingProblem({ certificate, key: authority.key })).toContain('another certificate');
  expect(loadingProblem({ certificate: key, key: certificate })).toContain('in PEM');
});
