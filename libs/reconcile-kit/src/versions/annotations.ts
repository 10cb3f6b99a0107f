// Losses travel with the object, one annotation each: `v2.conversion.reconcile-kit/spec-<digest of the path>`.
import { conversionDomain } from '../resources/conversion-failure.ts';
import { parseExactly } from './exact-json.ts';
import { digest } from './list-items.ts';
import { lossSchema, type Loss } from './losses.ts';
import { pruned, type Part } from './structural-schema.ts';

export type Annotations = Record<string, string>;

export function toAnnotations(version: string, part: Part, losses: Loss[]): Annotations {
  return Object.fromEntries(
    losses.map((loss) => {
      const steps = loss.path.map((step) => (typeof step === 'string' ? step : step.item));
      const key = `${version}${conversionDomain}${part}-${digest([steps, loss.isOrder ?? false])}`;
      return [key, JSON.stringify(pruned(loss))];
    }),
  );
}

export function holdsLoss(key: string, part: Part): boolean {
  return key.includes(`${conversionDomain}${part}-`);
}

/** `undefined` if someone has damaged the annotation. */
export function parseLoss(text: string): Loss | undefined {
  try {
    return lossSchema.parse(parseExactly(text));
  } catch {
    return undefined;
  }
}

export function lossesIn(annotations: Annotations, version: string, part: Part): Loss[] {
  const prefix = `${version}${conversionDomain}${part}-`;
  return Object.entries(annotations).flatMap(([key, text]) => (key.startsWith(prefix) ? (parseLoss(text) ?? []) : []));
}

export function withoutVersions(annotations: Annotations, versions: string[]): Annotations {
  const isOfVersion = (key: string): boolean => versions.some((version) => key.startsWith(version + conversionDomain));
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => !isOfVersion(key)));
}
