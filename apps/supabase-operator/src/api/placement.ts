// Where a component's pods may run. A run takes these fields as they are; the API server checks them on apply.
import { admissionRules, labelsSchema, stricterOnApply } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { dnsName } from './fields.ts';

const asInPod = z.looseObject({});

const toleration = z.looseObject({
  key: z.string().optional().describe("The taint's key."),
  operator: z.enum(['', 'Equal', 'Exists', 'Gt', 'Lt']).optional().describe('Default `Equal`.'),
  value: z.string().optional().describe("The taint's value."),
  effect: z.enum(['', 'NoSchedule', 'PreferNoSchedule', 'NoExecute']).optional().describe('Default: any.'),
  tolerationSeconds: z.int().optional().describe('How long the pod stays on a node with the taint.'),
});

const isSet = (field: string): string => `has(each.${field}) && each.${field} != ''`;
const is = (field: string, value: string): string => `has(each.${field}) && each.${field} == '${value}'`;

const tolerations = z
  .array(toleration)
  .max(1000)
  .meta(
    admissionRules({
      rule: `self.all(each, (${is('operator', 'Exists')} ? !(${isSet('value')}) : ${isSet('key')}) && (!has(each.tolerationSeconds) || ${is('effect', 'NoExecute')}))`,
      message:
        'the operator Exists takes no value, any other operator needs a key, and tolerationSeconds needs the effect NoExecute',
    }),
  );

const spreadConstraint = z.looseObject({
  maxSkew: z.int().min(1).optional().describe('By how many pods two domains may differ.'),
  topologyKey: z.string().min(1).optional().describe('The node label whose values are the domains.'),
  whenUnsatisfiable: z.enum(['DoNotSchedule', 'ScheduleAnyway']).optional().describe('What the scheduler does then.'),
});

// Kubernetes does not spare stored objects a newly required field, so a rule asks for them.
const spreadConstraints = z
  .array(spreadConstraint)
  .max(1000)
  .meta(
    admissionRules({
      rule: 'self.all(each, has(each.maxSkew) && has(each.topologyKey) && has(each.whenUnsatisfiable))',
      message: 'each constraint needs maxSkew, topologyKey and whenUnsatisfiable',
    }),
  );

export const placement = z.object({
  nodeSelector: labelsSchema.optional().describe('Labels that a node must have.'),
  tolerations: stricterOnApply(z.array(asInPod), tolerations).optional().describe('As in a pod.'),
  affinity: asInPod.optional().describe('As in a pod.'),
  topologySpreadConstraints: stricterOnApply(z.array(asInPod), spreadConstraints).optional().describe('As in a pod.'),
  priorityClassName: dnsName.optional().describe('As in a pod.'),
});
