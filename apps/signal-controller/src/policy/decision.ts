import { z } from 'zod';
import { cut } from '../api/limits.ts';
import { environments, priorities, severities, type Environment } from '../api/signal-processing.ts';
import { DecisionError } from './errors.ts';
import type { PolicyInput } from './input.ts';
import type { Rule, RuleResults } from './rules.ts';

export interface Decision {
  environment: Environment;
  environmentSource: string;
  severity: (typeof severities)[number];
  priority: (typeof priorities)[number];
  policyName: string | undefined;
  customLabels: Record<string, string[]> | undefined;
  cluster: string | undefined;
  /** Why an optional rule was passed over. */
  warnings: string[];
}

function anyCaseOf<const Name extends string>(names: readonly Name[]): z.ZodType<Name> {
  const byLowerCase = new Map(names.map((name) => [name.toLowerCase(), name]));
  return z.preprocess((text) => typeof text === 'string' && byLowerCase.get(text.toLowerCase()), z.enum(names));
}

const shortText = z.string().transform((text) => cut(text, 253));
const outputs = {
  environment: z.object({ environment: anyCaseOf(environments), source: shortText.optional() }),
  severity: anyCaseOf(severities),
  priority: z.object({ priority: anyCaseOf(priorities), policy_name: shortText.optional() }),
  labels: z.record(z.string(), z.unknown()),
  cluster: shortText,
};
const expectations: Record<Rule, string> = {
  environment: `{"environment": E, "source": text}, with E one of ${environments.join(', ')}`,
  severity: `one of ${severities.join(', ')}`,
  priority: `{"priority": P, "policy_name": text}, with P one of ${priorities.join(', ')}`,
  labels: 'an object',
  cluster: 'text',
};

type Output<Name extends Rule> = z.output<(typeof outputs)[Name]>;

/** `undefined` if the rule is, and an error if it failed. */
function outputOf<Name extends Rule>(results: RuleResults, rule: Name): Output<Name> | DecisionError | undefined {
  const result: RuleResults[Rule] = results[rule];
  if (!Array.isArray(result)) return new DecisionError('aborted', rule, `failed: ${cut(result.error, 500)}`);
  if (result.length === 0) return undefined;
  const { success, data } = outputs[rule].safeParse(result[0]);
  if (success) return data as Output<Name>;
  return new DecisionError(
    'invalid',
    rule,
    `gave ${cut(JSON.stringify(result[0]), 200)}, but must give ${expectations[rule]}`,
  );
}

function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** Sorted before they are cut: WebAssembly returns sets in any order, and the same ones must survive every time. */
function customLabelsOf(labels: Record<string, unknown>): [string, string[]][] {
  const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
  return Object.keys(labels)
    .filter((name) => !/^(kubernaut\.ai|system)\//.test(name) && textsOf(labels[name]).length > 0)
    .sort()
    .slice(0, 10)
    .map((name) => [
      cutToBytes(name, 63),
      textsOf(labels[name])
        .sort()
        .slice(0, 5)
        .map((text) => cutToBytes(text, 100)),
    ]);
}

function fallbackLabels({ namespace }: PolicyInput): [string, string[]][] {
  return ['cost-center', 'region', 'team', 'tier'].flatMap((name) => {
    const value = namespace?.labels?.[`kubernaut.ai/${name}`];
    return value ? [[name, [value]]] : [];
  });
}

/** Checks what the rules gave. Throws `DecisionError` unless the three required ones are usable. */
export function decisionOf(results: RuleResults, input: PolicyInput): Decision {
  const warnings: string[] = [];
  function required<Name extends Rule>(rule: Name): Output<Name> {
    const output =
      outputOf(results, rule) ??
      new DecisionError('undefined', rule, 'is undefined for this signal: give it a default');
    if (output instanceof DecisionError) throw output;
    return output;
  }
  function optional<Name extends Rule>(rule: Name): Output<Name> | undefined {
    const output = outputOf(results, rule);
    if (!(output instanceof DecisionError)) return output;
    warnings.push(output.message);
    return undefined;
  }

  const { environment, source } = required('environment');
  const severity = required('severity');
  const { priority, policy_name: policyName } = required('priority');
  const ownLabels = customLabelsOf(optional('labels') ?? {});
  const labels = ownLabels.length > 0 ? ownLabels : fallbackLabels(input);
  return {
    environment,
    environmentSource: source || 'default',
    severity,
    priority,
    policyName,
    customLabels: labels.length > 0 ? Object.fromEntries(labels) : undefined,
    cluster: optional('cluster') || undefined,
    warnings,
  };
}
