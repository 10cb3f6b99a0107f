import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { codeBlocks, eventually, startControlPlane, tempFolder, workspaceRoot } from '@trimtab/testbed';
import { execa } from 'execa';

const kit = join(workspaceRoot, 'libs/reconcile-kit');
const page = 'libs/reconcile-kit/README.md';
const folder = tempFolder('packed-kit');
// Without the workspace's conditions, the kit is loaded as a stranger's Node would load it.
const inFolder = execa({ cwd: folder.path, env: { NODE_OPTIONS: '' } });
let cluster;

beforeAll(async () => {
  cluster = await startControlPlane({ controllerManager: ['--controllers=garbagecollector'] });
  await inFolder`npm pack ${kit}`;
  // No registry is asked: what the kit declares, and nothing else, is linked from the workspace.
  const { version, dependencies, peerDependencies } = JSON.parse(readFileSync(join(kit, 'package.json'), 'utf8'));
  const names = [...Object.keys({ ...dependencies, ...peerDependencies }), '@types/node'];
  const linked = names.map((name) =>
    [kit, workspaceRoot].map((root) => join(root, 'node_modules', name)).find(existsSync),
  );
  folder.write({
    'package.json': '{}',
    'operator.mts': codeBlocks(page, 'ts')[0].text,
    'previews.mts': codeBlocks('docs/kit/reconcilers.md', 'ts')[0].text,
  });
  await inFolder`npm install --offline --ignore-scripts ./trimtab-reconcile-kit-${version}.tgz ${linked}`;
}, 300_000);

afterAll(async () => {
  await cluster?.stop();
  folder.remove();
});

it('the packed kit has its licence and types, and the examples pass strict tsc', async () => {
  expect(existsSync(join(folder.path, 'node_modules/@trimtab/reconcile-kit/LICENSE'))).toBe(true);
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  expect((await inFolder({ reject: false })`tsc ${flags} operator.mts previews.mts`).stdout).toBe('');
});

it("the README's operator does what the README says, on the packed kit", async () => {
  const operator = inFolder({ env: { KUBECONFIG: cluster.kubeconfig }, reject: false })`node operator.mts`;
  const read = (object, path) => cluster.kubectl(['get', object, '--ignore-not-found', `--output=jsonpath={${path}}`]);
  const expectToRead = (object, path, text) =>
    eventually(async () => expect(await read(object, path)).toBe(text), { intervalMs: 500 });
  const greeting = '/apis/example.com/v1/namespaces/default/greetings/ada';
  try {
    await eventually(() => cluster.apply(codeBlocks(page, 'yaml')[0].text), { intervalMs: 500 });
    await expectToRead('greeting/ada', '.status.text', 'Bonjour, Ada!');
    await cluster.request('DELETE', '/api/v1/namespaces/default/configmaps/ada');
    await expectToRead('configmap/ada', '.data.text', 'Bonjour, Ada!');
    await cluster.request('PATCH', greeting, { spec: { language: 'xx' } });
    await expectToRead('greeting/ada', '.status.conditions[?(@.type=="Stalled")].message', 'Use one of: en, fr.');
    await cluster.request('DELETE', greeting);
    await expectToRead('configmap/ada', '.data.text', '');
  } finally {
    operator.kill('SIGTERM');
  }
  expect(await operator).toMatchObject({ exitCode: 0, stderr: '' });
});
