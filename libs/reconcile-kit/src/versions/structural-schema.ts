// What the API server does to a value by its CRD's schema. A conversion has to foresee it, to know what will be lost.
import { toCrd } from '../resources/crd.ts';
import type { ResourceDefinition } from '../resources/define-resource.ts';
import { fieldOf, hasFields } from './exact-json.ts';

export interface Schema {
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  items?: Schema;
  nullable?: boolean;
  default?: unknown;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-list-map-keys'?: string[];
}

export type Part = 'spec' | 'status';

const schemas = new WeakMap<ResourceDefinition, Schema>();

export function schemaOf(resource: ResourceDefinition, part: Part): Schema | undefined {
  const schema: Schema = schemas.get(resource) ?? toCrd(resource).spec.versions[0]?.schema?.openAPIV3Schema ?? {};
  schemas.set(resource, schema);
  return schema.properties?.[part];
}

export function fieldSchema(schema: Schema | undefined, name: string): Schema | undefined {
  return fieldOf(schema?.properties, name) ?? schema?.additionalProperties;
}

/** The fields that tell a list's items apart. Without them the API server treats the list as one value. */
export function listKeys(schema: Schema | undefined): string[] | undefined {
  return schema?.['x-kubernetes-list-map-keys'];
}

export function withDefaults(given: unknown, schema: Schema | undefined): unknown {
  const value = given === undefined ? schema?.default : given;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, schema?.items));
  if (!hasFields(value)) return value;
  const names = new Set([...Object.keys(value), ...Object.keys(schema?.properties ?? {})]);
  const fields = [...names].map((name) => [name, withDefaults(fieldOf(value, name), fieldSchema(schema, name))]);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

/**
 * An item is recognised by its keys, or else by its whole value, so those must not change when the API server fills in
 * defaults later. Nothing else gets a default here: a server-side apply would take it for a field that is to stay.
 */
function withStableIdentity(item: unknown, list: Schema | undefined): unknown {
  const keys = listKeys(list);
  if (keys === undefined || !hasFields(item)) return withDefaults(item, list?.items);
  const keyFields = keys.map((key) => [key, withDefaults(item[key], fieldSchema(list?.items, key))] as const);
  return { ...item, ...Object.fromEntries(keyFields) };
}

/** A copy as the API server keeps it: with sorted keys and, given a schema, without what that does not declare. */
export function pruned(value: unknown, schema?: Schema): unknown {
  if (Array.isArray(value)) return value.map((item) => pruned(withStableIdentity(item, schema), schema?.items));
  if (!hasFields(value)) return value;
  const keepsUnknown = schema === undefined || schema['x-kubernetes-preserve-unknown-fields'] === true;
  const fields = Object.keys(value)
    .sort()
    .flatMap((name) => {
      const declared = fieldSchema(schema, name);
      const isKept = declared ? value[name] !== null || declared.nullable : keepsUnknown;
      return isKept && value[name] !== undefined ? [[name, pruned(value[name], declared)] as const] : [];
    });
  return Object.fromEntries(fields);
}
