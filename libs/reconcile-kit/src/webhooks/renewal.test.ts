import { expect, test } from '@jest/globals';
import { certificateProblem } from '../certificates/inspect.ts';
import { nextCertificates } from './renewal.ts';

const [hour, year] = [3600_000, 365 * 24 * 3600_000];
const nothing = { authorities: [], authorityKey: '', leaf: { certificate: '', key: '' } };
const next = (stored, now, more = {}) =>
  nextCertificates(stored, { now: 50 * year + now, name: 'test', hostName: 'a.test', ...more });
const first = await next(nothing, 0);

test('replicas with different addresses agree on one leaf', async () => {
  const hostNames = ['a.test', '::1', '10.0.0.1'];
  let stored = first;
  for (const hostName of hostNames) stored = await next(stored, 0, { hostName });
  for (const hostName of hostNames) expect(await next(stored, hour, { hostName })).toEqual(stored);
});

test('a replica that restores a lost Secret does not bring back an authority that was dropped', async () => {
  const restored = await next(nothing, 0, { served: first });
  expect([restored.leaf, restored.authorities[1]]).toEqual([first.leaf, first.authorities[0]]);
  const switched = await next(restored, 0, { trustedAuthority: restored.authorities[0] });
  expect((await next(switched, hour - 1000)).authorities).toEqual(restored.authorities);
  expect((await next(switched, hour)).authorities).toEqual([restored.authorities[0]]);
  expect((await next(nothing, hour, { served: switched })).authorities.slice(1)).toEqual([restored.authorities[0]]);
});

test.each([2, 20])('after %d years with no replica, the leaf is valid at once', async (years) => {
  const { leaf, authorities } = await next(first, years * year);
  expect(authorities).toHaveLength(1);
  expect(certificateProblem(leaf, { now: (50 + years) * year, authority: authorities[0] })).toBeUndefined();
});
