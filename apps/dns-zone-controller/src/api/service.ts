// What an instance may change of its Service. A run takes the fields as they are; the API server checks them on apply.
import { admissionRules, annotationsSchema, stricterOnApply, type AdmissionRule } from '@trimtab/reconcile-kit';
import { z } from 'zod';

/** A Service reads an empty value as "not set". */
const oneOf = (...values: string[]): z.ZodType => z.enum(['', ...values]).optional();

const port = z.looseObject({
  name: z.string().optional().describe('`dns-udp` and `dns-tcp` change the two standard ports.'),
  protocol: oneOf('TCP', 'UDP', 'SCTP').describe('As in a Service.'),
  port: z.int().min(1).max(65_535).optional().describe('As in a Service.'),
  nodePort: z.int().min(0).max(65_535).optional().describe('As in a Service.'),
});

const type = "self.?type.orValue('')";
const isExposed = `${type} in ['NodePort', 'LoadBalancer']`;

function needsLoadBalancer(field: string, isSet: string): AdmissionRule {
  return {
    rule: `${type} == 'LoadBalancer' || !(${isSet})`,
    message: `${field} needs the type LoadBalancer`,
    reads: ['type', field],
  };
}

const serviceSpec = z
  .looseObject({
    type: oneOf('ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName').describe('Default `ClusterIP`.'),
    ports: z.array(port).max(1000).optional().describe('Merged by name over the two standard ports.'),
    externalIPs: z.array(z.string()).optional().describe('As in a Service.'),
    externalTrafficPolicy: oneOf('Cluster', 'Local').describe('As in a Service.'),
    internalTrafficPolicy: z.enum(['Cluster', 'Local']).optional().describe('As in a Service.'),
    sessionAffinity: oneOf('None', 'ClientIP').describe('As in a Service.'),
    ipFamilyPolicy: z
      .enum(['SingleStack', 'PreferDualStack', 'RequireDualStack'])
      .optional()
      .describe('As in a Service.'),
    ipFamilies: z
      .array(z.enum(['IPv4', 'IPv6']))
      .optional()
      .describe('As in a Service.'),
    loadBalancerClass: z.string().optional().describe('As in a Service.'),
    loadBalancerSourceRanges: z.array(z.string()).optional().describe('As in a Service.'),
  })
  .meta(
    admissionRules(
      {
        rule: "!has(self.ports) || self.ports.all(each, has(each.name) && (has(each.port) || each.name in ['dns-udp', 'dns-tcp']))",
        message: 'each port needs a name, and a port number unless it is dns-udp or dns-tcp',
        reads: ['ports'],
      },
      {
        rule: `${isExposed} || !has(self.ports) || self.ports.all(each, !has(each.nodePort) || each.nodePort == 0)`,
        message: 'a nodePort needs the type NodePort or LoadBalancer',
        reads: ['type', 'ports'],
      },
      {
        rule: `${isExposed} || self.?externalTrafficPolicy.orValue('') == '' || size(self.?externalIPs.orValue([])) > 0`,
        message: 'externalTrafficPolicy needs externalIPs, or the type NodePort or LoadBalancer',
        reads: ['type', 'externalTrafficPolicy', 'externalIPs'],
      },
      needsLoadBalancer('loadBalancerClass', 'has(self.loadBalancerClass)'),
      needsLoadBalancer('loadBalancerSourceRanges', 'size(self.?loadBalancerSourceRanges.orValue([])) > 0'),
    ),
  );

export const service = z.object({
  annotations: annotationsSchema.optional(),
  spec: stricterOnApply(z.looseObject({}), serviceSpec)
    .optional()
    .describe('Merged over the ServiceSpec. Ports merge by name; the selector is fixed.'),
});
