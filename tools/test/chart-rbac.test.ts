// The chart's rules are written by hand, since they also cover each app's own calls and depend on values.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { assemble } from '@trimtab/controller-host';
import { chartFolder, chartNamespace, controllers } from '@trimtab/local-cluster';
import { rulesAllow } from '@trimtab/reconcile-kit';
import { kubeconfigToNowhere, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';

const folder = tempFolder('chart-rbac');
let objects;

beforeAll(async () => {
  const values = ['global.installCrds=false', ...controllers().map((app) => `${app}.enabled=true`)].join();
  const { stdout } = await execa`helm template trimtab ${chartFolder} --namespace=${chartNamespace} --set=${values}`;
  objects = parseAllDocuments(stdout).map((document) => document.toJS() ?? {});
});
afterAll(folder.remove);

/** What the bindings give a service account in a namespace, or with none, everywhere. */
function rulesOf(account, namespace) {
  const isRole = ({ roleRef, metadata }, { kind, metadata: role }) =>
    kind === roleRef.kind && role.name === roleRef.name && [undefined, metadata.namespace].includes(role.namespace);
  return objects
    .filter(({ subjects }) => subjects?.some(({ name }) => name === account))
    .filter(({ metadata }) => [undefined, namespace].includes(metadata.namespace))
    .flatMap((binding) => objects.find((role) => role.rules && isRole(binding, role)).rules);
}

it.each(controllers())('the chart gives %s every right that the kit derives for it', async (name) => {
  const { app } = await import(join(workspaceRoot, 'apps', name, 'src/app.ts'));
  const deployment = objects.find(({ kind, metadata }) => kind === 'Deployment' && metadata.name === `trimtab-${name}`);
  const { serviceAccountName, containers } = deployment.spec.template.spec;
  const settings = Object.fromEntries(containers[0].env.map((variable) => [variable.name, variable.value]));
  const environment = { ...settings, KUBECONFIG: await kubeconfigToNowhere(folder), POD_IP: '127.0.0.1' };
  const manager = assemble(app, { ...environment, REDIS_URL: '' }, { manager: {}, scrape: () => Promise.resolve('') });
  const { rights } = manager;
  await manager.stop();

  expect(rights).toContainEqual(expect.objectContaining({ verb: 'update', subresource: 'status' }));
  expect(rights.filter((right) => !rulesAllow(rulesOf(serviceAccountName, right.namespace), right))).toEqual([]);
});
