import type { ResourceDefinition } from './define-resource.ts';
import { sameJson } from './json.ts';
import type { KubeObject } from './objects.ts';

/** The annotations that keep what a conversion from some version lost are `<version><this><name>`. */
export const conversionDomain = '.conversion.reconcile-kit/';

/** The annotation that says why the spec could not be converted from a version. */
export function failureAnnotation(version: string): string {
  return `${version}${conversionDomain}failure`;
}

export interface ConversionFailure {
  /** The version in which the object can be read whole. */
  version: string;
  message: string;
}

/**
 * Why an object has no spec in this version, if a conversion failed. The API server gives such an object the default
 * spec if there is one. Any other spec was written since, and the annotation is then outdated.
 */
export function conversionFailure(
  resource: ResourceDefinition,
  { metadata, spec }: Pick<KubeObject, 'metadata'> & { spec?: unknown },
): ConversionFailure | undefined {
  const suffix = failureAnnotation('');
  const [key, message] = Object.entries(metadata.annotations ?? {}).find(([name]) => name.endsWith(suffix)) ?? [];
  if (key === undefined || message === undefined) return undefined;
  const hasSpec = spec !== undefined && !sameJson(spec, resource.spec.safeParse(undefined).data);
  return hasSpec ? undefined : { version: key.slice(0, -suffix.length), message };
}
