import type { Finding } from '@trimtab/reconcile-kit';
import type { SortedParameters } from './parameters.ts';
import type { MemberReport } from './report.ts';

/** None of them holds up `Ready`. */
export const memberConditions = ['ParametersApplied', 'CertificateReady', 'DatabaseExposed'] as const;

/** `reports` are those of the members that run. */
export function parametersFinding({ wanted, refused }: SortedParameters, reports: MemberReport[]): Finding {
  const type = 'ParametersApplied';
  const current = reports.map(({ parameters }) => parameters).filter(({ revision }) => revision === wanted.revision);
  const ofMembers = current.flatMap((each) => Object.entries(each.refused));
  const reasons = new Map([
    ...Object.entries(refused),
    ...ofMembers.filter(([name]) => Object.hasOwn(wanted.values, name)),
  ]);
  if (reasons.size > 0) {
    const list = [...reasons].map(([name, reason]) => `${name}: ${reason.replace(/\.$/, '')}.`).join(' ');
    return {
      type,
      status: false,
      reason: 'ParameterRefused',
      message: `${list} The database runs on without this change.`,
    };
  }
  const pending = [...new Set(current.flatMap((each) => each.pending))];
  if (pending.length > 0) {
    return { type, status: false, reason: 'Restarting', message: `The members restart for ${pending.join(', ')}.` };
  }
  if (reports.length > 0 && current.length === reports.length) return { type, status: true, reason: 'Applied' };
  return { type, status: 'Unknown', reason: 'Applying', message: 'Not every member has tried the parameters yet.' };
}

export function exposureFinding(service: string, addresses: string[]): Finding {
  const type = 'DatabaseExposed';
  if (addresses.length === 0) {
    return {
      type,
      status: false,
      reason: 'NoAddress',
      message: `No load balancer has given the Service ${service} an address.`,
    };
  }
  return { type, status: true, reason: 'HasAddress', message: `Port 5432 of ${addresses.join(', ')}, with TLS.` };
}
