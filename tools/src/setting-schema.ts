// The chart's schema for one of an app's settings. The chart turns any value into text, which the app trims and parses
// at start. So this refuses only what is surely misspelt, and leaves the rest of the checking to the app.
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** What `z.stringbool()` takes, in any case. */
const booleanWords = ['true', 'false', 'yes', 'no', 'on', 'off', 'y', 'n', '1', '0', 'enabled', 'disabled'];

/** Keeps a map's field names, types and choices at every depth. A field that is left out keeps its default. */
function outline(schema: unknown): Schema | boolean {
  if (typeof schema === 'boolean') return schema;
  const { type, enum: choices, properties, additionalProperties, items } = schema as Schema;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, outline(field)] as const);
  return {
    type,
    enum: choices,
    ...(fields.length > 0 && { properties: Object.fromEntries(fields) }),
    ...(additionalProperties !== undefined && { additionalProperties: outline(additionalProperties) }),
    ...(items !== undefined && { items: outline(items) }),
  };
}

/** An empty value counts as unset and space is trimmed, so only a bare word is compared with the choices. */
function oneOf(choices: Schema['enum'], word: string): Schema {
  return { if: { type: 'string', pattern: word }, then: { enum: choices } };
}

export function settingSchema(setting: z.ZodType): Schema | boolean {
  const text = z.toJSONSchema(setting, { io: 'input', unrepresentable: 'any' });
  // Of the parsed value, zod says that no object has other fields than its own.
  const parsed = z.toJSONSchema(setting, { io: 'output', unrepresentable: 'any' });
  if (text.enum) return oneOf(text.enum, '^\\S+$');
  if (parsed.type === 'boolean') return oneOf(booleanWords, '^[a-z0-9]+$');
  // A map can also be given as JSON text.
  if (parsed.type === 'object') return { if: { type: 'object' }, then: outline(parsed) };
  return {};
}
