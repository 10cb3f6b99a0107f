// A container's requests and limits, with the checks that a pod would make of them and those for common mistakes.
// Each rule is in the CRD once for each component, and together they take over half of its CEL budget. That is why only
// cpu and memory are compared with their limits, and why other resources' amounts are left to a run's parse.
import {
  admissionRules,
  celAmount,
  celIsAtMost,
  celIsQuantity,
  celWith,
  parseQuantity,
  quantityValue,
  sizeProblem,
  sizeRule,
  type AdmissionRule,
  type Quantity,
} from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { quantity } from './fields.ts';

/** More than any machine has, so the unit is wrong, as in `500M`. */
const mostCores = 4096;
const coresRequirement = `must be from 0 to ${mostCores} cores, such as 2, "0.5" or 500m`;

const memory = sizeRule('memory', "self['memory']");

const quantities = z
  .record(z.string(), quantity)
  .meta({
    // The API server budgets a rule on a map for the most entries that it could have.
    maxProperties: 100,
    ...admissionRules(
      { ...memory, rule: `!has(self.memory) || ${memory.rule}`, fieldPath: '.memory', reads: ['memory'] },
      {
        rule: `!('ephemeral-storage' in self) || ${celIsQuantity("self['ephemeral-storage']")}`,
        message: 'ephemeral-storage must be a quantity, such as 10Gi',
      },
      {
        rule: "self.all(name, name in ['cpu', 'memory', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/'))",
        message:
          'a resource is cpu, memory, ephemeral-storage, hugepages-<size>, or has a domain, as in nvidia.com/gpu',
      },
    ),
  })
  .optional();

/** A rule on one resource's `request`, which is 0 if it is not given, and its `limit`, which is then `noLimit`. */
function ofAmounts(name: string, noLimit: number, isGood: string): Pick<AdmissionRule, 'rule' | 'reads'> {
  const amountIn = (list: string, otherwise: number): string =>
    `self.?${list}.?${name}.hasValue() ? ${celAmount(`self.${list}['${name}']`)} : ${otherwise.toExponential()}`;
  return {
    rule: celWith('request', amountIn('requests', 0), celWith('limit', amountIn('limits', noLimit), isGood)),
    reads: [`requests.${name}`, `limits.${name}`],
  };
}

const isWithinLimit = celIsAtMost('request', 'limit');
const cannotOvercommit = "name.startsWith('hugepages-') || name.contains('/') && !name.contains('kubernetes.io/')";

export const resources = z
  .object({
    requests: quantities.describe('What the scheduler sets aside.'),
    limits: quantities.describe('The most that it may use.'),
  })
  .meta(
    admissionRules(
      {
        ...ofAmounts('cpu', mostCores, `request >= 0.0 && ${isWithinLimit} && limit <= ${mostCores}.0`),
        message: `cpu ${coresRequirement}, and its request cannot be more than its limit`,
      },
      {
        // What is no quantity is refused by the rule on its own list.
        ...ofAmounts('memory', -1, `limit < 0.0 || ${isWithinLimit}`),
        message: 'the request for memory cannot be more than its limit',
        messageExpression:
          "'the request of %s for memory is more than its limit of %s'.format([self.requests.memory, self.limits.memory])",
      },
      {
        rule: `!has(self.requests) || self.requests.all(name, !(${cannotOvercommit}) || has(self.limits) && name in self.limits)`,
        message: 'a request for huge pages or an extended resource needs a limit too',
      },
    ),
  );

export type Resources = z.infer<typeof resources>;

interface Problem {
  path: string[];
  message: string;
}

function amountProblem(list: string, name: string, amount: Quantity): string | undefined {
  // A pod starts with a tiny request, though not with a tiny limit.
  const isHarmless = list === 'requests' && parseQuantity(amount) !== undefined;
  if (name === 'memory') return isHarmless ? undefined : sizeProblem('memory', amount);
  const isTooMany = name === 'cpu' && parseQuantity(amount) !== undefined && quantityValue(amount) > mostCores;
  return isTooMany ? coresRequirement : undefined;
}

/** The amounts with which no pod could start, in resources that the API server has not checked. */
export function resourceProblems({ requests = {}, limits = {} }: Resources = {}): Problem[] {
  const ofValues = Object.entries({ requests, limits }).flatMap(([list, amounts]) =>
    Object.entries(amounts).flatMap(([name, amount]) => {
      const message = amountProblem(list, name, amount);
      return message === undefined ? [] : { path: [list, name], message };
    }),
  );
  const overLimit = Object.entries(limits).flatMap(([name, most]) => {
    const [wanted, allowed] = [parseQuantity(requests[name]), parseQuantity(most)];
    if (wanted === undefined || allowed === undefined || wanted <= allowed) return [];
    return {
      path: [],
      message: `the request of ${requests[name] ?? ''} for ${name} is more than its limit of ${most}`,
    };
  });
  return [...ofValues, ...overLimit];
}
