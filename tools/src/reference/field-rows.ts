import { code } from './markdown.ts';

/** What a reader needs of a CRD's OpenAPI schema. */
export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-validations'?: { message?: string; fieldPath?: string }[];
}

/** These mean what they mean everywhere in Kubernetes. */
const usualMeanings: Record<string, string> = {
  apiVersion: 'Its API group and version.',
  kind: 'Its kind.',
  name: 'Its name.',
  namespace: 'Its namespace.',
  uid: 'Its unique id.',
  labels: 'Its labels.',
  annotations: 'Its annotations.',
  message: 'The cause, in words.',
};

function rangeOf({ minimum = -Infinity, maximum = Infinity }: Schema): string {
  if (minimum <= Number.MIN_SAFE_INTEGER) return '';
  return maximum < 2 ** 31 - 1 ? `, ${minimum} to ${maximum}` : `, from ${minimum}`;
}

function typeOf(schema: Schema): string {
  const { type = 'any', items, maxItems, additionalProperties } = schema;
  if (schema.enum)
    return schema.enum
      .filter((value) => value !== '')
      .map(code)
      .join(', ');
  if (items) return `list of ${typeOf(items)}${maxItems === undefined ? '' : `, at most ${maxItems}`}`;
  if (additionalProperties) return `map of ${typeOf(additionalProperties)}`;
  return schema['x-kubernetes-int-or-string'] ? 'integer or string' : type + rangeOf(schema);
}

/** The schema that holds the fields below a field, behind any lists and maps, and the path that leads to it. */
function innermost(path: string, schema: Schema): [string, Schema] {
  if (schema.items) return innermost(`${path}[]`, schema.items);
  return schema.additionalProperties ? innermost(`${path}.*`, schema.additionalProperties) : [path, schema];
}

export function rulesOf({ 'x-kubernetes-validations': rules = [] }: Schema): string[] {
  return rules.flatMap(({ message, fieldPath }) => {
    if (message === undefined) return [];
    const subject = fieldPath === undefined ? 'It' : code(fieldPath.slice(1));
    return message.startsWith('must ') ? `${subject} ${message}.` : `Checked: ${message}.`;
  });
}

/** A row for each field, depth first: its path, type, default and meaning. A shape that recurs is listed once. */
export function fieldRows(parent: Schema, prefix = '', listed = new Map<string, string>()): string[][] {
  return Object.entries(parent.properties ?? {}).flatMap(([name, field]) => {
    const path = prefix + name;
    const description = field.description ?? usualMeanings[name];
    if (description === undefined) throw new Error(`The field ${path} needs a .describe() that says what it means.`);
    // A name or a label that has its usual meaning also has its usual rules.
    const rules = field.description === undefined ? [] : rulesOf(field);
    const ifUnset = parent.required?.includes(name) ? 'required' : '';
    const row = (...notes: string[]): string[] => [
      code(path),
      typeOf(field),
      field.default === undefined ? ifUnset : code(JSON.stringify(field.default)),
      [description, ...rules, ...notes].join(' '),
    ];
    const [innerPath, inner] = innermost(path, field);
    if (inner.properties === undefined || /^(Accepted, and|Has no effect)/.test(description)) return [row()];
    const shape = JSON.stringify([inner.properties, inner.required]);
    const first = listed.get(shape);
    if (first !== undefined) return [row(`Fields as in ${code(first)}.`)];
    listed.set(shape, path);
    return [row(), ...fieldRows(inner, `${innerPath}.`, listed)];
  });
}
