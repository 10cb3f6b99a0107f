import { done, isOutcome, kinds, stalled, type Outcome, type Run } from '@trimtab/reconcile-kit';
import type { Resource } from './resource.ts';

/** A step gives its value, or the outcome that ends the run. `stalled` says that only a person can put it right. */
function fillIn({ message, values }: Resource['spec']): string | Outcome {
  const placeholder = /\{(\w+)\}/g;
  const unknown = [...message.matchAll(placeholder)].find(([, name = '']) => !Object.hasOwn(values, name));
  if (unknown) return stalled('UnknownValue', `spec.message has ${unknown[0]}. Add that name to spec.values.`);
  return message.replaceAll(placeholder, (_, name: string) => values[name] ?? '');
}

/**
 * Keeps a ConfigMap for each Widget. It runs after every change to either, and may run again at any time, so it says
 * what should exist and never what to do next. The kit writes only what differs.
 */
export async function reconcile({ metadata, spec }: Resource, run: Run<Resource>): Promise<Outcome> {
  const text = fillIn(spec);
  if (isOutcome(text)) return text;

  await run.apply(kinds.ConfigMap, { metadata: { name: metadata.name }, data: { text } });
  run.status.text = text;
  return done();
}
