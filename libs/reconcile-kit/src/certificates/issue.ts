import { createPrivateKey, KeyObject, webcrypto, X509Certificate } from 'node:crypto';
// The library needs this polyfill to have been loaded first.
import 'reflect-metadata';
import * as x509 from '@peculiar/x509';
import { subjectName } from './names.ts';

/** A certificate and its private key (PKCS #8), both in PEM. */
export interface CertifiedKey {
  certificate: string;
  key: string;
}

export interface AuthorityOptions {
  /** The common name, which only people read. */
  name: string;
  /** Milliseconds since 1970. */
  now: number;
  /** Default ten years. */
  lifetimeMs?: number | undefined;
}

export interface CertificateOptions {
  /** Host names, wildcards and IP addresses. */
  names: readonly string[];
  /** Default: the first name. Postgres takes a client's user from it. */
  commonName?: string | undefined;
  /** Default `server` alone. */
  usages?: readonly ('server' | 'client')[] | undefined;
  /** Milliseconds since 1970. */
  now: number;
  /** Default one year. A certificate never outlives its authority. */
  lifetimeMs?: number | undefined;
}

const yearMs = 365 * 24 * 3600_000;
const longestCommonName = 64;
const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A certificate is valid from this long before it was issued, for a peer whose clock is behind. */
export const backdatingMs = 3600_000;

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
}

function inPem(certificate: x509.X509Certificate, key: webcrypto.CryptoKey): CertifiedKey {
  return {
    certificate: `${certificate.toString('pem').trimEnd()}\n`,
    key: KeyObject.from(key).export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

/** The library would read quotes, backslashes and a leading `#` in a plain string as syntax. */
function commonNameField(name: string): x509.JsonNameParams[number] {
  return { CN: [{ utf8String: name.slice(0, longestCommonName) }] };
}

function validity(now: number, lifetimeMs: number): { notBefore: Date; notAfter: Date } {
  if (!(lifetimeMs >= 1000)) throw new Error(`a certificate must last at least a second, not ${lifetimeMs} ms`);
  return { notBefore: new Date(now - backdatingMs), notAfter: new Date(now + lifetimeMs) };
}

/** A self-signed certificate authority with a new P-256 key. It can sign leaves, and no further authority. */
export async function issueAuthority({ name, now, lifetimeMs = 10 * yearMs }: AuthorityOptions): Promise<CertifiedKey> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    // During a renewal a client trusts two authorities, and some look an issuer up by its subject alone.
    name: new x509.Name([{ OU: [webcrypto.randomUUID()] }, commonNameField(name)]),
    keys,
    signingAlgorithm: algorithm,
    ...validity(now, lifetimeMs),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return inPem(certificate, keys.privateKey);
}

/** A leaf with a new P-256 key, signed by an authority from `issueAuthority`. */
export async function issueCertificate(authority: CertifiedKey, options: CertificateOptions): Promise<CertifiedKey> {
  const { names, commonName = names[0], usages = ['server'], now, lifetimeMs = yearMs } = options;
  if (commonName === undefined) throw new Error('a certificate needs at least one name');
  const alternativeNames = names.map(subjectName);
  const authorityLeftMs = new X509Certificate(authority.certificate).validToDate.getTime() - now;
  if (authorityLeftMs < 1000) throw new Error('the authority has expired, and can sign no certificate');

  const keys = await newKeys();
  const issuer = new x509.X509Certificate(authority.certificate);
  const purposes = { server: x509.ExtendedKeyUsage.serverAuth, client: x509.ExtendedKeyUsage.clientAuth };
  const certificate = await x509.X509CertificateGenerator.create({
    subject: new x509.Name([commonNameField(commonName)]),
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: createPrivateKey(authority.key).toCryptoKey(algorithm, false, ['sign']),
    signingAlgorithm: algorithm,
    ...validity(now, Math.min(lifetimeMs, authorityLeftMs)),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension(usages.map((usage) => purposes[usage])),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(alternativeNames)] : []),
    ],
  });
  return inPem(certificate, keys.privateKey);
}
