// Decides what the Secret should hold. A leaf is replaced in one step, since its authority is trusted already. An
// authority takes three: the new one joins the bundle, it signs a leaf once the API servers trust it, and the old one
// leaves the bundle once no replica serves a leaf from it.
import { certificateProblem, expiryTime, issueTime, namesOf, renewalTime } from '../certificates/inspect.ts';
import { issueAuthority, issueCertificate, type CertifiedKey } from '../certificates/issue.ts';

export interface Certificates {
  /** What the API server is to trust. The first signs new leaves. */
  authorities: string[];
  /** The key of the first authority. */
  authorityKey: string;
  leaf: CertifiedKey;
}

export interface Lifetimes {
  /** Default one year. */
  certificateLifetimeMs?: number | undefined;
  /** Default ten years. */
  authorityLifetimeMs?: number | undefined;
}

export interface Circumstances extends Lifetimes {
  now: number;
  /** The operator's. */
  name: string;
  hostName: string;
  /** An authority that every API server has had the time to learn of. */
  trustedAuthority: string | undefined;
  /** What this replica serves. It bridges the loss of the Secret, since the API servers still trust it. */
  served: Certificates | undefined;
}

/** How long replicas have to take up the leaf of a new authority. */
const overlapMs = 3600_000;

function issuerOf({ authorities, leaf }: Certificates, now: number): string | undefined {
  return authorities.find(
    (authority) => expiryTime(authority) > now && certificateProblem(leaf, { now, authority }) === undefined,
  );
}

/** Without those older than the leaf's issuer, which a replica may remember after they were dropped. */
function authoritiesInUse(certificates: Certificates, now: number): string[] {
  const issuer = issuerOf(certificates, now);
  return certificates.authorities.slice(0, certificates.authorities.findIndex((other) => other === issuer) + 1);
}

async function nextAuthority(stored: Certificates, circumstances: Circumstances): Promise<CertifiedKey> {
  const { now, name, authorityLifetimeMs: lifetimeMs } = circumstances;
  const current = { certificate: stored.authorities[0] ?? '', key: stored.authorityKey };
  const isGood = certificateProblem(current, { now }) === undefined && now < renewalTime(current.certificate);
  return isGood ? current : issueAuthority({ name: `${name} webhooks`, now, lifetimeMs });
}

async function nextLeaf(
  usable: Certificates | undefined,
  authority: CertifiedKey,
  { now, hostName, trustedAuthority, certificateLifetimeMs: lifetimeMs }: Circumstances,
): Promise<CertifiedKey> {
  if (usable === undefined) return issueCertificate(authority, { names: [hostName], now, lifetimeMs });
  const { leaf } = usable;
  const issuer = issuerOf(usable, now);
  const isDue =
    issuer === authority.certificate
      ? now >= renewalTime(leaf.certificate)
      : trustedAuthority === authority.certificate;
  const hasName = certificateProblem(leaf, { now, authority: issuer, names: [hostName] }) === undefined;
  if (hasName && !isDue) return leaf;
  // Replicas with different addresses share the Secret during a rollout, and must not take each other's name out of it.
  const names = [...namesOf(leaf.certificate), ...(hasName ? [] : [hostName])];
  return issueCertificate(authority, { names, now, lifetimeMs });
}

/** Equal to `stored` unless something is due, missing or damaged. */
export async function nextCertificates(stored: Certificates, circumstances: Circumstances): Promise<Certificates> {
  const { now, served } = circumstances;
  const authority = await nextAuthority(stored, circumstances);
  const usable = [stored, served].find((candidate) => candidate && issuerOf(candidate, now) !== undefined);
  const leaf = await nextLeaf(usable, authority, circumstances);
  const hasMovedOn =
    certificateProblem(leaf, { now, authority: authority.certificate }) === undefined &&
    now >= issueTime(leaf.certificate) + overlapMs;
  const older = hasMovedOn ? [] : [...stored.authorities, ...(usable ? authoritiesInUse(usable, now) : [])];
  return {
    authorities: [...new Set([authority.certificate, ...older.filter((other) => expiryTime(other) > now)])],
    authorityKey: authority.key,
    leaf,
  };
}
