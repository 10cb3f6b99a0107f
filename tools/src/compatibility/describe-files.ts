// The interfaces that can be read from files. Another step of the check makes sure that the generated ones are fresh.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Crd } from '@trimtab/reconcile-kit';
import { parse } from 'yaml';
import { findFiles, root } from '../workspace.ts';
import type { Description } from './breaks.ts';
import { essentials, type Schema } from './schemas.ts';

const read = (file: string): unknown => parse(readFileSync(join(root, file), 'utf8'), { merge: true });

export function describeCrd({ spec: { group, scope, names, versions } }: Crd): Description {
  const served = versions
    .filter((version) => version.served)
    .map((version): [string, Description] => [
      version.name,
      {
        subresources: Object.keys(version.subresources ?? {}),
        columns: version.additionalPrinterColumns?.map(({ name }) => name),
        selectableFields: version.selectableFields?.map(({ jsonPath }) => jsonPath),
        takes: essentials(version.schema?.openAPIV3Schema ?? {}),
      },
    ]);
  return { group, scope, ...names, ...Object.fromEntries(served) };
}

export function describeCrds(): Description {
  const crds = findFiles('crds/*.yaml').map((file) => read(file) as Crd);
  return Object.fromEntries(crds.map((crd) => [crd.spec.names.kind, describeCrd(crd)]));
}

/** Helm checks the user's values after merging them with the chart's, so what the chart supplies is not required. */
export function withDefaults(schema: Schema, defaults: unknown): Schema {
  if (defaults === undefined) return schema;
  const { properties, required, ...rest } = schema;
  if (!properties) return { ...schema, default: defaults };
  const values = defaults as Record<string, unknown>;
  return {
    ...rest,
    required: required?.filter((name) => !(name in values)),
    properties: Object.fromEntries(
      Object.entries(properties).map(([name, each]) => [name, withDefaults(each, values[name])]),
    ),
  };
}

export function describeValues(): Description {
  const schema = essentials(read('charts/trimtab/values.schema.json') as Schema);
  return { takes: withDefaults(schema, read('charts/trimtab/values.yaml')) };
}

export function describeScripts(): string[] {
  return Object.keys((read('package.json') as { scripts: object }).scripts);
}
