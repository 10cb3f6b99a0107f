import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { connect, createServer } from 'node:tls';
import { expect, test } from '@jest/globals';
import { certificateProblem, issueAuthority, issueCertificate, renewalTime } from '../certificates.ts';

const day = 24 * 3600_000;
const now = Math.floor(Date.now() / 1000) * 1000;
const authority = await issueAuthority({ name: 'test', now, lifetimeMs: 300 * day });
const stranger = await issueAuthority({ name: 'test', now });
const names = ['db.shop.svc', '*.members.shop.svc', '127.0.0.1', 'fd00::1', '::ffff:10.0.0.1', '::1'];
const leaf = await issueCertificate(authority, { names, now, lifetimeMs: 30 * day });

test('TLS accepts a leaf for its names and addresses, and only from its authority', async () => {
  const server = createServer({ cert: leaf.certificate, key: leaf.key }, (socket) => socket.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const handshake = async (ca: string, servername?: string) => {
    const socket = connect({ host: '127.0.0.1', port: (server.address() as AddressInfo).port, ca, servername });
    await once(socket, 'secureConnect').finally(() => socket.destroy());
  };
  try {
    const both = stranger.certificate + authority.certificate;
    for (const name of [undefined, 'db.shop.svc', 'db-0.members.shop.svc']) await handshake(both, name);
    await expect(handshake(both, 'other.shop.svc')).rejects.toThrow("does not match certificate's altnames");
    await expect(handshake(stranger.certificate)).rejects.toThrow('unable to verify');
  } finally {
    await once(server.close(), 'close');
  }
});

test('renewal is due after two thirds of the lifetime, and a leaf ends with its authority', async () => {
  expect(renewalTime(leaf.certificate)).toBe(now + 20 * day);
  expect(renewalTime(authority.certificate)).toBe(now + 200 * day);
  const late = await issueCertificate(authority, { names, now: now + 299 * day });
  expect(new X509Certificate(late.certificate).validToDate.getTime()).toBe(now + 300 * day);
  await expect(issueCertificate(authority, { names, now: now + 300 * day })).rejects.toThrow('authority has expired');
});

test.each([
  [undefined, leaf, {}],
  [undefined, authority, { authority: undefined, names: [] }],
  ['the certificate or its key is missing or not in PEM', { certificate: leaf.certificate }, {}],
  ['the certificate or its key is missing or not in PEM', { ...leaf, certificate: leaf.certificate.slice(40) }, {}],
  ['the key belongs to another certificate', { ...leaf, key: authority.key }, {}],
  ['the certificate is not valid yet', leaf, { now: now - day }],
  ['the certificate has expired', leaf, { now: now + 30 * day }],
  ['the certificate is from another authority', leaf, { authority: stranger.certificate }],
  ['the certificate is no authority', leaf, { authority: undefined }],
  ['the certificate is not for a.test, 10.0.0.2', leaf, { names: ['DB.shop.svc', 'a.test', '10.0.0.2'] }],
])('the problem of a stored certificate is: %s', (problem, stored, demands) => {
  expect(certificateProblem(stored, { now, authority: authority.certificate, names, ...demands })).toBe(problem);
});

test.each(['https://a.test', 'a.test:443', 'a b', '', 'bücher.test', 'fe80::1%eth0'])('%j is no name', async (name) => {
  await expect(issueCertificate(authority, { names: [name], now })).rejects.toThrow('no ASCII host name or IP address');
});

test.each(['a, O=b', '#0c0161', '"a"', 'a\\b'])('the common name %s stays text', async (commonName) => {
  const { certificate } = await issueCertificate(authority, { names: [], commonName, usages: ['client'], now });
  expect({ ...new X509Certificate(certificate).toLegacyObject().subject }).toEqual({ CN: commonName });
});
