// Compares JSON Schemas, in the dialects of CRDs, OpenAPI and Helm.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  enum?: unknown[];
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  'x-kubernetes-validations'?: { rule: string; message?: string }[];
}

const keepsUnknown = 'x-kubernetes-preserve-unknown-fields';
const annotations = ['description', 'title', 'examples', 'deprecated', '$schema', 'id', '$comment'];
const lowerBounds = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const upperBounds = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
/** Any keyword that is not among these, such as `pattern`, is taken to narrow a schema when it appears or changes. */
const understood = new Set([
  ...['type', 'enum', 'default', 'required', 'properties', 'additionalProperties', 'items'],
  ...['x-kubernetes-validations', keepsUnknown, ...lowerBounds, ...upperBounds],
]);

const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Names a long constraint, so that accepting it does not also accept a later, tighter one. */
const digestOf = (value: unknown): string => hash('sha256', show(value)).slice(0, 6);

/** Leaves out what is only for readers, and says in one way what the dialects say in several. */
export function essentials(original: object): Schema {
  // zod gives every integer the bounds of a safe one.
  const isNoise = ([name, value]: [string, unknown]): boolean =>
    annotations.includes(name) || (typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER);
  const kept: Schema = Object.fromEntries(Object.entries(original).filter((entry) => !isNoise(entry)));
  const { const: constant, nullable, oneOf, 'x-kubernetes-int-or-string': isIntOrString, ...schema } = kept;
  const { properties, items, additionalProperties, anyOf = oneOf as Schema[] | undefined } = schema;
  if (schema.pattern) schema.pattern = schema.pattern.replaceAll('[.]', '\\.');
  if (constant !== undefined) schema.enum = [constant];
  if (isIntOrString) schema.type = ['integer', 'string'];
  if (nullable && schema.type) schema.type = [schema.type, 'null'].flat();
  if (anyOf) schema.anyOf = anyOf.map(essentials);
  if (items) schema.items = essentials(items);
  if (typeof additionalProperties === 'object') schema.additionalProperties = essentials(additionalProperties);
  if (properties) {
    schema.properties = Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, essentials(each)]));
  }
  return schema;
}

function alternativesOf({ anyOf, ...common }: Schema): Schema[] {
  return anyOf?.map((each) => ({ ...common, ...each })) ?? [common];
}

function typesOf(schema: Schema): string[] {
  const anyType = ['array', 'boolean', 'null', 'number', 'object', 'string'];
  const ofValues = ({ enum: values }: Schema): string[] | undefined => values?.map((value) => typeof value);
  return [...new Set(alternativesOf(schema).flatMap((each) => each.type ?? ofValues(each) ?? anyType))];
}

/** The types that the first schema has, and the second does not. */
function typesBeyond(first: Schema, second: Schema): string[] {
  const allowed = typesOf(second);
  return typesOf(first).filter(
    (type) => !allowed.includes(type) && !(type === 'integer' && allowed.includes('number')),
  );
}

/** A pattern may become a rule, which can say in words what is wrong. The rule may also spare a value that is stored. */
function restatesPattern(rule: string, { pattern }: Schema): boolean {
  if (pattern === undefined) return false;
  const matches = `self.matches(${JSON.stringify(pattern)})`;
  return [matches, `[optional.of(self)] == [oldSelf] || (${matches})`].includes(rule.replaceAll('[.]', '\\\\.'));
}

function* narrowedValues(released: Schema, current: Schema): Generator<string> {
  const lostTypes = typesBeyond(released, current);
  if (lostTypes.length > 0) yield `no longer takes the type ${lostTypes.join(' or ')}`;
  if (current.enum && !released.enum) yield `takes only ${show(current.enum)}`;
  for (const value of released.enum ?? [])
    if (current.enum?.includes(value) === false) yield `no longer takes ${show(value)}`;
  if ('default' in released && !isDeepStrictEqual(released.default, current.default)) {
    yield `its default was ${show(released.default)}, and is ${show(current.default ?? 'gone')}`;
  }
  for (const bound of lowerBounds) {
    if (Number(current[bound]) > Number(released[bound] ?? -Infinity)) yield `has the ${bound} ${show(current[bound])}`;
  }
  for (const bound of upperBounds) {
    if (Number(current[bound]) < Number(released[bound] ?? Infinity)) yield `has the ${bound} ${show(current[bound])}`;
  }
  for (const [keyword, value] of Object.entries(current)) {
    if (!understood.has(keyword) && !isDeepStrictEqual(released[keyword], value))
      yield `has the ${keyword} ${show(value).length > 100 ? digestOf(value) : show(value)}`;
  }
  const releasedRules = released['x-kubernetes-validations']?.map(({ rule }) => rule) ?? [];
  for (const { rule, message = rule } of current['x-kubernetes-validations'] ?? []) {
    if (!releasedRules.includes(rule) && !restatesPattern(rule, released))
      yield `has the rule ${digestOf(rule)} (${message})`;
  }
  if (released[keepsUnknown] && !current[keepsUnknown]) yield 'drops unknown fields';
}

function* narrowedFields(released: Schema, current: Schema, path: string): Generator<string> {
  const { properties = {}, required = [], additionalProperties: others = true } = current;
  const releasedOthers = typeof released.additionalProperties === 'object' ? released.additionalProperties : {};
  for (const [name, before] of Object.entries(released.properties ?? {})) {
    const after = properties[name];
    if (after) yield* narrowings(before, after, `${path}.${name}`);
    else yield `${path}.${name}: is removed`;
  }
  // In a map, or an object that kept unknown fields, users could already write any field that gets a schema now.
  const wasFreeForm = released[keepsUnknown] === true || (released.additionalProperties ?? !released.properties);
  const added = Object.entries(properties).filter(([name]) => !released.properties?.[name]);
  if (wasFreeForm && added.some(([name, after]) => narrowings(releasedOthers, after, name).length > 0)) {
    yield `${path}: has the schemas ${digestOf(added)} for fields that were free-form`;
  }
  for (const name of required) {
    if (!released.required?.includes(name) && properties[name]?.default === undefined)
      yield `${path}.${name}: is required`;
  }
  if (released.additionalProperties === false) return;
  if (typeof others === 'object') yield* narrowings(releasedOthers, others, `${path}.*`);
  else if (!others) yield `${path}: refuses unknown fields`;
  // The API server drops the entries of what is no longer a map.
  else if (released.additionalProperties && current.properties && !current.additionalProperties)
    yield `${path}: is no longer a map`;
}

function* narrowingsOfOne(released: Schema, current: Schema, path: string): Generator<string> {
  for (const problem of narrowedValues(released, current)) yield `${path}: ${problem}`;
  yield* narrowedFields(released, current, path);
  if (current.items) yield* narrowings(released.items ?? {}, current.items, `${path}[]`);
}

/** For what users write: each way in which `current` refuses, or reads differently, what `released` took. */
export function narrowings(released: Schema, current: Schema, path: string): string[] {
  return alternativesOf(released).flatMap((before) => {
    const candidates = alternativesOf(current).map((after) => [...narrowingsOfOne(before, after, path)]);
    return candidates.toSorted((left, right) => left.length - right.length)[0] ?? [];
  });
}

/** For what users read: each way in which `current` promises less than `released` did. */
export function* omissions(released: Schema, current: Schema, path: string): Generator<string> {
  const newTypes = typesBeyond(current, released);
  if (newTypes.length > 0) yield `${path}: may have the type ${newTypes.join(' or ')}`;
  for (const value of released.enum ?? [])
    if (current.enum?.includes(value) === false) yield `${path}: is never ${show(value)}`;
  if (released.items) yield* omissions(released.items, current.items ?? {}, `${path}[]`);
  for (const [name, before] of Object.entries(released.properties ?? {})) {
    const after = current.properties?.[name];
    if (!after) yield `${path}.${name}: is removed`;
    else if (released.required?.includes(name) && !current.required?.includes(name))
      yield `${path}.${name}: may be absent`;
    else yield* omissions(before, after, `${path}.${name}`);
  }
}
