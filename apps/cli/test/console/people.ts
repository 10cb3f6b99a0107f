// The two who use the console in these tests: the administrator, by the link that `npm start` printed, and a developer
// with one namespace, by a token at the chart's own console, which runs as a pod.
import { join } from 'node:path';
import { appImage, bundleApp, chartFolder, chartVersion, helm, waitForDeployments } from '@trimtab/local-cluster';
import { workspaceRoot } from '@trimtab/testbed';
import { newPage } from '@trimtab/testbed/console';
import { forward } from '../../src/port-forward.ts';

const administratorsNamespace = 'web-admin';
const developersNamespace = 'web-dev';

export async function administrator(node, browser, link) {
  const page = await newPage(browser, { baseURL: new URL(link).origin });
  await node.kubectl(['create', 'namespace', administratorsNamespace]);
  await page.goto(link);
  return { page, namespace: administratorsNamespace, kubeconfig: node.kubeconfig };
}

export const consoleChart = (node) =>
  helm(node, [
    'template',
    'trimtab',
    chartFolder,
    '--set=console.enabled=true',
    '--show-only=charts/console/templates/console.yaml',
  ]);

export async function developer(node, browser, signal) {
  const namespace = developersNamespace;
  const kubectl = (line) => node.kubectl([...line.split(' '), `--namespace=${namespace}`]);
  const image = appImage('console', chartVersion(), await bundleApp('console', join(node.folder, 'bundles/console')));
  await node.loadImages([image], join(workspaceRoot, '.local/cache/images'));
  await node.apply(await consoleChart(node));

  await kubectl(`create namespace ${namespace}`);
  await kubectl('create serviceaccount dev');
  const rules = [{ apiGroups: ['bindy.firestoned.io', 'kubernaut.ai'], resources: ['*'], verbs: ['*'] }];
  await node.apply({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'Role',
    metadata: { namespace, name: 'dns' },
    rules,
  });
  await kubectl(`create rolebinding edit --clusterrole=edit --serviceaccount=${namespace}:dev`);
  await kubectl(`create rolebinding dns --role=dns --serviceaccount=${namespace}:dev`);

  await waitForDeployments(node, 'trimtab-system');
  const service = { kind: 'service', namespace: 'trimtab-system', name: 'trimtab-console', port: 'http' } as const;
  const page = await newPage(browser, {
    baseURL: `http://${(await forward(node.kubeconfig, service, signal)).address}`,
  });
  await page.goto('/');
  await page.getByRole('textbox', { name: 'Token' }).fill(await kubectl('create token dev --duration=2h'));
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Overview' }).waitFor();
  return { page, namespace, kubeconfig: await node.kubeconfigFor(namespace, 'dev') };
}
