import { z } from 'zod';
import { admissionRules, withCelRules } from './admission.ts';
import type { kinds } from './built-in.ts';
import type { PrinterColumn, ResourceDefinition } from './define-resource.ts';
import { isRecord } from './json.ts';
import { qualifiedPlural, type ManifestOf } from './kind.ts';

type Schema = Record<string, unknown>;
export type Crd = ManifestOf<typeof kinds.CustomResourceDefinition> & { apiVersion: string; kind: string };

const preserveUnknown = { 'x-kubernetes-preserve-unknown-fields': true };
const refusedKeywords = new Set(['readOnly', 'examples', 'deprecated', 'id']);
const standardColumns: PrinterColumn[] = [
  { name: 'Ready', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  { name: 'Age', jsonPath: '.metadata.creationTimestamp', type: 'date' },
];

function unsupported(path: string, construct: string): Error {
  return new Error(`${path}: a CRD schema cannot hold ${construct}`);
}

function isIntOrString(choices: unknown): boolean {
  const types = Array.isArray(choices) ? choices.map((choice: Schema) => choice.type) : [];
  return types.length === 2 && types.includes('string') && types.includes('integer');
}

function withoutUnion({ anyOf, ...schema }: Schema, path: string): Schema {
  if (isIntOrString(anyOf)) return { ...schema, 'x-kubernetes-int-or-string': true };
  if (anyOf ?? schema.oneOf) throw unsupported(path, 'a union: use one object with optional fields, and a CEL rule');
  return schema;
}

/** Turns zod's OpenAPI into the structural subset that the API server takes, or says which field has no such form. */
function structural(original: Schema, path: string, hasOldSelf: boolean): Schema {
  const kept = Object.fromEntries(Object.entries(original).filter(([keyword]) => !refusedKeywords.has(keyword)));
  const { properties, items, additionalProperties, ...own } = withoutUnion(kept, path);
  if (own.$ref) throw unsupported(path, 'recursion');
  if (typeof own.pattern === 'string' && /\(\?<?[=!]/.test(own.pattern)) {
    throw unsupported(path, 'a pattern with look-ahead or look-behind');
  }
  const schema = withCelRules(own, hasOldSelf);
  if (schema.type === undefined && !schema['x-kubernetes-int-or-string']) return { ...schema, ...preserveUnknown };

  const hasKeys = schema['x-kubernetes-list-type'] === 'map';
  if (isRecord(items)) schema.items = structural(items, `${path}[]`, hasOldSelf && hasKeys);
  if (isRecord(properties)) {
    const fields = Object.entries(properties as Record<string, Schema>);
    schema.properties = Object.fromEntries(
      fields.map(([name, field]) => [name, structural(field, `${path}.${name}`, hasOldSelf)]),
    );
  }
  if (!isRecord(additionalProperties)) return schema;
  if (Object.keys(additionalProperties).length === 0) return { ...schema, ...preserveUnknown };
  return { ...schema, additionalProperties: structural(additionalProperties, `${path}.*`, hasOldSelf) };
}

/** The CustomResourceDefinition of a resource. Throws, naming the field, on a schema that Kubernetes would refuse. */
export function toCrd(resource: ResourceDefinition): Crd {
  const { kind, plural, shortNames, categories, description, columns = [], rules = [] } = resource;
  const root = z.object({ spec: resource.spec, status: resource.status.optional() }).meta(admissionRules(...rules));
  const schema = structural(z.toJSONSchema(root, { target: 'openapi-3.0', io: 'input' }), kind, true);
  const allColumns = [...columns, ...standardColumns.filter(({ name }) => !columns.some((own) => own.name === name))];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: qualifiedPlural(resource) },
    spec: {
      group: resource.group,
      scope: resource.namespaced ? 'Namespaced' : 'Cluster',
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames, categories },
      versions: [
        {
          name: resource.version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: allColumns.map((column) => ({ ...column, type: column.type ?? 'string' })),
          selectableFields: resource.selectableFields?.map((jsonPath) => ({ jsonPath })),
          schema: { openAPIV3Schema: { description, ...schema } },
        },
      ],
    },
  };
}
