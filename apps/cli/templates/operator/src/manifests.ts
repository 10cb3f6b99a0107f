import { writeFileSync } from 'node:fs';
import { toCrd, toRbac } from '@trimtab/reconcile-kit';
import { stringify } from 'yaml';
import { createManager } from './operator.ts';
import { resource } from './resource.ts';

/** Kubernetes reads YAML 1.1, in which a bare `no` or `on` is not text. */
function toYaml(objects: object[]): string {
  const options = { version: '1.1', singleQuote: true, aliasDuplicateObjects: false, lineWidth: 0 } as const;
  const documents = objects.map((object) => stringify(object, options));
  return `# Generated from src/ by \`npm run manifests\`.\n${documents.join('---\n')}`;
}

/** The text of each generated file, by its path in the project. */
export const manifests = {
  'deploy/crd.yaml': toYaml([toCrd(resource)]),
  'deploy/rbac.yaml': toYaml(toRbac(createManager({ namespace: 'widget-operator-system', offline: true }))),
};

if (import.meta.main) {
  for (const [path, text] of Object.entries(manifests)) writeFileSync(new URL(`../${path}`, import.meta.url), text);
}
