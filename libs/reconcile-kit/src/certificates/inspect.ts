import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { backdatingMs, type CertifiedKey } from './issue.ts';
import { subjectName } from './names.ts';

export interface CertificateDemands {
  /** Milliseconds since 1970. */
  now: number;
  /** The PEM of the certificate that must have signed it. Without one, it must itself be an authority. */
  authority?: string | undefined;
  /** It must be for each of these, and may be for more. */
  names?: readonly string[] | undefined;
}

/** In milliseconds since 1970. */
export function issueTime(certificate: string): number {
  return new X509Certificate(certificate).validFromDate.getTime() + backdatingMs;
}

/** In milliseconds since 1970. */
export function expiryTime(certificate: string): number {
  return new X509Certificate(certificate).validToDate.getTime();
}

/** When two thirds of a certificate's life have passed, in milliseconds since 1970. Throws if it cannot be read. */
export function renewalTime(certificate: string): number {
  return Math.round((issueTime(certificate) + 2 * expiryTime(certificate)) / 3);
}

/** The host names and addresses of a certificate that the kit has issued. */
export function namesOf(certificate: string): string[] {
  const { subjectAltName = '' } = new X509Certificate(certificate);
  return subjectAltName.match(/(?<=(?:^|, )(?:DNS|IP Address):)[\w.:*-]+(?=,|$)/g) ?? [];
}

/** The certificates of a PEM bundle, without those that are damaged. */
export function certificatesIn(bundle: string): string[] {
  return (bundle.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g) ?? []).flatMap((block) => {
    try {
      return new X509Certificate(block).toString();
    } catch {
      return [];
    }
  });
}

function isFor(certificate: X509Certificate, name: string): boolean {
  const { type, value } = subjectName(name);
  if (type === 'ip') return certificate.checkIP(value) !== undefined;
  return certificate.checkHost(value, { subject: 'never' }) !== undefined;
}

/**
 * Why a stored certificate cannot be used: it is damaged, not valid now, from another authority or for other names.
 * One that is only due for renewal has no problem.
 */
export function certificateProblem(
  stored: Partial<CertifiedKey>,
  { now, authority, names = [] }: CertificateDemands,
): string | undefined {
  let certificate: X509Certificate;
  let key: KeyObject;
  try {
    certificate = new X509Certificate(stored.certificate ?? '');
    key = createPrivateKey(stored.key ?? '');
  } catch {
    return 'the certificate or its key is missing or not in PEM';
  }
  if (!certificate.checkPrivateKey(key)) return 'the key belongs to another certificate';
  if (now < certificate.validFromDate.getTime()) return 'the certificate is not valid yet';
  if (now >= certificate.validToDate.getTime()) return 'the certificate has expired';
  if (authority === undefined) {
    if (!certificate.ca || !certificate.verify(certificate.publicKey)) return 'the certificate is no authority';
    if (key.asymmetricKeyDetails?.namedCurve !== 'prime256v1') return 'the authority has no P-256 key';
  } else if (!certificate.verify(new X509Certificate(authority).publicKey)) {
    return 'the certificate is from another authority';
  }
  const missing = names.filter((name) => !isFor(certificate, name));
  return missing.length > 0 ? `the certificate is not for ${missing.join(', ')}` : undefined;
}
