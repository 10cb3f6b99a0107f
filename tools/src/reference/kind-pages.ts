import { toCrd, type ResourceDefinition } from '@trimtab/reconcile-kit';
import { fieldRows, rulesOf, type Schema } from './field-rows.ts';
import { code, page, table } from './markdown.ts';

export const pageNameOf = ({ kind }: ResourceDefinition): string => `${kind.toLowerCase()}.md`;

/** It is read off the CRD, so it says what `kubectl explain` says. */
export function kindPage(app: string, resource: ResourceDefinition): string {
  const { kind, apiVersion, namespaced, shortNames = [], description = '' } = resource;
  const { properties = {} } = toCrd(resource).spec.versions[0]?.schema?.openAPIV3Schema as Schema;
  const { spec = {}, status = {} } = properties;
  const facts = [code(apiVersion), namespaced ? 'Namespaced' : 'Cluster', shortNames.map(code).join(', '), code(app)];
  const statusRows = fieldRows(status).map((row) => row.toSpliced(2, 1));
  return page(
    kind,
    `apps/${app}/src/api`,
    description,
    table(['API version', 'Scope', 'Short names', 'Controller'], [facts]),
    '## Spec',
    ...rulesOf(spec),
    table(['Field', 'Type', 'Default', 'Meaning'], fieldRows(spec)),
    '## Status',
    table(['Field', 'Type', 'Meaning'], statusRows),
  );
}

export function indexPage(resources: readonly ResourceDefinition[]): string {
  const rows = resources.map((resource) => [`[${resource.kind}](${pageNameOf(resource)})`, resource.description ?? '']);
  return page(
    'Field reference',
    'apps/*/src/api',
    "Every field of every kind, and of [the chart's values](values.md). " +
      'In a path, `[]` stands for each item of a list, and `*` for each key of a map. ' +
      'A field that is `required` is so only where its parent is set.',
    table(['Kind', 'Is'], rows),
  );
}
