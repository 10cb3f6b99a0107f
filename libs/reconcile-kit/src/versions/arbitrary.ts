// Random values for a zod schema, by way of its JSON schema, which has only what a CRD can hold.
import * as fc from 'fast-check';
import { z } from 'zod';
import type { Schema } from './structural-schema.ts';

interface JsonSchema extends Pick<Schema, 'nullable' | 'x-kubernetes-list-map-keys'> {
  type?: string;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  propertyNames?: JsonSchema;
  items?: JsonSchema;
  minItems?: number;
  maxItems?: number;
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  multipleOf?: number;
  'x-kubernetes-list-type'?: string;
}

const mostItems = 4;
/** JSON has no negative zero, and the API server drops a null that a schema does not allow. */
const anyValue = fc
  .jsonValue({ maxDepth: 2 })
  .filter((value) => value !== null)
  .map((value): unknown => JSON.parse(JSON.stringify(value)));

function texts({ format, pattern, minLength, maxLength }: JsonSchema): fc.Arbitrary<string> {
  if (format === 'uri') return fc.webUrl();
  return pattern === undefined
    ? fc.string({ minLength, maxLength })
    : fc.stringMatching(new RegExp(pattern), { maxLength });
}

function numbers({ type, minimum = -1e9, maximum = 1e9, multipleOf }: JsonSchema): fc.Arbitrary<number> {
  const step = multipleOf ?? (type === 'integer' ? 1 : undefined);
  if (step === undefined) return fc.double({ min: minimum, max: maximum, noNaN: true }).map((value) => value + 0);
  const range = { min: BigInt(Math.ceil(minimum / step)), max: BigInt(Math.floor(maximum / step)) };
  return fc.bigInt(range).map((steps) => Number(steps) * step);
}

function lists(schema: JsonSchema): fc.Arbitrary<unknown[]> {
  const { items = {}, minItems = 0, maxItems = Infinity, 'x-kubernetes-list-map-keys': keys } = schema;
  const lengths = { minLength: minItems, maxLength: Math.min(maxItems, minItems + mostItems) };
  const item = values(items);
  if (keys === undefined && schema['x-kubernetes-list-type'] !== 'set') return fc.array(item, lengths);
  const identity = (value: unknown): string =>
    JSON.stringify(keys?.map((key) => (value as Record<string, unknown>)[key]) ?? value);
  return fc.uniqueArray(item, { ...lengths, selector: identity });
}

function objects(schema: JsonSchema): fc.Arbitrary<object> {
  const { properties = {}, required = [], additionalProperties = false, propertyNames = {} } = schema;
  const fields = Object.entries(properties).map(([name, field]) => [name, values(field)] as const);
  const declared = fc.record(Object.fromEntries(fields), { requiredKeys: required });
  if (typeof additionalProperties === 'boolean') return declared;
  const others = fc.dictionary(texts(propertyNames), values(additionalProperties), { maxKeys: mostItems });
  return fc.tuple(others, declared).map(([other, own]) => ({ ...other, ...own }));
}

function values(schema: JsonSchema): fc.Arbitrary<unknown> {
  if (schema.nullable) return fc.option(values({ ...schema, nullable: false }));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((choice) => values(choice)));
  switch (schema.type) {
    case 'string':
      return texts(schema);
    case 'integer':
    case 'number':
      return numbers(schema);
    case 'boolean':
      return fc.boolean();
    case 'array':
      return lists(schema);
    case 'object':
      return objects(schema);
    default:
      return anyValue;
  }
}

/** The values may still fail a `.refine()`. */
export function arbitraryOf(schema: z.ZodType): fc.Arbitrary<unknown> {
  return values(z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input' }) as JsonSchema);
}
