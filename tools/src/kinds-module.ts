// The console's view of the apps' kinds. It cannot import their schemas, since apps do not import each other and its
// page is to load no zod. So it gets each kind's names, and the types of the kinds that it shows, as source.
import { join } from 'node:path';
import { toCrd, type ResourceDefinition } from '@trimtab/reconcile-kit';
import { format, resolveConfig } from 'prettier';
import { root } from './workspace.ts';

interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  'x-kubernetes-int-or-string'?: boolean;
}

/** Of these, the console reads only the conditions. */
const untyped = /^(SupabaseDatabase|SupabaseArchive|.*Bind9.*)$/;

function typeOf(schema: Schema): string {
  const { type, items = {}, properties, required = [], additionalProperties = {} } = schema;
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (schema['x-kubernetes-int-or-string']) return 'string | number';
  if (type === 'array') return `(${typeOf(items)})[]`;
  if (type !== 'object') return type === 'integer' ? 'number' : (type ?? 'unknown');
  if (!properties || Object.keys(properties).length === 0) return `Record<string, ${typeOf(additionalProperties)}>`;
  const fields = Object.entries(properties).map(
    ([name, field]) => `${JSON.stringify(name)}${required.includes(name) ? '' : '?'}: ${typeOf(field)}`,
  );
  return `{ ${fields.join('; ')} }`;
}

function declare(resource: ResourceDefinition): string {
  const { apiVersion, kind, plural, namespaced } = resource;
  const names = JSON.stringify({ apiVersion, kind, plural, namespaced });
  if (untyped.test(kind)) return `const ${kind}: Kind = ${names};`;
  const { spec = {}, status = {} } =
    (toCrd(resource).spec.versions[0]?.schema?.openAPIV3Schema as Schema).properties ?? {};
  return [
    `export interface ${kind} extends KubeObject { spec: ${typeOf(spec)}; status?: ${typeOf(status)} }`,
    `export const ${kind}: Kind<${kind}> = ${names};`,
  ].join('\n');
}

export async function kindsModule(resources: readonly ResourceDefinition[]): Promise<string> {
  const parts = [
    '// Generated from apps/*/src/api by `npm run generate`.\n' +
      "import type { Kind, KubeObject } from '@trimtab/reconcile-kit/objects';",
    ...resources.map(declare),
    `export const trimtabKinds: Kind[] = [${resources.map(({ kind }) => kind).join()}];`,
  ];
  return format(parts.join('\n\n'), { ...(await resolveConfig(join(root, 'package.json'))), parser: 'typescript' });
}
