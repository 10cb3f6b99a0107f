import { readFile } from 'node:fs/promises';
import { readSettings } from '@trimtab/controller-host';
import { messageOf } from '@trimtab/reconcile-kit';
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { kubernetesContext, textMap } from '../api/context.ts';
import { settingsSchema } from '../settings.ts';
import { policyInput, usualSamples, type PolicyInput } from './input.ts';
import { Policy } from './policy.ts';
import { readSource } from './source.ts';

const signalFacts = z
  .object({ name: z.string(), severity: z.string(), type: z.string(), source: z.string(), labels: textMap })
  .partial();
const asInput = kubernetesContext
  .extend({ signal: signalFacts })
  .strict()
  .transform(({ signal, ...context }) => policyInput(signal, context));
const asObject = z
  .object({ spec: z.object({ signal: signalFacts }), status: z.object({ kubernetesContext }).partial().optional() })
  .transform(({ spec, status }) => policyInput(spec.signal, status?.kubernetesContext ?? {}));

/** A file holds a policy's input, or a `SignalProcessing` as kubectl prints it. */
async function readInput(file: string): Promise<PolicyInput> {
  try {
    const document: unknown = parse(new TextDecoder().decode(await readFile(file)));
    const isObject = typeof document === 'object' && document !== null && 'spec' in document;
    const { success, data, error } = (isObject ? asObject : asInput).safeParse(document);
    if (!success) throw new Error(z.prettifyError(error));
    return data;
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`, { cause: error });
  }
}

async function describeSamples(policy: Policy): Promise<string> {
  const rows = [['LABEL', 'SENT AS', 'ENVIRONMENT', 'SEVERITY', 'PRIORITY']];
  for (const { environment: label = '(none)', severity: sent, input } of usualSamples) {
    const outcome = await policy.decide(input).then(
      ({ environment, severity, priority, warnings }) => [environment, severity, priority, ...warnings],
      (error: unknown) => [`Failed: ${messageOf(error)}`],
    );
    rows.push([label, sent || '(none)', ...outcome]);
  }
  return rows
    .map(
      (cells) =>
        `${cells
          .map((cell) => cell.padEnd(12))
          .join(' ')
          .trimEnd()}\n`,
    )
    .join('');
}

async function describeDecision(policy: Policy, input: PolicyInput): Promise<string> {
  const { warnings, ...decision } = await policy.decide(input);
  return stringify({ ...decision, warnings: warnings.length > 0 ? warnings : undefined });
}

/** What `signal-controller check` prints. It throws if the controller would reject the policy, or fail the signal. */
export async function check(policyPath: string, signalFile?: string): Promise<string> {
  const { POLICY_TIMEOUT_MS } = readSettings(settingsSchema.pick({ POLICY_TIMEOUT_MS: true }), process.env);
  const input = signalFile === undefined ? undefined : await readInput(signalFile);
  const policy = await Policy.load(await readSource(policyPath), POLICY_TIMEOUT_MS);
  try {
    return `policyHash: ${policy.hash}\n${await (input ? describeDecision(policy, input) : describeSamples(policy))}`;
  } finally {
    await policy.close();
  }
}
