// Finds the Secrets and ConfigMaps in a part of a spec by the names of their fields, so that no new field is missed.
import type { Reference } from '../operator/references.ts';

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function kindNamedBy(field: string): Reference['kind'] | undefined {
  if (/[sS]ecret(Key)?Ref$/.test(field)) return 'Secret';
  return /^configMap(Key)?Ref$/.test(field) ? 'ConfigMap' : undefined;
}

/** The same value, in which each reference has the name that `rename` gives it. */
export function withRenamed<T>(value: T, rename: (reference: Reference) => string): T {
  if (Array.isArray(value)) return value.map((item: unknown) => withRenamed(item, rename)) as T;
  if (!isMap(value)) return value;
  const fields = Object.entries(value).map(([field, child]): [string, unknown] => {
    const kind = kindNamedBy(field);
    if (kind && isMap(child))
      return [field, { ...child, name: rename({ ...(child as Omit<Reference, 'kind'>), kind }) }];
    // The one reference that is a bare name. A team could give a parameter this name, but no parameter is in `ingress`.
    if (field === 'ingress' && isMap(child) && typeof child.tlsSecretName === 'string')
      return [field, { ...child, tlsSecretName: rename({ kind: 'Secret', name: child.tlsSecretName }) }];
    return [field, withRenamed(child, rename)];
  });
  return Object.fromEntries(fields) as T;
}

export function referencesIn(value: unknown): Reference[] {
  const found: Reference[] = [];
  withRenamed(value, (reference) => {
    found.push(reference);
    return reference.name;
  });
  return found;
}
