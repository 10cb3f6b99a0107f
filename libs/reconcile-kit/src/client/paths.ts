import type { KindNames } from '../resources/kind.ts';
import type { ObjectRef } from '../resources/objects.ts';

export type Query = Record<string, string | number | boolean | undefined>;

/** Names often come from users' specs, so one must never reach another path. */
function segment(name: string): string {
  if (name === '' || name === '.' || name === '..') throw new Error(`${JSON.stringify(name)} is not a valid name`);
  return encodeURIComponent(name);
}

/** With no namespace, the path covers all namespaces. */
export function collectionPath(kind: KindNames, namespace?: string): string {
  const api = kind.apiVersion.includes('/') ? `/apis/${kind.apiVersion}` : `/api/${kind.apiVersion}`;
  const scope = kind.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `${api}${scope}/${kind.plural}`;
}

export function objectPath(kind: KindNames, { name, namespace }: ObjectRef, subresource?: string): string {
  if (kind.namespaced && namespace === undefined) throw new Error(`the ${kind.kind} ${name} needs a namespace`);
  return `${collectionPath(kind, namespace)}/${segment(name)}${subresource ? `/${subresource}` : ''}`;
}

export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [`${name}=${encodeURIComponent(value)}`],
  );
  return pairs.length === 0 ? path : `${path}?${pairs.join('&')}`;
}
