// The API server refuses these mistakes on apply. They are looked for again in values that it has not checked: the
// operator's settings, and instances that were stored before it had the rules.
import { parseQuantity, sizeProblem, type Quantity } from '@trimtab/reconcile-kit';
import type { z } from 'zod';
import { resourceProblems, type Resources } from './resources.ts';

interface Sized {
  resources?: Resources | undefined;
  volume?: { size?: Quantity | undefined } | undefined;
}

/**
 * A `superRefine` for the components' defaults. It stops the operator, so it refuses only what no project could run with.
 * A volume of 20 bytes passes, since a storage class may round it up.
 */
export function refuseMistakes(components: Record<string, Sized | undefined>, context: z.RefinementCtx): void {
  for (const [name, { resources, volume } = {}] of Object.entries(components)) {
    for (const { path, message } of resourceProblems(resources))
      context.addIssue({ code: 'custom', path: [name, 'resources', ...path], message });
    const { size = 1 } = volume ?? {};
    const message = (parseQuantity(size) ?? 0n) > 0n ? undefined : sizeProblem('volume', size);
    if (message !== undefined) context.addIssue({ code: 'custom', path: [name, 'volume', 'size'], message });
  }
}

/**
 * Why no container could start under a component's memory limit, if so. The other mistakes in a stored instance are
 * let be, since it may well be running: a storage class rounds a size of 20 bytes up, and a tiny request does no harm.
 */
export function memoryLimitProblem(name: string, { resources }: Sized): string | undefined {
  const limit = resources?.limits?.memory;
  const problem = limit === undefined ? undefined : sizeProblem('memory', limit);
  return problem && `spec.${name}.resources.limits.memory: ${problem}`;
}
