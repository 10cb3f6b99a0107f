// An entry point of its own, so that a program that issues no certificate does not bundle an ASN.1 library.
export { certificateProblem, renewalTime, type CertificateDemands } from './certificates/inspect.ts';
export {
  issueAuthority,
  issueCertificate,
  type AuthorityOptions,
  type CertificateOptions,
  type CertifiedKey,
} from './certificates/issue.ts';
