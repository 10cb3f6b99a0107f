// How an instance is reached from outside. With no Ingress the hosts only go into URLs, so most rules then do not apply.
import {
  admissionRules,
  annotationsSchema,
  celIsDnsSubdomain,
  celMatches,
  type AdmissionRule,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsName } from './fields.ts';

/** An Ingress would take a longer label, but no DNS server or certificate authority does. */
const hasShortLabels = (text: string): string => `!${celMatches(text, '[^.]{64}')}`;
const octet = '0*(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])';

const host = dnsName.meta(
  admissionRules({ rule: hasShortLabels('self'), message: 'must have at most 63 characters between dots' }),
);

function notAnAddress(field: string): AdmissionRule {
  return {
    rule: `!self.?enabled.orValue(true) || !has(self.${field}) || !${celMatches(`self.${field}`, `^(${octet}[.]){3}${octet}$`)}`,
    message: `${field} must be a host name, since an Ingress does not take an IP address`,
    fieldPath: `.${field}`,
    reads: ['enabled', field],
  };
}

export const ingress = z
  .object({
    enabled: z.boolean().optional().describe('Default true.'),
    apiHost: host.optional().describe('Default `<projectName>-api.<ingressDomain>`.'),
    studioHost: host.optional().describe('Default `<projectName>-studio.<ingressDomain>`.'),
    annotations: annotationsSchema.optional(),
    tls: z.boolean().optional().describe('Serve both hosts over HTTPS. Default: the setting `INGRESS_TLS`.'),
    issuer: z.string().max(253).optional().describe("cert-manager's ClusterIssuer. Empty for none."),
    tlsSecretName: dnsName.optional().describe('A certificate of your own for both hosts. No issuer is then asked.'),
  })
  .meta(admissionRules(notAnAddress('apiHost'), notAnAddress('studioHost')));

/** SupaControl's clients write an empty string for "not set". */
const isUnused = (field: string): string =>
  `!self.?ingress.?enabled.orValue(true) || !has(self.${field}) || self.${field} == ''`;
const hasOwnHosts = 'has(self.ingress) && has(self.ingress.apiHost) && has(self.ingress.studioHost)';

/** The rules on the two fields of the spec that go into an Ingress from outside `ingress`. */
export const ingressRules: AdmissionRule[] = [
  {
    rule: `${isUnused('ingressClass')} || ${celIsDnsSubdomain('self.ingressClass')}`,
    message: 'ingressClass must be the name of an IngressClass, in lower-case letters, digits, "-" and "."',
    fieldPath: '.ingressClass',
    reads: ['ingress.enabled', 'ingressClass'],
  },
  {
    rule: `${isUnused('ingressDomain')} || ${hasOwnHosts} || ${celIsDnsSubdomain('self.ingressDomain')} && ${hasShortLabels('self.ingressDomain')}`,
    message:
      'ingressDomain must be a domain in lower case, such as apps.example.com, with no scheme, port, wildcard or final dot, and at most 63 characters between dots',
    fieldPath: '.ingressDomain',
    reads: ['ingress.enabled', 'ingress.apiHost', 'ingress.studioHost', 'ingressDomain'],
  },
];
