import { z } from 'zod';
import type { Description } from './breaks.ts';
import { essentials, type Schema } from './schemas.ts';

/** Their defaults depend on the machine, and the check must find the same on every one. */
const withDefaultOfMachine = ['HOST', 'POD_NAME'];

/** The empty registry leaves out each `.meta()`, such as a CEL rule, which zod does not enforce. */
export const schemaOf = (type: z.ZodType, io: 'input' | 'output'): Schema =>
  essentials(z.toJSONSchema(type, { io, unrepresentable: 'any', metadata: z.registry() }));

/** A setting is text, so most of its limits show only in the schema of its parsed value. */
export function describeSettings(settings: z.ZodType): Description {
  const [text, parsed] = [schemaOf(settings, 'input'), schemaOf(settings, 'output')];
  for (const { properties = {} } of [text, parsed]) {
    for (const name of withDefaultOfMachine) delete properties[name]?.default;
  }
  return { takes: text, parsed: { takes: { properties: parsed.properties } } };
}
