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

export function annotationsOf(annotations: Annotations, versions: string[], part: Part): Annotations {
  const prefixes = versions.map((version) => `${version}${conversionDomain}${part}-`);
  return Object.fromEntries(
    Object.entries(annotations).filter(([key]) => prefixes.some((each) => key.startsWith(each))),
  );
}

export function lossesIn(annotations: Annotations, version: string, part: Part): Loss[] {
  return Object.values(annotationsOf(annotations, [version], part)).flatMap((text) => parseLoss(text) ?? []);
}

/** The version of which an annotation holds the whole part. Only a conversion that failed leaves such a one. */
export function versionHeldWhole(annotations: Annotations, part: Part): string | undefined {
  const whole = Object.entries(annotations).find(
    ([key, text]) => holdsLoss(key, part) && parseLoss(text)?.path.length === 0,
  );
  return whole?.[0].split(conversionDomain)[0];
}

export function withoutVersions(annotations: Annotations, versions: string[]): Annotations {
  const isOfVersion = (key: string): boolean => versions.some((version) => key.startsWith(version + conversionDomain));
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => !isOfVersion(key)));
}
