import { conversionFailure } from './conversion-failure.ts';
import { isResourceDefinition } from './define-resource.ts';
import type { Kind } from './kind.ts';
import type { KubeObject } from './objects.ts';

/** An object whose spec failed its schema, and so may hold anything. */
export type Unparsed<T> = Omit<T, 'spec'> & { spec?: unknown };

export type ParsedSpec<T> = { object: T; problem?: undefined } | { object?: undefined; problem: string };

/**
 * The object with its spec parsed, or what is wrong with that spec. A CRD cannot hold every rule of a schema, and an
 * object may be older than the CRD. The kit parses the object of each run; call this for one that comes from an informer.
 */
export function parseSpec<T extends KubeObject>(kind: Kind<T>, object: T & { spec?: unknown }): ParsedSpec<T> {
  if (!isResourceDefinition(kind)) return { object };
  const failure = conversionFailure(kind, object);
  if (failure) return { problem: `${failure.message}. Correct the object through ${failure.version}` };
  const { success, data, error } = kind.spec.safeParse(object.spec);
  if (success) return { object: { ...object, spec: data } };
  const problems = error.issues.map(({ path, message }) => `${['spec', ...path.map(String)].join('.')}: ${message}`);
  return { problem: problems.join('; ') };
}
