import { createPrivateKey, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import {
  certificateProblem,
  issueAuthority,
  issueCertificate,
  renewalTime,
  type CertifiedKey,
} from '@trimtab/reconcile-kit/certificates';
import type { DatabaseSpec } from '../api/supabase-database.ts';
import { memberNames } from '../stack/member-names.ts';

/** Clients keep a copy of the authority, and a new one locks them out. So it lasts, and only its leaves are renewed. */
const authorityLifetimeMs = 30 * 365 * 24 * 3600_000;

/** Every name by which a client may reach a member. */
export function certificateNames(spec: DatabaseSpec, externalAddresses: string[]): string[] {
  const { of, namespace } = memberNames(spec);
  const suffixes = [`.${namespace}.svc`, `.${namespace}.svc.${spec.cluster.domain}`, `.${namespace}`, ''];
  const services = ['db', 'db-ro'].flatMap((part) => suffixes.map((suffix) => of(part) + suffix));
  return [...new Set([...services, ...(spec.postgres.tls?.extraNames ?? []), ...externalAddresses])];
}

export async function currentAuthority(
  stored: Partial<CertifiedKey>,
  project: string,
  now: number,
): Promise<CertifiedKey> {
  if (certificateProblem(stored, { now }) === undefined) return stored as CertifiedKey;
  return issueAuthority({ name: `Database of ${project}`, now, lifetimeMs: authorityLifetimeMs });
}

export async function currentCertificate(
  stored: Partial<CertifiedKey>,
  authority: CertifiedKey,
  names: string[],
  now: number,
): Promise<CertifiedKey> {
  const isSound = certificateProblem(stored, { now, authority: authority.certificate, names }) === undefined;
  if (isSound && now < renewalTime(stored.certificate ?? '')) return stored as CertifiedKey;
  return issueCertificate(authority, { names, now });
}

/** Why Postgres could not start with this pair. One that has expired still loads. */
export function loadingProblem({ certificate, key }: Partial<CertifiedKey>): string | undefined {
  if (!certificate || !key) return 'lacks tls.crt or tls.key';
  try {
    if (!new X509Certificate(certificate).checkPrivateKey(createPrivateKey(key)))
      return 'has the key of another certificate';
    // The level that OpenSSL has in Postgres' images, which refuses a short key or a weak signature.
    createSecureContext({ cert: certificate, key, ciphers: 'DEFAULT@SECLEVEL=2' });
    return undefined;
  } catch {
    return 'does not hold a certificate and an unencrypted key, in PEM and strong enough for TLS';
  }
}

export function expiryOf({ certificate }: CertifiedKey): Date {
  return new X509Certificate(certificate).validToDate;
}
